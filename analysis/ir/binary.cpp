#include "analysis/ir/binary.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <map>
#include <unordered_map>

#include "analysis/base/small_vector.h"
#include "analysis/grammar/operand_cursor.h"
#include "analysis/ir/magic.h"
#include "analysis/ir/views.h"

namespace spvflow {
namespace {

constexpr uint32_t highest_version = 0x10000 | newest_version << 8;
constexpr uint32_t function_end = 1U << spv::WordCountShift | static_cast<uint16_t>(Op::FunctionEnd);
// Short enough that the cores can share a long function.
constexpr size_t longest_run = 4096;

uint32_t word_count(uint32_t first_word) { return first_word >> spv::WordCountShift; }
Op opcode_in(uint32_t first_word) { return static_cast<Op>(first_word & spv::OpCodeMask); }

bool is_padding(std::string_view bytes) {
  return !bytes.empty() && (bytes.find_first_not_of('\0') == std::string_view::npos ||
                            bytes.find_first_not_of("\r\n") == std::string_view::npos);
}

// Of the string that starts these words; 0 if it has no end among them.
size_t string_words(std::span<const uint32_t> words) {
  const auto has_zero_byte = [](uint32_t word) { return ((word - 0x01010101U) & ~word & 0x80808080U) != 0; };
  const auto last = std::ranges::find_if(words, has_zero_byte);
  return last == words.end() ? 0 : static_cast<size_t>(last - words.begin()) + 1;
}

// A narrow number is extended to whole words: a signed integer with its sign, and any other with zeros.
bool is_extended_rightly(uint64_t bits, const NumberType& type) {
  const uint32_t spare = 64 - type.width;
  if (type.kind != NumberType::Kind::Signed) return bits << spare >> spare == bits;
  const auto extended = static_cast<uint64_t>(static_cast<int64_t>(bits << spare) >> spare);
  return (type.word_count() == 2 ? extended : static_cast<uint32_t>(extended)) == bits;
}

class BinaryReader {
 public:
  BinaryReader(std::string_view file, const Grammar& grammar) : file_(file), grammar_(grammar) {}

  Binary run() {
    if (file_.size() > max_binary_size)
      return {.damage = fmt::format("a binary may be up to {} MiB", max_binary_size >> 20)};
    find_words();
    binary_.damage = header_damage();
    if (binary_.damage.empty()) read_instructions();
    if (binary_.damage.empty()) binary_.damage = damage_at_end();
    if (binary_.damage.empty() && has_unknown_opcodes_) find_hidden_results();
    return std::move(binary_);
  }

 private:
  void find_words() {
    const size_t count = file_.size() / sizeof(uint32_t);
    const bool is_swapped = file_.starts_with(big_endian_magic) != (std::endian::native == std::endian::big);
    if (!is_swapped && reinterpret_cast<uintptr_t>(file_.data()) % alignof(uint32_t) == 0) {
      words_ = binary_.words = {reinterpret_cast<const uint32_t*>(file_.data()), count};
      return;
    }
    binary_.copy.resize(count);
    std::memcpy(binary_.copy.data(), file_.data(), count * sizeof(uint32_t));
    for (uint32_t& word : is_swapped ? std::span(binary_.copy) : std::span<uint32_t>())
      word = std::rotl(word & 0xFF00FF00U, 8) | std::rotr(word & 0x00FF00FFU, 8);
    words_ = binary_.words = binary_.copy;
  }

  std::string header_damage() const {
    if (words_.size() < header_words)
      return fmt::format("this binary is cut short: its {} bytes are less than a header", file_.size());
    if ((words_[1] & 0xFFFF00FFU) != 0x10000)
      return fmt::format("this binary's header gives {:#010x} as its version, which is no SPIR-V 1.x", words_[1]);
    if (words_[1] > highest_version)
      return fmt::format("this binary's header gives SPIR-V 1.{} as its version; the newest is 1.{}", binary_.version(),
                         newest_version);
    return binary_.bound() == 0 ? "this binary's header gives 0 as its id bound, which is at least 1" : "";
  }

  std::string padding_from(size_t word) const {
    return fmt::format("this binary has {} after its last instruction, from byte {} on",
                       file_.back() == '\0' ? "zeros" : "a line ending", 4 * word);
  }

