#include "protocol/lsp_types.h"

#include <algorithm>
#include <charconv>

namespace spvflow::protocol {
namespace {

std::string uri_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    if (byte == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ec == std::errc())
      i += 2;
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace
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
  const auto has = [&](const char* pointer) { return !member_or(all, pointer, Json()).is_null(); };
  // In the order that the client prefers.
  const auto formats = member_or<std::vector<std::string>>(all, "/textDocument/hover/contentFormat", {});
  return {.utf8_positions = lists(all, "/general/positionEncodings", "utf-8"),
          .markdown_hover = std::ranges::find(formats, "markdown") < std::ranges::find(formats, "plaintext"),
          .unnecessary_tag = has("/textDocument/publishDiagnostics/tagSupport"),
          .related_information = member_or(all, "/textDocument/publishDiagnostics/relatedInformation", false),
          .snippets = member_or(all, "/textDocument/completion/completionItem/snippetSupport", false),
          .nested_symbols = member_or(all, "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport", false),
          .later_symbol_kinds = has("/textDocument/documentSymbol/symbolKind/valueSet"),
          .later_completion_kinds = has("/textDocument/completion/completionItemKind/valueSet"),
          .action_literals = has("/textDocument/codeAction/codeActionLiteralSupport"),
          .preferred_actions = member_or(all, "/textDocument/codeAction/isPreferredSupport", false),
          .resolves_edits = has("/textDocument/codeAction/codeActionLiteralSupport") &&
                            member_or(all, "/textDocument/codeAction/dataSupport", false) &&
                            lists(all, "/textDocument/codeAction/resolveSupport/properties", "edit"),
          .applies_edits = member_or(all, "/workspace/applyEdit", false),
          .versioned_edits = member_or(all, "/workspace/workspaceEdit/documentChanges", false),
          .prepares_renames = member_or(all, "/textDocument/rename/prepareSupport", false),
          .watches_files = member_or(all, "/workspace/didChangeWatchedFiles/dynamicRegistration", false),
          .refreshes_inlay_hints = member_or(all, "/workspace/inlayHint/refreshSupport", false),
          .folding_limit = member_or(all, "/textDocument/foldingRange/rangeLimit", SIZE_MAX)};
}

UriParts parts_of_uri(std::string_view uri) {
  const auto take = [&uri](size_t end) {
    const std::string_view part = uri.substr(0, end);
    uri.remove_prefix(part.size());
    return uri_decoded(part);
  };
  const auto skip = [&uri](std::string_view mark) {
    const bool is_there = uri.starts_with(mark);
    if (is_there) uri.remove_prefix(mark.size());
    return is_there;
  };
  UriParts parts{take(uri.find(':'))};
  for (char& c : parts.scheme) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  skip(":");
  if (skip("//")) parts.host = take(uri.find('/'));
  parts.path = take(uri.size());
  return parts;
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
