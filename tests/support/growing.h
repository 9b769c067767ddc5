#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spvflow::testing {

// An input for vulkan1.2 in which one thing grows with the file: a depth, a width or a number of users.
struct GrowingShape {
  std::string_view name;
  std::string (*text)(size_t lines);
  std::string_view finding;  // the one rule that it breaks, if any
};

std::span<const GrowingShape> growing_shapes();

// The pattern for each index below `count`. It takes the index as {0}, the next as {1}, and a word's offset as {2}.
std::string for_each_index(size_t count, std::string_view pattern);

}  // namespace spvflow::testing
