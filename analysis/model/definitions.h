#pragma once

#include <unordered_map>

#include "analysis/model/section.h"

namespace spvflow {

struct Definition {
  const Chunk* chunk = nullptr;
  BlockId block;  // the last label at or before it in its section
  uint16_t index = 0;
  Op op : 15 = Op::Unrecognized;  // RawWords: the id merely occurs among raw words, which may define it
  bool contested : 1 = false;     // the id has other definitions

  explicit operator bool() const { return chunk != nullptr; }
  Inst inst() const { return {chunk, index}; }
  const Section& section() const { return *chunk->section; }
  // Whether conclusions may rest on it.
  bool reliable() const { return chunk && !contested && has(op, trait::known); }
  bool is_local() const { return block || op == Op::FunctionParameter; }
};

// What other sections can see of a definition. While it stays the same they need no new check.
struct Signature {
  Id id;
  uint64_t hash;

  bool operator==(const Signature&) const = default;
};

// A whole section's code, or some of its chunks.
struct Passage {
  InstRange code;
  Id function;
  BlockId block;  // in which it starts

  static Passage of(const Section& section) { return {section.code, section.function_id(), {}}; }
};

// Every definition of every id in a module, so that deleting a duplicate uncovers the other.
class Definitions {
 public:
  // The first in the text.
  const Definition& operator[](Id id) const { return id.value < first_.size() ? first_[id] : none_; }
  bool any_contested() const { return !contested_.empty(); }
  // In text order.
  std::span<const Definition> all(Id id) const;

  // Each appends the passage's signatures, where `signatures` is given. `settle` must follow a run of them.
  void add(const Passage& passage, size_t id_count, std::vector<Signature>* signatures);
  void remove(const Passage& passage, std::vector<Signature>& signatures);
  void settle();

 private:
  static const Definition none_;

  void add_rival(Id id, Definition definition);

  Table<Id, Definition> first_;
  std::unordered_map<uint32_t, std::vector<Definition>> contested_;
  std::vector<Id> unsettled_;
};

}  // namespace spvflow