  // Why no instruction starts at this word.
  std::string damage_at(size_t at) const {
    if (words_[at] == spv::MagicNumber)
      return fmt::format("this file holds more than one binary: another starts at word {}", at);
    if (words_[at - 1] == function_end && is_padding(file_.substr(4 * at))) return padding_from(at);
    if (word_count(words_[at]) == 0)
      return fmt::format("this binary is damaged at word {}: an instruction has a word count of 0", at);
    return fmt::format(
        "this binary is cut short: the instruction at word {} has {} words, and the file ends after {} of them", at,
        word_count(words_[at]), words_.size() - at);
  }

  std::string damage_at_end() const {
    if (words_.back() == function_end && is_padding(file_.substr(4 * words_.size())))
      return padding_from(words_.size());
    if (file_.size() % 4 != 0)
      return fmt::format("this binary is cut short: it ends in the middle of word {}", words_.size());
    return words_.size() == header_words ? "this binary is cut short: it has a header and no instructions" : "";
  }

  void read_instructions() {
    bound_ = binary_.bound();
    // Tables have a place for each Id, so a small file must not get memory by naming a large one.
    if (constexpr size_t always_affordable = 1024; bound_ > words_.size() + always_affordable) {
      if (binary_.copy.empty()) binary_.copy.assign(words_.begin(), words_.end());
      words_ = binary_.words = binary_.copy;
      binary_.id_numbers.push_back(0);
    }
    defined_at_.resize(binary_.id_count());
    constexpr size_t usual_runs = 4;
    binary_.runs.reserve(usual_runs);
    for (size_t first = header_words; first < words_.size() && binary_.damage.empty();) {
      const auto [end, count, is_cut] = run_from(first);
      read_run(first, end, count);
      if (is_cut && binary_.damage.empty()) binary_.damage = damage_at(end);
      first = end;
    }
  }

  struct Run {
    size_t end;
    size_t count;  // of its instructions
    bool is_cut;   // no instruction can start at its end
  };

  Run run_from(size_t first) const {
    const std::span<const uint32_t> words = words_;
    size_t end = first;
    size_t count = 0;
    while (end < words.size() && count < longest_run) {
      const uint32_t word = words[end];
      if (word_count(word) - size_t{1} >= words.size() - end || word == spv::MagicNumber) return {end, count, true};
      if (opcode_in(word) == Op::Function && count > 0) break;
      end += word_count(word);
      ++count;
      if (opcode_in(word) == Op::FunctionEnd) break;
    }
    return {end, count, false};
  }

  void read_run(size_t first, size_t end, size_t count) {
    code_ = &binary_.runs.emplace_back();
    code_->grammar = &grammar_;
    code_->words = words_.data() + first;
    // The kinds of an instruction's leading words are written all at once, however few it has.
    code_->kinds.assign(end - first + sizeof LeadingWords::kinds, WordKind::Invalid);
    code_->instructions.reserve(count + 1);
    run_start_ = first;
    const bool may_be_plain = binary_.id_numbers.empty();
    for (size_t at = first; at < end && binary_.damage.empty();) {
      if (may_be_plain) at = read_plain_instructions(at, end);
      if (at < end) at = read_instruction(at);
    }
    code_->kinds.resize(end - first);
    if (may_be_plain && !ids_are_within_bound()) {
      // Reading in full finds the first that is not.
      binary_.damage.clear();
      for (size_t at = first; at < end && binary_.damage.empty();) at = read_instruction(at);
    }
    code_->instructions.push_back({.first_word = static_cast<uint32_t>(end - first)});
    code_->sum_up();
  }

  // It has no branches, so that the compiler does many words at once.
  bool ids_are_within_bound() const {
    const uint32_t last_id = bound_ - 1;
    const uint32_t* word = code_->words;
    uint32_t outside = 0;
    for (const WordKind kind : code_->kinds) outside |= (is_id(kind) ? 1U : 0U) & (*word++ - 1 >= last_id ? 1U : 0U);
    return outside == 0;
  }

  // Gives where it ends.
  size_t read_instruction(size_t first) {
    at_ = first_ = first;
    end_ = first + word_count(words_[first]);
    read_in_full(grammar_.opcode(opcode_in(words_[first])));
    return end_;
  }

