#pragma once

#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "analysis/flow/flow_cache.h"
#include "analysis/model/call_graph.h"
#include "rules/engine/section_checker.h"

namespace spvflow {

// How much has been checked, so that tests can see that an edit costs little.
struct WorkDone {
  uint64_t sections = 0;
  uint64_t chunks = 0;
  uint64_t declarations = 0;
};

// Keeps the findings of one module, and after an edit checks again only the sections that it can have affected.
class ModuleLinter {
 public:
  ModuleLinter(Module& module, const Checks& checks, FlowCache& flows, WorkDone& work)
      : module_(module), checks_(checks), flows_(flows), work_(work) {}

  // If it is cancelled, the next call goes on where this one stopped, and none of the others may be called before.
  void update();
  // With their echoes, and whatever the user has silenced. They last until the next call.
  std::vector<const Finding*> findings();
  bool has_errors();
  const Module& module() const { return module_; }
  void add_allows(std::vector<const Allow*>& allows) const;

 private:
  struct State {
    std::unordered_map<const Section*, Checked> sections;
    std::unordered_set<const Section*> stale;
    std::unordered_set<const Section*> noisy;       // those with findings or allow comments
    std::unordered_set<const Section*> convergent;  // those with barriers or derivatives
    std::unordered_set<const Section*> raw;         // those with raw words
    std::unique_ptr<SectionChecker> edited;         // of the section that was last checked after an edit of its own

    std::optional<CallGraph> calls;
    std::multiset<Summary> summaries_gone;  // since `calls` was made
    std::multiset<Summary> summaries_come;
    std::map<std::vector<Id>, std::unordered_set<uint32_t>> reached;  // from each Finding::reached_from

    std::optional<std::list<Finding>> of_declarations;  // none once they are stale
    bool reads_functions = false;  // those findings point into functions, or rest on ids being unique
    MinorVersion version = newest_version;
    bool version_is_stale = false;
  };

  void check_sections();
  void start();
  void start_on(const Workers& workers);
  Checked check_alone(const Section& section, const Workers* workers) const;
  void keep_unless_cancelled(const Section& section, Checked&& result);
  void note_changes(const ModuleChanges& changes);
  void follow(const LocalEdit& local_edit);
  void check_stale(const Section* edited);
  void keep(const Section& section, Checked&& result);
  void trace_calls();
  void check_declarations();
  void choose_version();
  // Whether the shapes of the functions let some invocations miss a barrier or a derivative.
  bool may_diverge() const;

  bool has_raw_words() const;
  bool holds(const Finding& finding) const;
  bool applies(const Finding& finding, const Checked& checked);
  std::vector<const Section*> noisy_sections() const;
  std::vector<const Finding*> kept_findings();

  Module& module_;
  const Checks& checks_;
  FlowCache& flows_;
  WorkDone& work_;
  State state_;
  std::list<Finding> of_module_;  // made anew after each edit
};

}  // namespace spvflow
