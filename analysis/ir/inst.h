#pragma once

#include <bit>
#include <iterator>
#include <ranges>
#include <string>
#include <utility>

#include "analysis/ir/code.h"

namespace spvflow {

// The ids among some words, in order.
class IdRange {
 public:
  class Iterator {
   public:
    using value_type = Id;
    using difference_type = ptrdiff_t;

    Iterator() = default;
    Iterator(const uint32_t* word, const WordKind* kind, const WordKind* end) : word_(word), kind_(kind), end_(end) {
      skip();
    }
    Id operator*() const { return Id(*word_); }
    Iterator& operator++() {
      ++word_, ++kind_;
      skip();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator old = *this;
      ++*this;
      return old;
    }
    bool operator==(const Iterator& other) const { return kind_ == other.kind_; }

   private:
    void skip() {
      for (; kind_ != end_ && !is_use(*kind_); ++kind_) ++word_;
    }

    const uint32_t* word_ = nullptr;
    const WordKind* kind_ = nullptr;
    const WordKind* end_ = nullptr;
  };

  IdRange(const Code& code, size_t first, size_t last)
      : words_(code.words + first), kinds_(code.kinds.data() + first), end_(code.kinds.data() + last) {}
  Iterator begin() const { return {words_, kinds_, end_}; }
  Iterator end() const { return {nullptr, end_, end_}; }
  // In one loop, which is quicker than an iterator's two.
  template <class Test>
  [[gnu::always_inline]] bool all_of(Test test) const {
    for (size_t i = 0; i < static_cast<size_t>(end_ - kinds_); ++i)
      if (is_use(kinds_[i]) && !test(Id(words_[i]))) return false;
    return true;
  }

 private:
  const uint32_t* words_;
  const WordKind* kinds_;
  const WordKind* end_;
};

// A handle on one instruction, which can step through its section. The default is "none", which also ends a section.
//
// Operands are counted as they are written after the opcode: the result type is operand 0, and the result id is none.
class Inst {
 public:
  Inst() = default;
  [[gnu::always_inline]] Inst(const Code* code, size_t index) : code_(code), data_(&code->instructions[index]) {}

  explicit operator bool() const { return data_ != nullptr; }
  bool operator==(const Inst& other) const { return data_ == other.data_; }
  bool comes_before(const Inst& other) const {
    return code_ == other.code_ ? data_ < other.data_ : code_->index < other.code_->index;
  }

  void operator++() {
    if (++data_ == &code_->instructions.back()) [[unlikely]]
      *this = code_->next_in_section ? Inst(code_->next_in_section, 0) : Inst();
  }
  Inst next() const {
    Inst following = *this;
    ++following;
    return following;
  }

  // Goes on to the first that has one of the traits, which may be this one, or else to `stop`.
  void skip_to(Traits any, Inst stop) {
    while (data_ != stop.data_) {
      const Instruction* const end = code_ == stop.code_ ? stop.data_ : &code_->instructions.back();
      if ((code_->traits & any) == 0) data_ = end;
      for (; data_ != end; ++data_)
        if (is(any)) return;
      if (data_ != stop.data_) *this = code_->next_in_section ? Inst(code_->next_in_section, 0) : Inst();
    }
  }

  const Code& code() const { return *code_; }
  const Section& section() const { return *code_->section; }
  const Grammar& grammar() const { return *code_->grammar; }
  uint32_t index() const { return static_cast<uint32_t>(data_ - code_->instructions.data()); }

  Op op() const { return data_->op; }
  const Entry& opcode() const { return grammar().opcode(op()); }
  Traits traits() const { return data_->traits; }
  bool is(Traits any) const { return (data_->traits & any) != 0; }
  // Whether it has an opcode of the grammar, unlike raw words and lines of text.
  bool known() const { return is(trait::known); }
  bool damaged() const { return is(trait::damaged); }
  bool raw() const { return is(trait::raw_words); }
  bool pending() const { return is(trait::pending); }
  // Whether the operands are just what the grammar asks for.
  bool sound() const { return !is(trait::damaged | trait::raw_words); }
  // Of an OpExtInstImport or an OpExtInst.
  const ExtendedSet& set() const { return grammar().sets[data_->set]; }

  std::span<const uint32_t> words() const {
    return {code_->words + data_->first_word, code_->words + data_[1].first_word};
  }
  // Of each of its words.
  std::span<const WordKind> kinds() const {
    return {code_->kinds.data() + data_->first_word, code_->kinds.data() + data_[1].first_word};
  }
  uint32_t operand_count() const { return data_->operand_count; }
  Id result() const { return is(trait::result_written) ? Id(code_->words[result_word()]) : Id(); }
  [[gnu::always_inline]] Id type() const {
    if (!is(trait::has_type)) return {};
    return sound() ? Id(code_->words[data_->first_word + 1]) : id(0);
  }
  // Invalid where the operand is absent.
  [[gnu::always_inline]] WordKind kind(size_t operand) const {
    return operand < operand_count() ? code_->kinds[word_of(operand)] : WordKind::Invalid;
  }
  // None where the operand is absent or no id.
  [[gnu::always_inline]] Id id(size_t operand) const {
    if (operand >= operand_count()) return {};
    const size_t word = word_of(operand);
    return is_id(code_->kinds[word]) ? Id(code_->words[word]) : Id();
  }
  // The first word of a literal, an enumerant or a raw word.
  [[gnu::always_inline]] std::optional<uint32_t> number(size_t operand) const {
    if (operand >= operand_count()) return std::nullopt;
    const size_t word = word_of(operand);
    const WordKind is = code_->kinds[word];
    const bool has_one =
        (is >= WordKind::Integer && is <= WordKind::TypedNumber) || is == WordKind::Raw || is >= WordKind::ExtendedName;
    return has_one ? std::optional(code_->words[word]) : std::nullopt;
  }
  // Both words of a number that may have two.
  std::optional<uint64_t> bits(size_t operand) const;
  // Empty unless the operand is a string.
  std::string string(size_t operand) const;

