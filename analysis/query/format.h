#pragma once

#include "analysis/query/reader.h"

namespace spvflow {

// Edits of white space alone that align instructions as spirv-dis does. Comments, line breaks, and lines that do not
// parse stay as they are. `nested` also indents opcodes by their depth in the construct tree.
std::vector<Edit> format_edits(Reader& reader, bool nested);

}  // namespace spvflow
