#pragma once

#include "analysis/query/reader.h"
#include "protocol/lsp_messages.h"
#include "rules/engine/linter.h"
#include "server/lsp/preferences.h"
#include "server/lsp/token_delta.h"

namespace spvflow {

using protocol::Json;

// A diagnostic about the server's own work, at the top of the file.
protocol::Diagnostic notice(protocol::DiagnosticSeverity severity, std::string code, std::string message);

// One open document as a request sees it. Offsets become LSP positions, and back, here and nowhere else.
class View {
 public:
  View(const std::string& document_uri, Reader& text_reader, Linter& text_linter,
       const protocol::ClientCapabilities& capabilities, const Preferences& chosen)
      : uri(document_uri),
        reader(text_reader),
        linter(text_linter),
        client(capabilities),
        preferences(chosen),
        locator_(reader.document.file(), client.utf8_positions ? Encoding::Utf8 : Encoding::Utf16) {}

  const std::string& uri;
  Reader& reader;
  Linter& linter;
  const protocol::ClientCapabilities& client;
  const Preferences& preferences;
  bool excluded = false;  // by the configuration file
  FileHint hint;
  std::optional<int64_t> version;
  SentTokens* sent_tokens = nullptr;  // none where nothing is kept between requests

  const ChunkedText& text() const { return reader.document.text(); }
  // None if the change cuts a character of UTF-8 in two.
  std::optional<Edit> edit_of_file(protocol::Range range, std::string text);
  // Other offsets and ranges are of the assembly.
  uint32_t offset(protocol::Position position) const {
    return reader.document.from_file(locator_.offset({position.line, position.character}));
  }
  uint32_t cursor(const Json& params) const { return offset(params.at("position").get<protocol::Position>()); }
  // False in the host's own text, which is another server's to answer about.
  bool is_on_assembly(const Json& params) const;
  bool touches_assembly(protocol::Range range) const;
  Range read_range(protocol::Range range) const;
  Range read_range(const Json& range) const { return read_range(range.get<protocol::Range>()); }

  protocol::Position position(uint32_t offset) { return range({offset, offset}).start; }
  // In a file that a reader has rewritten, the next word may be far from this one's end.
  protocol::Position position_after_word(uint32_t end) { return range({end - 1, end}).end; }
  protocol::Range range(Range range);
  protocol::Location location(Range range);
  // These two take edits of the file.
  std::vector<protocol::TextEdit> edits(std::span<const Edit> edits);
  protocol::WorkspaceEdit workspace_edit(std::span<const Edit> edits);

  protocol::Diagnostic diagnostic(const Diagnostic& diagnostic);
  // What the editor is shown: none of an excluded file or a host with no assembly, and hints only if wanted.
  bool shows(const Diagnostic& diagnostic) const {
    const Document& document = reader.document;
    if (document.form() == Form::Embedded && document.text().size() == 0) return false;
    return !excluded && (preferences.hints || diagnostic.severity != Severity::Hint);
  }
  // At most 1,000, errors first.
  std::vector<protocol::Diagnostic> diagnostics();

 private:
  Range range_in_file(protocol::Range range) const;
  protocol::Range file_range(Range in_file);
  bool is_within_character(protocol::Position position);

  Locator locator_;
};

}  // namespace spvflow
