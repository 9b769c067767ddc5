#pragma once

#include <algorithm>

#include "analysis/base/small_vector.h"
#include "analysis/syntax/spans.h"

namespace spvflow {

// The unit of checking: one function, or a run of instructions outside functions. An edit replaces it whole, unless
// it is a LocalEdit. It does not know its module, so that a check can reach other sections only through a Model.
struct Section {
  struct Place {
    bool is_first;
    bool is_last;
  };

  // Links `chunks`, and tells assembly from the text around it.
  Section(std::span<Chunk* const> parts, Place in_module);
  Section(const Section&) = delete;
  Section& operator=(const Section&) = delete;

  uint64_t serial;  // unlike its address, no later section has it
  Place place;
  SmallVector<Chunk*, 2> chunks;
  // Each chunk's number among all that the section has held. Empty until the first local edit.
  std::vector<uint32_t> stamps;
  uint32_t stamps_issued;
  Traits traits = 0;
  InstRange text_before;  // a title or a log above a module without a header
  InstRange code;
  InstRange text_after;

  bool is_function() const { return chunks.front()->opens_function(); }
  bool has_faults() const {
    return std::ranges::any_of(chunks, [](const Chunk* chunk) { return !chunk->faults.empty(); });
  }
  size_t instruction_count() const {
    size_t count = 0;
    for (const Chunk* chunk : chunks) count += chunk->size();
    return count;
  }
  Id function_id() const { return is_function() ? Inst(chunks.front(), 0).result() : Id(); }
  Inst first() const { return chunks.front()->size() > 0 ? Inst(chunks.front(), 0) : Inst(); }
  // The instruction before `inst`; before none comes the last.
  Inst previous(Inst inst) const;
  bool in_code(Inst inst) const;
  // Puts `added` in place of `count` chunks of a function.
  void local_edit(size_t position, size_t count, std::span<Chunk* const> added);

 private:
  void link(size_t first, size_t last);
};

}  // namespace spvflow
