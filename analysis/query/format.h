#pragma once

#include "analysis/query/reader.h"

namespace spvflow {

enum class Indent : uint8_t {
  Flat,
  Nested,  // opcodes also stand by their depth in the construct tree
};

// Edits of the file, of white space alone, that align instructions as spirv-dis does. Comments, line breaks, and lines
// that do not parse stay as they are.
std::vector<Edit> format_edits(Reader& reader, Indent indent);

}  // namespace spvflow
