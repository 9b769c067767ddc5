#pragma once

#include "rules/engine/structurizing.h"
#include "server/lsp/view.h"

// As `spvflow structurize` does, these take a function without declarations for a shader's.
namespace spvflow {

// The function at an offset.
Structurized structurize_function(View& view, uint32_t offset);

// Every function of the file.
Json answer_structurize(View& view, const Json& params);

}  // namespace spvflow
