#pragma once

#include <functional>
#include <span>
#include <string>

namespace spvflow::platform {

// Reads until `read_some` gives nothing, or has given just the size that the file was `expected` to have. That is 0
// where it is not known. Throws a Failure if there are more than `limit` bytes.
std::string read_to_end(size_t expected, size_t limit, const std::function<size_t(std::span<char>)>& read_some);

}  // namespace spvflow::platform
