#include "protocol/lsp_types.h"

#include <algorithm>
#include <charconv>

namespace spvflow::protocol {
namespace {

uint32_t coordinate(const Json& json) {
  if (!json.is_number_unsigned())
    throw RpcError(ErrorCode::InvalidParams, "a line or character is a whole number from 0");
  return static_cast<uint32_t>(std::min<uint64_t>(json.get<uint64_t>(), INT32_MAX));
}

bool lists(const Json& json, const char* pointer, std::string_view item) {
  return std::ranges::count(member_or<std::vector<std::string>>(json, pointer, {}), item) > 0;
}

}  // namespace

void from_json(const Json& json, Position& position) {
  position = {coordinate(json.at("line")), coordinate(json.at("character"))};
}
void from_json(const Json& json, Range& range) {
  range = {json.at("start").get<Position>(), json.at("end").get<Position>()};
}

void to_json(Json& json, const Position& position) {
  json["line"] = position.line;
  json["character"] = position.character;
}

void to_json(Json& json, const Range& range) {
  json["start"] = range.start;
  json["end"] = range.end;
}

ClientCapabilities read_capabilities(const Json& initialize_params) {
  const Json all = member_or(initialize_params, "/capabilities", Json::object());
  const char* const hover_formats = "/textDocument/hover/contentFormat";
  return {.utf8_positions = lists(all, "/general/positionEncodings", "utf-8"),
          .markdown_hover = lists(all, hover_formats, "markdown") || !lists(all, hover_formats, "plaintext"),
          .snippets = member_or(all, "/textDocument/completion/completionItem/snippetSupport", false),
          .nested_symbols = member_or(all, "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport", false),
          .resolves_edits = lists(all, "/textDocument/codeAction/resolveSupport/properties", "edit"),
          .watches_files = member_or(all, "/workspace/didChangeWatchedFiles/dynamicRegistration", false),
          .refreshes_inlay_hints = member_or(all, "/workspace/inlayHint/refreshSupport", false),
          .folding_limit = member_or(all, "/textDocument/foldingRange/rangeLimit", SIZE_MAX)};
}

std::filesystem::path path_of_uri(std::string_view uri) {
  constexpr std::string_view scheme = "file://";
  if (!uri.starts_with(scheme)) return {};
  uri.remove_prefix(std::min(uri.size(), uri.find('/', scheme.size())));
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = uri[i];
    if (byte == '%' && i + 2 < uri.size() && std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ec == std::errc())
      i += 2;
    path += static_cast<char>(byte);
  }
  return path;
}

std::string uri_encoded(std::string_view path) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string encoded;
  for (const unsigned char c : path) {
    if (c < 0x80 &&
        (std::isalnum(c) != 0 || std::string_view("-._~/").find(static_cast<char>(c)) != std::string_view::npos)) {
      encoded += static_cast<char>(c);
    } else {
      encoded += {'%', hex[c >> 4], hex[c & 15]};
    }
  }
  return encoded;
}

}  // namespace spvflow::protocol
