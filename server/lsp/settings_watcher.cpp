#include "server/lsp/settings_watcher.h"

#include <fmt/format.h>

#include <ranges>

namespace spvflow {

void SettingsWatcher::set_preferences(const Json& settings) {
  preferences_ = read_preferences(settings, paths_);
  outbox_.forget_warnings();
  if (preferences_.has_refused_path)
    outbox_.warn("over a port, spirvVal.path is ignored; put SPIRV-Tools on the server's PATH");
  if (std::string& environment = preferences_.overrides.target_environment;
      !environment.empty() && !version_of_environment(environment))
    outbox_.warn(unknown_environment_message(std::exchange(environment, "")));
  if (const std::string fault = ValidatorOptions().read(preferences_.overrides.options); !fault.empty()) {
    outbox_.warn(fault);
    preferences_.overrides.options.clear();
  }
  for (const SlotPtr& slot : std::views::values(documents_.slots())) {
    documents_.on_strand(slot, [this, slot, preferences = preferences_](OpenFile& file) {
      file.refresh_configuration();
      file.set_preferences(preferences);
      documents_.publish(slot);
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
  for (const SlotPtr& slot : std::views::values(documents_.slots()))
    documents_.on_strand(slot, [this, slot](OpenFile& file) {
      if (file.refresh_configuration()) validator_.validate(slot);
      documents_.publish(slot);
    });
}

void SettingsWatcher::poll_files() {
  for (const SlotPtr& slot : std::views::values(documents_.slots()))
    documents_.on_strand(slot, [this, slot](OpenFile& file) {
      if (!file.refresh_configuration()) return;
      documents_.publish(slot);
      validator_.validate(slot);
    });
}

}  // namespace spvflow
