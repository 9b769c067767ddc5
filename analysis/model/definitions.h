#pragma once

#include <unordered_map>

#include "analysis/model/section.h"

namespace spvflow {

// It repeats what is asked of nearly every operand's definition, which spares a visit to the instruction.
struct Definition {
  // Two bits that say how an instruction is written have another meaning here.
  static constexpr Traits unsound = trait::damaged;  // its operands are not just what the grammar asks for
  static constexpr Traits has_rivals = trait::pending;

  const Code* code = nullptr;
  BlockId block;  // the last label at or before it in its section
  Id type;
  Traits traits = unsound;
  uint16_t index = 0;
  Op op = Op::Unrecognized;  // RawWords: the id merely occurs among raw words, which may define it

  explicit operator bool() const { return code != nullptr; }
  Inst inst() const { return {code, index}; }
  const Section& section() const { return *code->section; }
  bool comes_before(Inst other) const {
    return code == &other.code() ? inst().comes_before(other) : code->index < other.code().index;
  }
  // Whether the id has other definitions.
  bool contested() const { return (traits & has_rivals) != 0; }
  void set_contested(bool holds) { traits = holds ? traits | has_rivals : traits & ~has_rivals; }
  // Whether conclusions may rest on it.
  bool reliable() const { return op < Op::PlainText && !contested(); }
  // Whether they may rest on its operands too.
  bool sound() const { return (traits & (unsound | has_rivals)) == 0; }
  bool is_local() const { return block || op == Op::FunctionParameter; }
};

// What other sections can see of a definition. While it stays the same they need no new check.
struct Fingerprint {
  Id id;
  uint64_t hash;

  bool operator==(const Fingerprint&) const = default;
};

// A whole section's code, or some of its chunks.
struct CodeRange {
  InstRange code;
  Id function;
  BlockId block;  // in which it starts

  static CodeRange of(const Section& section) { return {section.code, section.function_id(), {}}; }
};

// Every definition of every id in a module, so that deleting a duplicate uncovers the other.
class Definitions {
 public:
  // The first in the text.
  const Definition& operator[](Id id) const { return id.value < size_ ? first_[id] : none_; }
  size_t size() const { return size_; }
  // For many lookups in a row. It lasts until the next edit.
  auto finder() const {
    return [first = first_.data(), size = size_](Id id) -> const Definition& {
      return id.value < size ? first[id.value] : none_;
    };
  }
  bool any_contested() const { return !contested_.empty(); }
  // In text order.
  std::span<const Definition> all(Id id) const;

  // Each appends the code_range's fingerprints, where `fingerprints` is given. `settle` must follow a run of them.
  void add(const CodeRange& code_range, size_t id_count, std::vector<Fingerprint>* fingerprints);
  void remove(const CodeRange& code_range, std::vector<Fingerprint>& fingerprints);
  void settle();
  // Adds `gained` to the number of the block of each definition in `code`. No id may be contested.
  void renumber_blocks(InstRange code, uint32_t gained);

 private:
  static const Definition none_;

  [[gnu::cold]] void add_rival(Id id, Definition definition);

  Table<Id, Definition> first_;
  size_t size_ = 0;  // of that; the table would work it out at each lookup
  std::unordered_map<uint32_t, std::vector<Definition>> contested_;
  std::vector<Id> unsettled_;
};

}  // namespace spvflow
