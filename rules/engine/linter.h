#pragma once

#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "analysis/flow/divergence/divergence.h"
#include "analysis/model/call_graph.h"
#include "analysis/model/document.h"
#include "rules/core/finding.h"
#include "rules/engine/outside_finding.h"
#include "rules/engine/registry.h"
#include "rules/engine/section_checker.h"

namespace spvflow {

class ModuleContext;

struct Settings {
  TargetOptions target;
  std::map<const Rule*, Severity> severities;
  bool honour_allow_comments = true;

  bool operator==(const Settings&) const = default;
  Severity severity_of(const Finding& finding) const {
    const auto configured = severities.find(finding.rule);
    return configured == severities.end() ? finding.severity : configured->second;
  }
};

// Checks a document, and after its edits checks again only the sections that they can have affected. A document has
// at most one linter, since it takes the document's record of changes.
class Linter {
 public:
  // No result depends on the order of `topics`.
  Linter(const Document& document, Settings settings, std::span<const Topic* const> topics = all_topics());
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
  uint64_t sections_checked() const { return sections_checked_; }
  uint64_t chunks_checked() const { return chunks_checked_; }
  uint64_t declarations_checked() const { return declarations_checked_; }
  uint64_t functions_traced() const;

 private:
  struct ModuleState {
    std::unordered_map<const Section*, Checked> sections;
    std::unordered_set<const Section*> stale;
    std::unique_ptr<SectionChecker> edited;  // of the section that was last checked after an edit of its own
    std::multiset<Summary> summaries_gone;   // since `calls` was made
    std::multiset<Summary> summaries_come;
    std::unordered_set<const Section*> noisy;  // those with findings or allow comments
    std::optional<CallGraph> calls;
    std::unordered_set<uint32_t> reconverging;
    std::unordered_set<const Section*> gathering;  // those with barriers or derivatives
    Divergence divergence;                         // kept up only while there are some

    std::optional<std::list<Finding>> of_declarations;  // none once they are stale
    bool reads_functions = false;  // those findings point into functions, or rest on ids being unique
    MinorVersion version = newest_version;
    bool version_is_stale = false;

    bool holds(const Finding& finding) const {
      return finding.holds_in(version) &&
             (!version_is_stale || finding.versions == every_version || finding.shows_stale_version);
    }

    bool applies(const Finding& finding, const Checked& checked) const {
      return holds(finding) &&
             (!finding.only_under_reconvergence || reconverging.contains(checked.summary.function.value));
    }
  };

  void update(Module& module, ModuleState& state);
  void start(const Module& module, ModuleState& state);
  static void note_changes(const Module& module, const ModuleChanges& changes, ModuleState& state);
  void follow(const Retouch& retouch, ModuleState& state);
  void check_stale(const Module& module, const Section* edited, ModuleState& state);
  void keep(const Section& section, Checked result, ModuleState& state);
  static void trace_calls(const Module& module, ModuleState& state);
  void check_declarations(const Module& module, ModuleState& state);
  void choose_version(const Module& module, ModuleState& state) const;
  static bool may_gather_apart(const ModuleState& state);
  void check_gatherings(const ModuleContext& context, ModuleState& state) const;
  void collect(const Module& module, ModuleState& state, std::vector<const Allow*>& allows);
  void add(const Finding& finding);

  const Document& document_;
  Settings settings_;
  std::span<const Topic* const> topics_;
  SectionChecks checks_;
  uint64_t generation_ = 0;
  std::optional<uint64_t> revision_;  // of the document, when `diagnostics_` was made
  std::vector<ModuleState> modules_;
  std::list<Finding> uncached_findings_;
  std::vector<OutsideFinding> outside_findings_;
  std::vector<Diagnostic> diagnostics_;
  uint64_t sections_checked_ = 0;
  uint64_t chunks_checked_ = 0;
  uint64_t declarations_checked_ = 0;
};

}  // namespace spvflow
