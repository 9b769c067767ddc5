#pragma once

#include "server/host/configuration.h"
#include "server/lsp/features.h"

namespace spvflow {

// One document that the editor has open. Not thread-safe: the session calls it on one strand.
class OpenFile {
 public:
  using Warn = std::function<void(const std::string&)>;

  OpenFile(std::string uri, protocol::ClientCapabilities client, Preferences preferences, Warn warn);

  // `changes` is didChange's list; didOpen's text is one change with no range.
  void change(Json& changes, Json version);
  void set_preferences(Preferences preferences) { preferences_ = std::move(preferences); }
  // Reads the configuration file again. True if that changes anything.
  bool reconfigure();

  // The parameters of publishDiagnostics.
  Json diagnostics();
  Json answer(Feature feature, const Json& params);

  // Null while the text is not known.
  Linter* linter() { return state_ ? &state_->linter : nullptr; }
  bool wants_validation() const { return state_ && preferences_.spirv_val && !excluded_; }
  const Preferences& preferences() const { return preferences_; }
  std::string environment() const { return configuration_.environment(preferences_.target_environment); }
  // Rises with every change.
  uint64_t changes() const { return changes_; }

 private:
  struct State {
    State(std::string text, Settings settings)
        : document(std::move(text)), linter(document, std::move(settings)), reader(document) {}
    Document document;
    Linter linter;
    Reader reader;
  };

  void apply(Json& change);
  void lose_text(const std::string& why);
  View view();

  std::string uri_;
  std::filesystem::path path_;
  protocol::ClientCapabilities client_;
  Preferences preferences_;
  Warn warn_;
  Configuration configuration_;
  std::string configuration_fault_;
  bool excluded_ = false;
  Json version_;
  uint64_t changes_ = 0;
  std::optional<State> state_;
  std::string why_no_text_;
};

}  // namespace spvflow
