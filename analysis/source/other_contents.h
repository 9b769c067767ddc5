#pragma once

#include <string>
#include <string_view>

// Describes what a file contains when that is not SPIR-V.
namespace spvflow {

// Whether the name is that of a SPIR-V binary, such as `a.spv`.
bool is_named_as_binary(std::string_view path);

// For binary data that does not start with SPIR-V's magic number.
std::string describe_other_binary(std::string_view file);

// For a file in which no module was found. Empty unless it is plain that one is missing: the name promises a binary,
// or the text is shader source, or stands in for a file that has not been fetched.
std::string describe_missing_module(std::string_view file, std::string_view path);

}  // namespace spvflow
