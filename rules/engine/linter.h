#pragma once

#include "rules/engine/module_linter.h"
#include "rules/engine/outside_finding.h"
#include "rules/engine/registry.h"

namespace spvflow {

// Turns the findings of a document's modules into its diagnostics, and keeps them up through edits. A document has
// at most one linter, since it takes the document's record of changes.
class Linter {
 public:
  // No result depends on the order of the topics in `dispatch`.
  Linter(const Document& document, Settings settings, const Dispatch& dispatch = Dispatch::of_all_topics());
  Linter(const Linter&) = delete;
  Linter& operator=(const Linter&) = delete;

  // In text order. Both the list and its findings last until the document, the settings or the outside findings change.
  // If the work is cancelled the list is empty, and the next call goes on where this one stopped.
  const std::vector<Diagnostic>& diagnostics();

  // Those that spirv-as or spirv-val would refuse for a rule of ours, whether or not the finding is silenced.
  std::unordered_set<const Module*> modules_with_errors();

  void configure(Settings settings);
  // Findings of another tool, which configuration and `allow` comments apply to as well. They follow their instructions
  // through edits.
  void set_outside_findings(std::vector<OutsideFinding> findings);
  const std::vector<OutsideFinding>& outside_findings() const { return outside_findings_; }

  const Document& document() const { return document_; }
  const Settings& settings() const { return settings_; }
  FlowCache& flows() { return flows_; }
  const WorkDone& work_done() const { return work_; }

 private:
  void collect(ModuleLinter& module);
  void add(const Finding& finding);

  const Document& document_;
  Settings settings_;
  Checks checks_;
  FlowCache flows_;
  WorkDone work_;
  uint64_t generation_ = 0;
  std::optional<uint64_t> revision_;  // of the document, when `diagnostics_` was made
  std::list<ModuleLinter> modules_;
  std::list<Finding> uncached_findings_;
  std::vector<OutsideFinding> outside_findings_;
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace spvflow
