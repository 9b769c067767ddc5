#pragma once

#include "server/lsp/view.h"

// The requests about a document. Each takes the request's parameters and returns its result.
namespace spvflow {

using Feature = Json (*)(View& view, const Json& params);

// Null for a method that is not one of them.
Feature find_feature(std::string_view method);

enum class ServerRole : uint8_t {
  Owner,
  Guest,  // in files of another language, beside the server that owns them
};
Json server_capabilities(const protocol::ClientCapabilities& client, ServerRole role);

Json answer_hover(View& view, const Json& params);

Json answer_formatting(View& view, const Json& params);

// code_actions.cpp
Json answer_code_actions(View& view, const Json& params);
Json answer_resolve_code_action(View& view, const Json& params);
// The command that stands for a code action, for clients that take only commands.
inline constexpr std::string_view apply_edit_command = "spvflow.applyEdit";
// Throws unless an action's data, or a command's argument, was made for this version of its document.
void require_version(const Json& made, std::optional<int64_t> version);

// source.cpp
Json answer_source(View& view, const Json& params);
Json answer_module_text(View& view, const Json& params);
Json answer_assemble(View& view, const Json& params);

// findings.cpp
Json answer_environment(View& view, const Json& params);
Json answer_shader_findings(View& view, const Json& params);

// navigation.cpp
Json answer_definition(View& view, const Json& params);
Json answer_type_definition(View& view, const Json& params);
Json answer_references(View& view, const Json& params);
Json answer_highlights(View& view, const Json& params);
Json answer_prepare_rename(View& view, const Json& params);
Json answer_rename(View& view, const Json& params);
Json answer_prepare_calls(View& view, const Json& params);
Json answer_incoming_calls(View& view, const Json& params);
Json answer_outgoing_calls(View& view, const Json& params);
Json answer_instruction(View& view, const Json& params);

// outline.cpp
Json answer_symbols(View& view, const Json& params);
Json answer_folding_ranges(View& view, const Json& params);
Json answer_selection_ranges(View& view, const Json& params);

// completion.cpp
Json answer_completion(View& view, const Json& params);
Json answer_signature_help(View& view, const Json& params);

// highlighting.cpp
Json answer_semantic_tokens(View& view, const Json& params);
Json answer_range_tokens(View& view, const Json& params);
Json answer_inlay_hints(View& view, const Json& params);
Json semantic_token_legend();

}  // namespace spvflow
