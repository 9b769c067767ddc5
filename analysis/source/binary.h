#pragma once

#include "analysis/source/source.h"

namespace spvflow {

enum class IdNames : uint8_t { Friendly, Numbers };

// Whether it starts with the magic number, in either byte order.
bool is_spirv_binary(std::string_view file);

// Disassembles. With IdNames::Numbers, spirv-as turns the text back into the same words: what the grammar cannot
// name is written as raw words. A binary that cannot be cut into instructions, or breaks its own bound, is unreadable.
Source read_binary(std::string_view file, IdNames names);

}  // namespace spvflow
