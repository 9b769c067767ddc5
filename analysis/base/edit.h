#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace spvflow {

// Bytes from the start of a document.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  auto operator<=>(const Range&) const = default;
  bool touches(Range other) const { return begin <= other.end && other.begin <= end; }
};

struct Edit {
  Range range;
  std::string text;

  bool operator==(const Edit&) const = default;
};

// `edits` are in order and do not overlap.
std::string edited(std::string_view text, std::span<const Edit> edits);

// The edits that do `first` and then `second` in one step. `result` is the text after both.
std::vector<Edit> composed(std::span<const Edit> first, std::span<const Edit> second, std::string_view result);

}  // namespace spvflow
