#pragma once

#include "server/lsp/view.h"

// The requests about a document. Each takes the request's parameters and returns its result.
namespace spvflow {

using Feature = Json (*)(View& view, const Json& params);

// Null for a method that is not one of them.
Feature find_feature(std::string_view method);
Json server_capabilities(const protocol::ClientCapabilities& client);

Json answer_hover(View& view, const Json& params);
Json answer_code_actions(View& view, const Json& params);
Json answer_resolve_code_action(View& view, const Json& params);
Json answer_graph(View& view, const Json& params);

}  // namespace spvflow
