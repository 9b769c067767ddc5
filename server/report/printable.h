#pragma once

#include <string>
#include <string_view>

namespace spvflow {

// Text from a file or its name, safe to print: control characters and bytes that are not UTF-8 become U+FFFD.
std::string printable(std::string_view text);
// The same, but colour codes are left out.
std::string printable_without_colours(std::string_view text);

}  // namespace spvflow
