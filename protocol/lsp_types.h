#pragma once

#include <filesystem>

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
  bool markdown_hover = true;
  bool snippets = false;
  bool nested_symbols = false;
  bool resolves_edits = false;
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

// Empty for any other scheme than `file`.
std::filesystem::path path_of_uri(std::string_view uri);
// Percent-encodes all but unreserved characters and `/`.
std::string uri_encoded(std::string_view path);

}  // namespace spvflow::protocol
