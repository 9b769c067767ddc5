#pragma once

#include "analysis/syntax/chunked_text.h"

namespace spvflow {

// The first instruction that ends after `offset`, of the section there or of one after it. None if there is none.
Inst instruction_from(const ChunkedText& text, uint32_t offset);

}  // namespace spvflow
