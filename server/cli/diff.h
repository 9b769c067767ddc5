#pragma once

#include "analysis/syntax/chunked_text.h"

namespace spvflow {

// In the form that `patch -p1` and `git apply` read in the working folder, however `name` spells the file.
std::string unified_diff(std::string_view name, const ChunkedText& before, std::span<const Edit> edits);

}  // namespace spvflow
