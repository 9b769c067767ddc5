#pragma once

#include "server/lsp/view.h"

// The requests behind an editor's picture of a function.
namespace spvflow {

// The function at or nearest to the request's position; none if the document has no function with blocks.
const Function* function_drawn(View& view, const Json& params);

Json answer_graph(View& view, const Json& params);

// graph_contents.cpp
Json answer_block_text(View& view, const Json& params);
Json answer_find_id(View& view, const Json& params);

}  // namespace spvflow
