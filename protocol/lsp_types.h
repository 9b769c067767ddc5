#pragma once

#include "protocol/json_rpc.h"

// Positions, URIs and what a client can do.
namespace spvflow::protocol {

struct Position {
  uint32_t line = 0;
  uint32_t character = 0;
};

struct Range {
  Position start;
  Position end;
};

void from_json(const Json& json, Position& position);
void from_json(const Json& json, Range& range);
void to_json(Json& json, const Position& position);
void to_json(Json& json, const Range& range);

// What the client said it can do, as far as it changes an answer.
struct ClientCapabilities {
  bool utf8_positions = false;
  bool markdown_hover = false;
  bool unnecessary_tag = false;
  bool related_information = false;
  bool snippets = false;
  bool nested_symbols = false;
  bool later_symbol_kinds = false;  // those that came after the protocol's first version
  bool later_completion_kinds = false;
  bool action_literals = false;  // else a code action is a bare command
  bool preferred_actions = false;
  bool resolves_edits = false;
  bool applies_edits = false;
  bool versioned_edits = false;
  bool prepares_renames = false;
  bool watches_files = false;
  bool refreshes_inlay_hints = false;
  size_t folding_limit = SIZE_MAX;
};

ClientCapabilities read_capabilities(const Json& initialize_params);

// The member at a JSON pointer, or `otherwise` if it is absent or of another type.
template <class T>
T member_or(const Json& json, const char* pointer, T otherwise) {
  try {
    return json.at(Json::json_pointer(pointer)).get<T>();
  } catch (const Json::exception&) {
    return otherwise;
  }
}

// Decoded, and with the scheme in lower case.
struct UriParts {
  std::string scheme;
  std::string host;
  std::string path;
};

UriParts parts_of_uri(std::string_view uri);
// Percent-encodes all but unreserved characters and `/`.
std::string uri_encoded(std::string_view path);

}  // namespace spvflow::protocol
