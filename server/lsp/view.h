#pragma once

#include "analysis/query/reader.h"
#include "protocol/lsp_types.h"
#include "rules/engine/linter.h"

namespace spvflow {

using protocol::Json;

// The editor's settings; see docs/editors.md.
struct Preferences {
  std::string target_environment;
  bool hints = true;
  std::vector<EdgeKind> hidden_edge_inlays;
  bool label_inlays = true;
  bool nested_indent = false;
  bool spirv_val = false;
  std::string spirv_val_path;
};

Preferences read_preferences(const Json& settings);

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
        locator_(reader.document.text(), client.utf8_positions ? Encoding::Utf8 : Encoding::Utf16) {}

  const std::string& uri;
  Reader& reader;
  Linter& linter;
  const protocol::ClientCapabilities& client;
  const Preferences& preferences;
  bool excluded = false;  // by the configuration file

  const ChunkedText& text() const { return reader.document.text(); }
  uint32_t offset(const Json& position) const;
  uint32_t cursor(const Json& params) const { return offset(params.at("position")); }
  Range read_range(const Json& range) const;

  protocol::Position position(uint32_t offset);
  Json range(Range range);
  Json location(Range range);
  Json edits(std::span<const Edit> edits);
  Json workspace_edit(std::span<const Edit> edits);
  Json diagnostic(const Diagnostic& diagnostic);
  // What the editor is shown: none of an excluded file, and hints only if wanted.
  bool shows(const Diagnostic& diagnostic) const {
    return !excluded && (preferences.hints || diagnostic.severity != Severity::Hint);
  }
  // At most 1,000, errors first.
  Json diagnostics();

 private:
  Locator locator_;
};

}  // namespace spvflow
