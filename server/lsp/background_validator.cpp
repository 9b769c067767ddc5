#include "server/lsp/background_validator.h"

#include <asio/post.hpp>

#include "server/host/validator.h"

namespace spvflow {

void BackgroundValidator::validate(const SlotPtr& slot) {
  documents_.on_strand(slot, [this, slot](OpenFile& file) { start(slot, file); });
}

void BackgroundValidator::start(const SlotPtr& slot, OpenFile& file) {
  if (!file.wants_validation()) return;
  asio::post(thread_, [this, slot, where = file.preferences().spirv_val_path, number = file.changes(),
                       warns = file.preferences().spirv_val_asked_for,
                       validations = prepare_validations(*file.linter())]() mutable {
    try {
      const Tools tools = find_tools(where);
      for (Validation& validation : validations)
        if (slot->newest_change == number && !stop_.stop_requested())
          run_validation(validation, tools, std::chrono::seconds(20), stop_.get_token());
    } catch (const std::exception& failure) {
      if (warns && !stop_.stop_requested()) outbox_.warn(failure.what());
    }
    documents_.on_strand(slot, [this, number, done = std::move(validations)](OpenFile& current) {
      if (current.changes() != number || !current.wants_validation()) return;
      Linter& linter = *current.linter();
      std::vector<OutsideFinding> findings = validation_findings(linter.document(), done);
      if (findings.empty() && linter.outside_findings().empty()) return;
      linter.set_outside_findings(std::move(findings));
      outbox_.publish(current.diagnostics());
    });
  });
}

}  // namespace spvflow