  // The ids that it names, with and without its result type.
  IdRange used_ids() const { return {*code_, data_->first_word + size_t{1}, data_[1].first_word}; }
  IdRange operand_ids() const {
    const size_t first = first_word() + 1;
    const size_t end = data_[1].first_word;
    return {*code_, first < end && code_->kinds[first] == WordKind::ResultType ? first + 1 : first, end};
  }

  // Places among its Code's words.
  size_t first_word() const { return data_->first_word; }
  size_t result_word() const { return data_->first_word + size_t{data_->result_word()}; }
  [[gnu::always_inline]] size_t word_of(size_t operand) const {
    if (is(trait::long_operands)) [[unlikely]]
      return word_among_long_operands(operand);
    // The result id stands before it if one of two neighbouring bits is set, which spares a branch.
    static_assert(trait::result_written == trait::result_is_first << 1);
    const int bit = std::countr_zero(trait::result_is_first) + (operand != 0 ? 1 : 0);
    return first_word() + 1 + operand + (traits() >> bit & 1);
  }

 private:
  friend struct InstRange;

  [[gnu::cold]] size_t word_among_long_operands(size_t operand) const;

  const Code* code_ = nullptr;
  const Instruction* data_ = nullptr;
};

// One operand of an instruction, which may be absent.
struct Operand {
  Inst inst;
  uint32_t position = 0;

  explicit operator bool() const { return inst && position < inst.operand_count(); }
  bool operator==(const Operand&) const = default;
  [[gnu::always_inline]] Id id() const { return inst.id(position); }
  [[gnu::always_inline]] std::optional<uint32_t> number() const { return inst.number(position); }
  std::optional<uint64_t> bits() const { return inst.bits(position); }
  std::string string() const { return inst.string(position); }
  WordKind kind() const { return inst.kind(position); }

  // As one of SPIRV-Headers' enums.
  template <class Enum>
  [[gnu::always_inline]] std::optional<Enum> as() const {
    const std::optional<uint32_t> value = number();
    return value ? std::optional(static_cast<Enum>(*value)) : std::nullopt;
  }
  // Whether it is a mask with any of these bits.
  template <class Mask>
  bool has(Mask bits) const {
    return (number().value_or(0) & static_cast<uint32_t>(bits)) != 0;
  }
};

// The operands from `first` on, every `stride`th.
inline auto operands_from(Inst inst, uint32_t first, uint32_t stride = 1) {
  return std::views::iota(0U, (std::max(inst.operand_count(), first) - first + stride - 1) / stride) |
         std::views::transform([=](uint32_t i) { return Operand{inst, first + i * stride}; });
}
inline auto operands_of(Inst inst) { return operands_from(inst, 0); }

// The string that starts these words.
std::string string_in(std::span<const uint32_t> words);

inline std::string_view name_of(Inst inst) { return inst.opcode().name; }

struct InstRange {
  Inst first;
  Inst stop;

  // It knows where it leaves the chunk in hand, so a step costs one comparison.
  class Iterator {
   public:
    Iterator(Inst from, Inst to) : at_(from), stop_(to), chunk_end_(end_in_chunk()) {}

    Inst operator*() const { return at_; }
    [[gnu::always_inline]] void operator++() {
      if (++at_.data_ != chunk_end_) [[likely]]
        return;
      if (at_.code_ == stop_.code_) return;
      at_ = at_.code_->next_in_section ? Inst(at_.code_->next_in_section, 0) : Inst();
      chunk_end_ = end_in_chunk();
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return at_.data_ == chunk_end_; }

   private:
    const Instruction* end_in_chunk() const {
      return at_.code_ == stop_.code_ ? stop_.data_ : &at_.code_->instructions.back();
    }

    Inst at_;
    Inst stop_;
    const Instruction* chunk_end_;
  };

  Iterator begin() const { return {first, stop}; }
  static std::default_sentinel_t end() { return {}; }
  bool empty() const { return first == stop; }

  // Those with one of the traits. Passing over the others costs much less than a test in the loop's body.
  auto having(Traits any) const {
    struct Some {
      Inst at;
      Inst stop;
      Traits any;

      Some begin() const { return *this; }
      std::default_sentinel_t end() const { return {}; }
      Inst operator*() const { return at; }
      void operator++() {
        ++at;
        if (at != stop && !at.is(any)) at.skip_to(any, stop);
      }
      bool operator==(std::default_sentinel_t /*end*/) const { return at == stop; }
    };
    Some some{first, stop, any};
    some.at.skip_to(any, stop);
    return some;
  }
};

// The instructions of one run, while it is or is not part of a section.
inline auto instructions_of(const Code& code) {
  return std::views::iota(size_t{0}, code.size()) | std::views::transform([&code](size_t i) { return Inst(&code, i); });
}

}  // namespace spvflow