  [[gnu::noinline]] void read_in_full(const Entry& opcode) {
    std::fill_n(&code_->kinds[first_ - run_start_], end_ - first_, WordKind::Invalid);
    instruction_ = {
        .first_word = static_cast<uint32_t>(first_ - run_start_), .traits = opcode.traits, .op = op_of(opcode)};
    instruction_.set_result_word(0);
    has_long_operand_ = false;
    mark(WordKind::Opcode);
    if (opcode.is(trait::known)) {
      read_operands(opcode);
    } else {
      instruction_.op = Op::RawWords;
      has_unknown_opcodes_ = true;
      mark_rest_raw();
    }
    const uint32_t result_word = instruction_.result_word();
    instruction_.operand_count = static_cast<uint16_t>(end_ - first_ - (result_word != 0 ? 2 : 1));
    if (has_long_operand_) code_->index_operands(instruction_, static_cast<uint32_t>(end_ - run_start_));
    if (instruction_.op == Op::ExtInstImport) instruction_.set = set_imported_at(first_);
    if (result_word != 0 && binary_.damage.empty())
      defined_at_[words_[first_ + result_word]] = static_cast<uint32_t>(first_);
    binary_.has_damaged_instructions |= instruction_.is(trait::damaged);
    code_->instructions.push_back(instruction_);
  }

  // The quick way, for nearly every instruction: those that are sound, and have only ids, one-word literals and
  // enumerants, and perhaps a string at the end. Only their results are held to the bound. Gives where it stopped.
  [[gnu::noinline]] size_t read_plain_instructions(size_t first, size_t end) {
    const Grammar& grammar = grammar_;
    const uint32_t* const run = code_->words;
    WordKind* const kinds = code_->kinds.data();
    uint32_t* const defined_at = defined_at_.data();
    const uint32_t bound = bound_;
    const size_t start = run_start_;
    size_t at = first - start;
    while (at < end - start) {
      const uint32_t* const words = run + at;
      const uint32_t count = word_count(words[0]);
      const Entry& opcode = grammar.opcode(opcode_in(words[0]));
      const LeadingWords& leading = opcode.leading_words;
      std::memcpy(kinds + at, leading.kinds.data(), sizeof leading.kinds);
      const uint32_t last_operand_words =
          count > leading.count ? read_plain_tail(opcode, {words, count}, kinds + at) : (leading.may_end ? 1 : 0);
      if (last_operand_words == 0 || count < leading.least) break;
      if (leading.result_word != 0) {
        if (words[leading.result_word] - 1 >= bound - 1) break;
        defined_at[words[leading.result_word]] = static_cast<uint32_t>(start + at);
      }
      code_->instructions.push_back(
          {.first_word = static_cast<uint32_t>(at),
           .traits = opcode.traits,
           .op = opcode_in(words[0]),
           .operand_count = static_cast<uint16_t>(count - last_operand_words - opcode.is(trait::has_result))});
      at += count;
    }
    return start + at;
  }

  // Marks the words after the leading ones. Gives how many the last operand has, or 0 unless all are plain.
  [[gnu::always_inline]] uint32_t read_plain_tail(const Entry& opcode, std::span<const uint32_t> words,
                                                  WordKind* kinds) const {
    const OperandSpec* spec = opcode.operands.data() + opcode.leading_words.next_operand;
    const OperandSpec* end = opcode.operands.data() + opcode.operands.size();
    size_t last = words.size() - 1;
    for (size_t i = opcode.leading_words.count; i <= last; ++i) {
      if (spec == end || spec->quantifier > Quantifier::Many) return 0;
      const WordKind kind = kinds[i] = spec->kind;
      spec += spec->quantifier != Quantifier::Many ? 1 : 0;
      if (is_enumerant(kind)) {
        const OperandKind& names = grammar_.kind(kind);
        const Entry* entry =
            names.is_mask && (words[i] & (words[i] - 1)) != 0 ? nullptr : names.enumerants.find(words[i]);
        if (!entry || (!entry->operands.empty() && spec != end)) return 0;
        if (!entry->operands.empty())
          std::tie(spec, end) = std::pair(&entry->operands.front(), &entry->operands.back() + 1);
      } else if (kind == WordKind::String) {
        if (op_of(opcode) == Op::ExtInstImport || string_words(words.subspan(i)) != words.size() - i) return 0;
        std::fill(kinds + i + 1, kinds + words.size(), WordKind::Continued);
        last = i;
      } else if (kind == WordKind::TypedNumber ? !is_of_32_bits(opcode, words)
                                               : !is_id(kind) && kind != WordKind::Integer) {
        return 0;
      }
    }
    return spec != end && spec->quantifier == Quantifier::One ? 0 : static_cast<uint32_t>(words.size() - last);
  }

