#pragma once

#include <optional>
#include <string>

namespace spvflow {

// The binary that a text of hexadecimal words or bytes spells, as spirv-dis and spirv-val take one. Blanks and commas
// part the numbers, and each may start with `0x` or `x`. None unless it starts with the magic number. Throws a Failure
// if something later is no such number.
std::optional<std::string> read_hex_stream(std::string_view text);

}  // namespace spvflow
