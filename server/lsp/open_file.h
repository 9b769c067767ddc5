#pragma once

#include "rules/engine/analysis.h"
#include "server/host/configuration.h"
#include "server/lsp/features.h"

namespace spvflow {

// One document that the editor has open. Not thread-safe: the session calls it on one strand.
class OpenFile {
 public:
  using Warn = std::function<void(const std::string&)>;

  OpenFile(std::string uri, protocol::ClientCapabilities client, Preferences preferences, Warn warn);

  void change(protocol::DocumentChange changed);
  void set_preferences(Preferences preferences);
  // Looks whether the configuration file has changed. True if that changes anything.
  bool refresh_configuration();

  protocol::PublishDiagnostics diagnostics();
  Json answer(Feature feature, const Json& params);

  // Null while the text is not known.
  Linter* linter() { return analysis_ ? &analysis_->linter : nullptr; }
  bool wants_validation() const { return analysis_ && preferences_.spirv_val && !excluded_; }
  const Preferences& preferences() const { return preferences_; }

  // Rises with every change.
  uint64_t changes() const { return changes_; }

 private:
  struct Name {
    std::filesystem::path path;
    WatchedConfiguration configuration;
  };

  const Configuration& configuration() const { return names_.front().configuration.current(); }
  Settings settings() const { return configuration().settings(preferences_.overrides, names_.front().path); }
  void apply(protocol::ContentChange& change);
  void load(std::string text);
  void lose_text(const std::string& why);
  void lose_step();
  View view();

  std::string uri_;
  FileHint hint_;
  protocol::ClientCapabilities client_;
  Preferences preferences_;
  Warn warn_;
  std::vector<Name> names_;  // the editor's own first, then those that its symlinks lead to
  bool excluded_ = false;
  std::optional<int64_t> version_;
  uint64_t changes_ = 0;
  GrammarFiles grammars_;  // that the text was parsed with
  std::optional<Analysis> analysis_;
  std::string why_no_text_;
  std::string binary_damage_;  // if the text was lost for being a binary, and that cannot be read
  SentTokens sent_tokens_;
};

}  // namespace spvflow
