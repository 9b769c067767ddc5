#pragma once

#include "server/lsp/background_validator.h"

namespace spvflow {

// Keeps the open documents in step with the editor's settings and with their configuration files. Called on the
// thread that dispatches.
class SettingsWatcher {
 public:
  SettingsWatcher(const protocol::ClientCapabilities& client, Documents& documents, BackgroundValidator& validator,
                  Outbox& outbox, Paths paths)
      : client_(client), documents_(documents), validator_(validator), outbox_(outbox), paths_(paths) {}

  const Preferences& preferences() const { return preferences_; }
  void set_preferences(const Json& settings);

  void ask_client_to_watch_files();
  void files_changed();
  // For clients that cannot watch files.
  void poll_files();

 private:
  const protocol::ClientCapabilities& client_;
  Documents& documents_;
  BackgroundValidator& validator_;
  Outbox& outbox_;
  Paths paths_;
  Preferences preferences_;
};

}  // namespace spvflow
