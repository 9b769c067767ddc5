#pragma once

#include "analysis/query/reader.h"

namespace spvflow {

// An entry of the document's outline: a function, a construct, a block, or a run of siblings. They come in text order,
// parents first, and each range lies within its parent's.
struct Region {
  enum class Kind : uint8_t { Function, Construct, Block, Run };
  Kind kind;
  uint32_t depth;
  std::string name;
  std::string detail;
  Range range;
  Range name_range;
};

// The construct tree as the text shows it: a construct whose blocks stand apart appears once for each run of them.
std::vector<Region> outline_of(Reader& reader, const Section& section);

// About `most` regions, and every function. The outer levels are kept whole, the next is gathered into runs, and deeper
// ones are left out.
std::vector<Region> abridged(std::vector<Region> regions, size_t most);

// From the word at the offset out to its function.
std::vector<Range> selection_ranges_at(Reader& reader, uint32_t offset);

}  // namespace spvflow
