#pragma once

#include <map>

#include "analysis/flow/divergence/divergence.h"
#include "analysis/flow/function.h"
#include "analysis/model/document.h"

namespace spvflow {

namespace lockstep {
class Workgroups;
}

// The flow, the divergence and the runs of a document, which rules and hovers share. Each is worked out when it is
// first asked for.
class FlowCache {
 public:
  explicit FlowCache(const Document& of) : document(of) {}

  const Document& document;

  // Lasts until the next call, or the next edit. Only the last function asked for is kept.
  const Function& function(const Section& section);
  // Up to date until the next edit.
  Divergence& divergence(const Module& module);
  lockstep::Workgroups& workgroups(const Module& module);

  // Lets queries use the linter's analysis of the function that is being edited, until the next edit. Null ends that.
  void lend(const Function* function) { lent_ = {function, document.revision()}; }
  uint64_t functions_traced() const;

 private:
  struct OfModule {
    Divergence divergence;
    std::optional<uint64_t> divergence_revision;
    std::shared_ptr<lockstep::Workgroups> workgroups;
    std::optional<uint64_t> workgroups_revision;
  };

  // Each gives one that is up to date, or null.
  const Function* lent() const { return lent_.second == document.revision() ? lent_.first : nullptr; }
  const Function* function_at_hand() const;
  OfModule& kept_of(const Module& module);

  std::pair<const Function*, uint64_t> lent_;  // with the document's revision
  std::optional<Function> function_;
  uint64_t serial_ = 0;  // of its section
  uint64_t revision_ = 0;
  std::map<const Module*, OfModule> modules_;
  uint64_t generation_ = 0;
};

}  // namespace spvflow
