#include "server/lsp/settings_watcher.h"

#include <fmt/format.h>

namespace spvflow {

void SettingsWatcher::set_preferences(const Json& settings) {
  preferences_ = read_preferences(settings);
  outbox_.forget_warnings();
  if (std::string& environment = preferences_.overrides.target_environment;
      !environment.empty() && !version_of_environment(environment))
    outbox_.warn(unknown_environment_message(std::exchange(environment, "")));
  for (const auto& [uri, slot] : documents_.slots()) {
    documents_.on_strand(slot, [this, preferences = preferences_](OpenFile& file) {
      file.refresh_configuration();
      file.set_preferences(preferences);
      outbox_.publish(file.diagnostics());
    });
    validator_.validate(slot);
  }
  if (client_.refreshes_inlay_hints && !documents_.slots().empty())
    outbox_.request("workspace/inlayHint/refresh", nullptr);
}

void SettingsWatcher::ask_client_to_watch_files() {
  if (!client_.watches_files) return;
  Json registration{{"id", "configuration"}, {"method", "workspace/didChangeWatchedFiles"}};
  registration["registerOptions"]["watchers"][0]["globPattern"] = fmt::format("**/{}", configuration_name);
  outbox_.request("client/registerCapability", {{"registrations", Json::array({registration})}});
}

void SettingsWatcher::files_changed() {
  outbox_.forget_warnings();
  for (const auto& [uri, slot] : documents_.slots())
    documents_.on_strand(slot, [this](OpenFile& file) {
      file.refresh_configuration();
      outbox_.publish(file.diagnostics());
    });
}

void SettingsWatcher::poll_files() {
  for (const auto& [uri, slot] : documents_.slots())
    documents_.on_strand(slot, [this](OpenFile& file) {
      if (file.refresh_configuration()) outbox_.publish(file.diagnostics());
    });
}

}  // namespace spvflow
