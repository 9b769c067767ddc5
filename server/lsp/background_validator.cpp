#include "server/lsp/background_validator.h"

#include <asio/post.hpp>

namespace spvflow {

void BackgroundValidator::validate(const SlotPtr& slot) {
  documents_.on_strand(slot, [this, slot](OpenFile& file) { start(slot, file); });
}

void BackgroundValidator::start(const SlotPtr& slot, OpenFile& file) {
  std::exchange(slot->validation, {}).request_stop();
  if (!file.wants_validation() || stop_.stop_requested()) return;
  Run run{slot, slot->validation, file.changes(), file.preferences(), prepare_validations(*file.linter())};
  asio::post(pool_.executor(), [this, run = std::move(run)]() mutable {
    if (!run_tools(run)) return;
    const SlotPtr of_run = run.slot;
    documents_.on_strand(of_run, [this, done = std::move(run)](OpenFile& current) { finish(done, current); });
  });
}

bool BackgroundValidator::run_tools(Run& run) try {
  constexpr std::chrono::seconds patience(20);
  const std::stop_callback with_all(stop_.get_token(), [&] { run.stop.request_stop(); });
  const Tools tools = find_tools(run.preferences.spirv_val_path);
  for (Validation& validation : run.validations)
    if (run.slot->newest_change == run.change && !run.stop.stop_requested())
      run_validation(validation, tools, patience, run.stop.get_token());
  return true;
} catch (const std::exception& failure) {
  if (run.preferences.spirv_val_asked_for && !run.stop.stop_requested()) outbox_.warn(failure.what());
  return false;
}

void BackgroundValidator::finish(const Run& run, OpenFile& file) {
  if (run.stop.stop_requested() || !file.wants_validation()) return;
  // A change has come since, so the result is stale or the tools were not run. It may still be on its way to the file.
  if (run.slot->newest_change != run.change) return start(run.slot, file);
  Linter& linter = *file.linter();
  std::vector<OutsideFinding> findings = validation_findings(linter.document(), run.validations);
  // A module with errors of our own was not run, so what was said of it stands.
  for (const OutsideFinding& earlier : linter.outside_findings())
    if (!std::ranges::binary_search(run.validations, earlier.module(), {}, &Validation::module))
      findings.push_back(earlier);
  if (findings.empty() && linter.outside_findings().empty()) return;
  linter.set_outside_findings(std::move(findings));
  documents_.publish(run.slot);
}

}  // namespace spvflow