  // Whether the instruction is a constant whose literal is one whole word.
  bool is_of_32_bits(const Entry& opcode, std::span<const uint32_t> words) const {
    const uint32_t* const type = &words_[definition_of(words[1])];
    constexpr uint32_t int_head = 4U << spv::WordCountShift | static_cast<uint16_t>(Op::TypeInt);
    constexpr uint32_t float_head = 3U << spv::WordCountShift | static_cast<uint16_t>(Op::TypeFloat);
    return opcode.is(trait::has_type) && (type[0] == int_head || type[0] == float_head) && type[2] == 32;
  }

  void read_operands(const Entry& opcode) {
    std::span<const OperandSpec> specs = opcode.operands;
    if (opcode.is(trait::has_type) && at_ < end_) {
      mark_id(WordKind::ResultType);
      specs = specs.subspan(1);
    }
    if (opcode.is(trait::has_result)) {
      if (at_ == end_) return fall_short(nullptr);
      instruction_.set_result_word(static_cast<uint32_t>(at_ - first_));
      mark_id(WordKind::Result);
    }
    for (; at_ < end_ && !specs.empty() && is_id(specs[0].kind) && specs[0].quantifier == Quantifier::One;
         specs = specs.subspan(1))
      mark_id(specs[0].kind);
    OperandCursor cursor(grammar_, specs);
    while (at_ < end_ && cursor.expected())
      if (!read_operand(cursor)) return mark_rest_raw();
    if (cursor.needs_more()) fall_short(cursor.expected());
    if (at_ < end_) instruction_.set_trait(trait::damaged);
  }

  // False, with nothing taken, if the words are no such operand.
  bool read_operand(OperandCursor& cursor) {
    const WordKind kind = cursor.expected()->kind;
    if (kind == WordKind::ExtendedName) return read_extended_name(cursor);
    if (kind >= WordKind::SpecOpcode) return cursor.take(words_[at_]) && mark(kind);
    cursor.advance();
    if (kind == WordKind::String) return read_string();
    if (kind == WordKind::TypedNumber) return read_typed_number();
    return is_id(kind) ? mark_id(kind) : mark(kind);
  }

  bool read_extended_name(OperandCursor& cursor) {
    const uint32_t import = definition_of(words_[at_ - 1]);
    if (opcode_in(words_[import]) != Op::ExtInstImport) return false;
    instruction_.set = set_imported_at(import);
    const ExtendedSet& set = grammar_.sets[instruction_.set];
    const Entry* entry = set.instructions.find(words_[at_]);
    cursor.take_extended(set, entry);
    return (entry || set.non_semantic) && mark(WordKind::ExtendedName);
  }

  bool read_string() {
    if (const size_t length = string_words(words_.subspan(at_, end_ - at_))) return mark(WordKind::String, length);
    refuse("has a string with no end");
    return false;
  }

  bool read_typed_number() {
    // The first operand is a constant's type, or a switch's selector.
    uint32_t declaration = definition_of(words_[first_ + 1]);
    if (instruction_.op == Op::Switch && grammar_.opcode(opcode_in(words_[declaration])).is(trait::has_type))
      declaration = definition_of(words_[declaration + 1]);
    std::optional<NumberType> type;
    if (declaration != 0) type = number_declared_by(words_.subspan(declaration, word_count(words_[declaration])));
    // A selector of any other type is an error of its own.
    if (instruction_.op == Op::Switch && (!type || type->kind == NumberType::Kind::Float)) type.emplace();
    if (!type || type->width == 0 || type->width > 64 || type->word_count() > end_ - at_) return false;
    const uint64_t bits = words_[at_] | (type->word_count() == 2 ? uint64_t{words_[at_ + 1]} << 32 : 0);
    return is_extended_rightly(bits, *type) && mark(WordKind::TypedNumber, type->word_count());
  }

