#include "analysis/syntax/plain_lines.h"

#include <bit>
#include <cstring>

#include "analysis/base/characters.h"
#include "analysis/grammar/operand_cursor.h"
#include "analysis/syntax/lexer.h"
#include "analysis/syntax/literals.h"

namespace spvflow {
namespace {

static_assert(std::endian::native == std::endian::little, "the first of eight bytes is the lowest");

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The top bit of each of eight bytes that is no letter, digit or `_`.
uint64_t other_than_id_characters(uint64_t bytes) {
  constexpr uint64_t each = 0x0101010101010101U;
  const auto within = [](uint64_t ascii, uint64_t low, uint64_t high) {
    return (ascii + each * (0x80 - low)) & ~(ascii + each * (0x7F - high));
  };
  const uint64_t ascii = bytes & each * 0x7F;
  return (bytes | ~(within(ascii | each * 0x20, 'a', 'z') | within(ascii, '0', '9') | within(ascii, '_', '_'))) &
         each * 0x80;
}

// Likewise of the first that is a space or a control character. The bits above that one mean nothing.
uint64_t first_blank(uint64_t bytes) { return (bytes - 0x2121212121212121U) & ~bytes & 0x8080808080808080U; }

// Zeros stand for what is past the end.
[[gnu::cold, gnu::noinline]] uint64_t last_bytes(const char* at, const char* end) {
  uint64_t bytes = 0;
  std::memcpy(&bytes, at, static_cast<size_t>(end - at));
  return bytes;
}

// Every loop here stops at the text's terminating NUL. All is inlined into `run`, so that the members stay in
// registers.
class PlainLines {
 public:
  PlainLines(const Grammar& grammar, const std::string& text, IdTable& ids, CodeWriter& code)
      : grammar_(grammar), text_(text.data()), end_(text_ + text.size()), ids_(ids), code_(code) {}

  [[gnu::always_inline]] PlainRun run(uint32_t begin, uint32_t limit) {
    at_ = text_ + begin;
    uint32_t taken_end = 0;
    Head head;
    for (bool started = read_head(head); started && head.opcode_offset < limit;) {
      const uint32_t first_word = code_.word_count();
      const Entry* const opcode = read_rest(head);
      const uint32_t end = offset();
      // An instruction is known to have ended only once the next is seen to start. A chunk ends with its function.
      const bool ends_function = opcode && op_of(*opcode) == Op::FunctionEnd;
      if (!opcode || !skip_to_next_line() || (!ends_function && !read_head(head))) {
        code_.take_back_from(first_word);
        break;
      }
      close(*opcode, first_word);
      taken_end = end;
      started = !ends_function;
    }
    return {taken_end, offset() + 4};
  }

 private:
  // What stands before an opcode.
  struct Head {
    Id result;
    uint32_t result_offset = 0;
    uint32_t opcode_offset = 0;
  };

  [[gnu::always_inline]] void close(const Entry& opcode, uint32_t first_word) {
    const uint32_t words = code_.word_count() - first_word;
    Instruction instruction{.first_word = first_word,
                            .traits = opcode.traits | (is_pending_ ? trait::pending : 0),
                            .op = op_of(opcode),
                            .operand_count = static_cast<uint16_t>(words - (opcode.is(trait::has_result) ? 2 : 1))};
    if (string_words_ > 0) {
      instruction.operand_count = static_cast<uint16_t>(instruction.operand_count - (string_words_ - 1));
      instruction.set_trait(trait::long_operands, first_string_end_ != code_.word_count());
    }
    code_.close(instruction);
    is_pending_ = false;
    string_words_ = 0;
  }

  uint32_t offset() const { return static_cast<uint32_t>(at_ - text_); }
  // What comes next tells a space or a line's end from other control characters.
  bool at_word_end() const { return static_cast<unsigned char>(*at_) <= ' '; }

  [[gnu::always_inline]] uint64_t eight_bytes(const char* at) const {
    uint64_t bytes = 0;
    if (end_ - at < 8) [[unlikely]]
      return last_bytes(at, end_);
    std::memcpy(&bytes, at, sizeof bytes);
    return bytes;
  }

