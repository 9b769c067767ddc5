#include "analysis/syntax/plain_lines.h"

#include <array>
#include <bit>
#include <cstring>

#include "analysis/grammar/operand_cursor.h"
#include "analysis/syntax/lexer.h"
#include "analysis/syntax/literals.h"

namespace spvflow {
namespace {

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

// Every loop here stops at the text's terminating NUL.
class PlainLines {
 public:
  // With no array among its members, the compiler keeps them in registers.
  PlainLines(const Grammar& grammar, const std::string& text, IdTable& ids, std::vector<ParsedToken>& tokens)
      : grammar_(grammar), text_(text.data()), end_(text_ + text.size()), ids_(ids), tokens_(tokens) {}

  PlainRun run(uint32_t begin, uint32_t limit, std::vector<ParsedInstruction>& instructions) {
    at_ = text_ + begin;
    uint32_t taken_end = 0;
    size_t taken_tokens = tokens_.size();
    ParsedInstruction current{};
    // An instruction is known to have ended only once the next is seen to start.
    for (bool started = read_head(current); started && current.opcode_offset < limit;) {
      if (!read_rest(current)) break;
      const uint32_t current_end = offset();
      const size_t current_tokens = tokens_.size();
      ParsedInstruction following{};
      if (!skip_to_next_line() || !read_head(following)) break;
      instructions.push_back(current);
      taken_end = current_end;
      taken_tokens = current_tokens;
      current = following;
    }
    tokens_.resize(taken_tokens);
    return {taken_end, offset() + 4};
  }

 private:
  uint32_t offset() const { return static_cast<uint32_t>(at_ - text_); }
  bool at_word_end() const { return *at_ == ' ' || *at_ == '\n' || *at_ == '\r'; }

  std::string_view read_word() {
    const char* const start = at_;
    const char* at = start;
    for (uint64_t bytes = 0; std::endian::native == std::endian::little && end_ - at >= 8; at += 8) {
      std::memcpy(&bytes, at, sizeof bytes);
      if (const uint64_t others = other_than_id_characters(bytes)) {
        at_ = at + std::countr_zero(others) / 8;
        return {start, at_};
      }
    }
    while (is_id_character(*at)) ++at;
    at_ = at;
    return {start, at};
  }