  // Word 0 if there is none so far, which holds no opcode that gives a result.
  uint32_t definition_of(uint32_t id) const { return id < defined_at_.size() ? defined_at_[id] : 0; }

  uint8_t set_imported_at(size_t import) {
    const auto [known, is_new] = sets_.try_emplace(import, Grammar::unknown_set);
    if (is_new)
      known->second = grammar_.find_set(string_in(
          words_.subspan(import, word_count(words_[import])).subspan(std::min(2U, word_count(words_[import])))));
    return known->second;
  }

  // These two are always true.
  bool mark(WordKind kind, size_t words = 1) {
    code_->kinds[at_++ - run_start_] = kind;
    if (words == 1) return true;
    has_long_operand_ = true;
    std::fill_n(&code_->kinds[at_ - run_start_], words - 1, WordKind::Continued);
    at_ += words - 1;
    return true;
  }
  [[gnu::always_inline]] bool mark_id(WordKind kind) {
    if (const uint32_t id = words_[at_]; id == 0 || id >= bound_) [[unlikely]] {
      refuse(fmt::format("has the id {}, and ids run from 1 to below the bound of {}", id, bound_));
    } else if (!binary_.id_numbers.empty()) [[unlikely]] {
      renumber(at_);
    }
    return mark(kind);
  }

  void mark_rest_raw() {
    instruction_.set_trait(trait::raw_words);
    while (at_ < end_) mark(WordKind::Raw);
  }

  void renumber(size_t at) {
    const auto [dense, is_new] = dense_ids_.try_emplace(words_[at], static_cast<uint32_t>(binary_.id_numbers.size()));
    if (is_new) {
      binary_.id_numbers.push_back(words_[at]);
      defined_at_.push_back(0);
    }
    binary_.copy[at] = dense->second;
  }

  void fall_short(const OperandSpec* missing) {
    instruction_.set_trait(trait::damaged);
    binary_.shortfalls.push_back(
        {static_cast<uint32_t>(binary_.runs.size() - 1), static_cast<uint32_t>(code_->instructions.size()), missing});
  }

  [[gnu::cold]] void refuse(std::string_view fault) {
    if (binary_.damage.empty())
      binary_.damage =
          fmt::format("this binary is damaged at word {}: {} {}", first_, grammar_.opcode(instruction_.op).name, fault);
  }

  // An id that nothing else defines may be the result of an instruction that is newer than the grammar.
  void find_hidden_results() {
    std::unordered_map<uint32_t, uint32_t> undefined;  // by number
    for (const Code& code : binary_.runs)
      for (const Id id : IdRange(code, 0, code.kinds.size()))
        if (defined_at_[id.value] == 0) undefined[binary_.number_of(id)] = id.value;
    for (Code& code : binary_.runs)
      for (const Inst inst : instructions_of(code))
        for (size_t i = 1; inst.op() == Op::RawWords && i < inst.words().size(); ++i)
          if (const auto id = undefined.find(inst.words()[i]); id != undefined.end()) {
            code.kinds[inst.first_word() + i] = WordKind::Id;
            if (!binary_.id_numbers.empty())
              binary_.copy[static_cast<size_t>(&inst.words()[i] - words_.data())] = id->second;
          }
  }

  const std::string_view file_;
  const Grammar& grammar_;
  Binary binary_;
  std::span<const uint32_t> words_;
  uint32_t bound_ = 0;
  SmallVector<uint32_t, 256> defined_at_;  // by Id
  std::map<size_t, uint8_t> sets_;
  std::unordered_map<uint32_t, uint32_t> dense_ids_;
  bool has_unknown_opcodes_ = false;

  // The run and the instruction in hand, and places among the file's words.
  Code* code_ = nullptr;
  Instruction instruction_;
  bool has_long_operand_ = false;
  size_t run_start_ = 0;
  size_t first_ = 0;
  size_t at_ = 0;
  size_t end_ = 0;
};

}  // namespace

Binary read_binary(std::string_view file, const Grammar& grammar) { return BinaryReader(file, grammar).run(); }

}  // namespace spvflow