  // Up to the first byte that `Stops` marks.
  template <uint64_t (*Stops)(uint64_t)>
  [[gnu::always_inline]] std::string_view read_word() {
    const char* const start = at_;
    uint64_t stops = 0;
    while ((stops = Stops(eight_bytes(at_))) == 0) at_ += 8;
    at_ += std::countr_zero(stops) / 8;
    return {start, at_};
  }

  // Up to seven digits, all at once. A leading zero would mean octal, or another id.
  [[gnu::always_inline]] bool read_number(uint32_t& number) {
    uint64_t digits = eight_bytes(at_) ^ 0x3030303030303030U;
    const int length = std::countr_zero(((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U) / 8;
    if (length == 0 || length == 8 || (*at_ == '0' && length > 1)) return false;
    at_ += length;
    // Neighbours join into twos, fours and the whole.
    digits <<= 64 - 8 * length;
    digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FFU;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFFU;
    number = static_cast<uint32_t>(digits * (uint64_t{10000} << 32 | 1) >> 32);
    return at_word_end();
  }

  // From its `%`. None if it is not plain.
  [[gnu::always_inline]] Id read_id() {
    if (uint32_t number = 0; is_digit(*++at_)) return read_number(number) ? ids_.intern(number) : Id();
    const uint64_t first_bytes = eight_bytes(at_);
    const std::string_view name = read_word<other_than_id_characters>();
    return !name.empty() && at_word_end() ? ids_.intern_name(name, first_bytes) : Id();
  }

  [[gnu::always_inline]] bool read_id_operand(WordKind kind) {
    const uint32_t start = offset();
    const Id id = read_id();
    code_.put(start, kind, id.value);
    return static_cast<bool>(id);
  }

  bool at_opcode() const { return at_[0] == 'O' && at_[1] == 'p' && at_[2] >= 'A' && at_[2] <= 'Z'; }

  [[gnu::always_inline]] bool read_head(Head& head) {
    head.result = {};
    if (*at_ == '%') {
      head.result_offset = offset();
      if (!(head.result = read_id()) || at_[0] != ' ' || at_[1] != '=' || at_[2] != ' ') return false;
      for (at_ += 3; *at_ == ' ';) ++at_;
    }
    head.opcode_offset = offset();
    return at_opcode();
  }

  // Puts the instruction's words, and gives its opcode. Null if it is not plain.
  [[gnu::always_inline]] const Entry* read_rest(const Head& head) {
    const Entry* const opcode = grammar_.opcodes.find(read_word<first_blank>());
    if (!opcode || opcode->is(trait::has_result) != static_cast<bool>(head.result) ||
        (op_of(*opcode) == Op::Function && !code_.instructions().empty()))
      return nullptr;
    code_.put(head.opcode_offset, WordKind::Opcode, 0);
    if (head.result && !opcode->is(trait::has_type)) code_.put(head.result_offset, WordKind::Result, head.result.value);

    const OperandSpec* spec = opcode->operands.data();
    const OperandSpec* const end = spec + opcode->operands.size();
    for (; spec != end && is_id(spec->kind) && spec->quantifier == Quantifier::One; ++spec) {
      if (at_[0] != ' ' || at_[1] != '%') return nullptr;
      ++at_;
      if (!read_id_operand(spec->kind)) return nullptr;
      if (spec == opcode->operands.data() && head.result && opcode->is(trait::has_type))
        code_.put(head.result_offset, WordKind::Result, head.result.value);
    }
    if (*at_ == '\n') return spec == end || spec->quantifier != Quantifier::One ? opcode : nullptr;
    constexpr uint32_t surely_short_enough = 65535;
    return read_operands({spec, end}) && offset() - head.opcode_offset < surely_short_enough ? opcode : nullptr;
  }

  [[gnu::always_inline]] bool step_to_operand() {
    if (at_[0] != ' ' || static_cast<signed char>(at_[1]) <= ' ' || at_[1] == ';') return false;
    ++at_;
    return true;
  }

  [[gnu::always_inline]] bool read_operands(std::span<const OperandSpec> specs) {
    OperandCursor cursor(grammar_, specs);
    while (step_to_operand())
      if (!cursor.expected() || !read_operand(cursor)) return false;
    return !cursor.needs_more();
  }

  // Only ids follow it.
  [[gnu::always_inline]] bool read_extended_name(OperandCursor& cursor) {
    static constexpr ExtendedSet of_any_ids{.non_semantic = true};
    if (is_digit(*at_) || at_opcode()) return false;
    code_.put(offset(), WordKind::Pending, 0);
    is_pending_ = true;
    cursor.take_extended(of_any_ids, nullptr);
    return !read_word<other_than_id_characters>().empty() && at_word_end();
  }

  // With no escape, and nothing that may open a hole.
  [[gnu::always_inline]] bool read_string() {
    if (*at_ != '"') return false;
    const char* const first = at_ + 1;
    const char* at = first;
    while (*at >= ' ' && *at != '"' && *at != '\\' && *at != '$' && *at != '{') ++at;
    const uint32_t start = offset();
    at_ = *at == '"' ? at + 1 : at;
    if (*at != '"') return false;
    code_.put_string(start, {first, at});
    if (string_words_ == 0) first_string_end_ = code_.word_count();
    string_words_ = static_cast<uint32_t>(at - first) / 4 + 1;
    return at_word_end();
  }

  // Its type will judge it. Dots in a row may be a hole.
  [[gnu::always_inline]] bool read_typed_number() {
    if (!looks_numeric({at_, 1})) return false;
    code_.put(offset(), WordKind::Pending, 0);
    is_pending_ = true;
    while (is_id_character(*at_) || (*at_ == '.' && at_[1] != '.') || *at_ == '-' || *at_ == '+') ++at_;
    return at_word_end();
  }

  // One name, and so no mask of several.
  [[gnu::always_inline]] bool read_enumerant(OperandCursor& cursor, WordKind kind) {
    const uint32_t start = offset();
    const Entry* const entry = at_opcode() ? nullptr : grammar_.kind(kind).enumerants.find(read_word<first_blank>());
    if (!entry || (grammar_.kind(kind).is_mask && (entry->number & (entry->number - 1)) != 0)) return false;
    code_.put(start, kind, entry->number);
    cursor.take(*entry);
    return true;
  }

  [[gnu::always_inline]] bool read_operand(OperandCursor& cursor) {
    const WordKind kind = cursor.expected()->kind;
    if (is_enumerant(kind)) return read_enumerant(cursor, kind);
    if (kind == WordKind::ExtendedName) return read_extended_name(cursor);
    cursor.advance();
    if (is_id(kind)) return *at_ == '%' && read_id_operand(kind);
    if (kind == WordKind::String) return read_string();
    if (kind == WordKind::TypedNumber) return read_typed_number();
    const uint32_t start = offset();
    uint32_t number = 0;
    if (kind != WordKind::Integer || !read_number(number)) return false;
    code_.put(start, kind, number);
    return true;
  }

  [[gnu::always_inline]] bool skip_to_next_line() {
    if (*at_ != '\n') {
      while (*at_ == ' ' || *at_ == '\r') ++at_;
      // A trailing comment, as `spirv-dis --offsets` writes. One with a colon may speak to a tool.
      if (*at_ == ';')
        while (*at_ != '\n' && *at_ != '\0' && *at_ != ':') ++at_;
      if (*at_ != '\n') return false;
    }
    at_ = skip_indentation(at_ + 1, end_);
    while (static_cast<unsigned char>(*at_) <= ' ' && is_blank(*at_)) ++at_;
    return true;
  }

  const Grammar& grammar_;
  const char* const text_;
  const char* const end_;
  const char* at_ = nullptr;
  IdTable& ids_;
  CodeWriter& code_;
  // Of the instruction in hand.
  bool is_pending_ = false;
  uint32_t string_words_ = 0;
  uint32_t first_string_end_ = 0;
};

}  // namespace

PlainRun parse_plain_lines(const Grammar& grammar, const std::string& text, uint32_t begin, uint32_t limit,
                           IdTable& ids, CodeWriter& code) {
  return PlainLines(grammar, text, ids, code).run(begin, limit);
}

}  // namespace spvflow
