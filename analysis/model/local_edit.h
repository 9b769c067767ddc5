#pragma once

#include "analysis/model/section.h"
#include "analysis/syntax/chunked_text.h"

namespace spvflow {

// Edits of a long function that leave its ends, its labels and any types or constants in it alone. The section stays
// the same object, and its blocks keep their numbers, so what was worked out about it can be brought up to date.
struct LocalEdit {
  const Section* section = nullptr;
  std::vector<Id> results;    // of the instructions that came, went or moved
  std::vector<Id> redefined;  // those of them that other sections would see differently
  bool changes_phis = false;
};

// For `added` in place of chunks inside one function. `redefined` is left to the caller.
std::optional<LocalEdit> as_local_edit(const ChunkedText& text, ChunkRange replaced, const ChunkedText::Chunks& added);

}  // namespace spvflow