  // Up to seven digits, all at once. A leading zero would mean octal, or another id.
  [[gnu::always_inline]] std::optional<uint32_t> read_number() {
    if (std::endian::native != std::endian::little || end_ - at_ < 8) return std::nullopt;
    uint64_t digits = 0;
    std::memcpy(&digits, at_, sizeof digits);
    digits ^= 0x3030303030303030U;
    const int length = std::countr_zero(((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U) / 8;
    if (length == 0 || length == 8 || (*at_ == '0' && length > 1)) return std::nullopt;
    at_ += length;
    if (!at_word_end()) return std::nullopt;
    // Neighbours join into twos, fours and the whole.
    digits <<= 64 - 8 * length;
    digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FFU;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFFU;
    return static_cast<uint32_t>(digits * (uint64_t{10000} << 32 | 1) >> 32);
  }

  [[gnu::always_inline]] bool read_id(WordKind kind) {
    const uint32_t start = offset();
    Id id;
    if (is_digit(*++at_)) {
      const std::optional<uint32_t> number = read_number();
      if (!number) return false;
      id = ids_.intern(*number);
    } else {
      const std::string_view name = read_word();
      if (name.empty() || !at_word_end()) return false;
      id = ids_.intern_name(name);
    }
    tokens_.emplace_back(start, kind, id.value);
    return true;
  }

  bool at_opcode() const { return at_[0] == 'O' && at_[1] == 'p' && at_[2] >= 'A' && at_[2] <= 'Z'; }

  [[gnu::always_inline]] bool read_head(ParsedInstruction& instruction) {
    instruction.first_token = static_cast<uint32_t>(tokens_.size());
    if (*at_ == '%') {
      if (!read_id(WordKind::Result) || at_[0] != ' ' || at_[1] != '=' || at_[2] != ' ') return false;
      for (at_ += 3; *at_ == ' ';) ++at_;
      instruction.has_result = true;
    }
    instruction.opcode_offset = offset();
    return at_opcode();
  }

  bool read_rest(ParsedInstruction& instruction) {
    const Entry* opcode = instruction.opcode = grammar_.opcodes.find(read_word());
    if (!opcode || !at_word_end() || opcode->is(trait::has_result) != instruction.has_result) return false;
    instruction.op = op_of(*opcode);
    if (instruction.op == Op::Function || instruction.op == Op::FunctionEnd) return false;
    std::span<const OperandSpec> specs = opcode->operands;
    for (; !specs.empty() && is_id(specs[0].kind) && specs[0].quantifier == Quantifier::One; specs = specs.subspan(1)) {
      if (at_[0] != ' ' || at_[1] != '%') return false;
      ++at_;
      if (!read_id(specs[0].kind)) return false;
    }
    if (*at_ == '\n') return specs.empty() || specs[0].quantifier != Quantifier::One;
    const bool is_extended = !specs.empty() && specs[0].kind == WordKind::ExtendedName;
    constexpr uint32_t surely_short_enough = 65535;
    return (is_extended ? read_extended() : read_operands(specs)) &&
           offset() - instruction.opcode_offset < surely_short_enough;
  }

  bool step_to_operand() {
    if (at_[0] != ' ' || static_cast<signed char>(at_[1]) <= ' ' || at_[1] == ';') return false;
    ++at_;
    return true;
  }

  bool read_operands(std::span<const OperandSpec> specs) {
    OperandCursor cursor(grammar_, specs);
    while (step_to_operand())
      if (!cursor.expected() || !read_operand(cursor)) return false;
    return !cursor.needs_more();
  }

  // A name, and then ids.
  bool read_extended() {
    if (!step_to_operand() || is_digit(*at_) || at_opcode()) return false;
    tokens_.emplace_back(offset(), WordKind::Pending, 0);
    if (read_word().empty() || !at_word_end()) return false;
    while (step_to_operand())
      if (*at_ != '%' || !read_id(WordKind::Id)) return false;
    return true;
  }

  // With no escape, and nothing that may open a hole.
  bool read_string() {
    if (*at_ != '"') return false;
    const uint32_t start = offset();
    const char* at = at_ + 1;
    while (*at >= ' ' && *at != '"' && *at != '\\' && *at != '$' && *at != '{') ++at;
    at_ = *at == '"' ? at + 1 : at;
    tokens_.emplace_back(start, WordKind::String, offset() - start);
    return *at == '"' && at_word_end();
  }

  // Its type will judge it. Dots in a row may be a hole.
  bool read_typed_number() {
    if (!looks_numeric({at_, 1})) return false;
    tokens_.emplace_back(offset(), WordKind::Pending, 0);
    while (is_id_character(*at_) || (*at_ == '.' && at_[1] != '.') || *at_ == '-' || *at_ == '+') ++at_;
    return at_word_end();
  }

  bool read_operand(OperandCursor& cursor) {
    const WordKind kind = cursor.expected()->kind;
    const uint32_t start = offset();
    if (is_enumerant(kind)) {
      const std::optional<uint32_t> number =
          at_opcode() ? std::nullopt : number_named(grammar_, kind, read_word()).number;
      tokens_.emplace_back(start, kind, number.value_or(0));
      return number && cursor.take(*number) && at_word_end();
    }
    cursor.advance();
    if (is_id(kind)) return *at_ == '%' && read_id(kind);
    if (kind == WordKind::String) return read_string();
    if (kind == WordKind::TypedNumber) return read_typed_number();
    const std::optional<uint32_t> number = kind == WordKind::Integer ? read_number() : std::nullopt;
    tokens_.emplace_back(start, kind, number.value_or(0));
    return number.has_value();
  }

  bool skip_to_next_line() {
    if (*at_ != '\n') {
      while (*at_ == ' ' || *at_ == '\r') ++at_;
      // A trailing comment, as `spirv-dis --offsets` writes. One with a colon may speak to a tool.
      if (*at_ == ';')
        while (*at_ != '\n' && *at_ != '\0' && *at_ != ':') ++at_;
      if (*at_ != '\n') return false;
    }
    at_ = skip_indentation(at_ + 1, end_);
    while (is_blank(*at_)) ++at_;
    return true;
  }

  const Grammar& grammar_;
  const char* const text_;
  const char* const end_;
  const char* at_ = nullptr;
  IdTable& ids_;
  std::vector<ParsedToken>& tokens_;
};

}  // namespace

PlainRun parse_plain_lines(const Grammar& grammar, const std::string& text, uint32_t begin, uint32_t limit,
                           IdTable& ids, std::vector<ParsedInstruction>& instructions,
                           std::vector<ParsedToken>& tokens) {
  return PlainLines(grammar, text, ids, tokens).run(begin, limit, instructions);
}

}  // namespace spvflow
