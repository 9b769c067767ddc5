#pragma once

#include "analysis/source/source.h"

namespace spvflow {

inline constexpr std::string_view listing_marker = "// Module Version ";

// Reads glslang's `-H` listings. A listing is a compiler's own output, so nothing in it is a syntax fault: a line that
// is not understood is skipped, and operands that could be read two ways become a raw word.
Source read_listing(std::string_view file, const Grammar& grammar);

}  // namespace spvflow
