#include "analysis/blame/structure.h"

#include <algorithm>

#include "analysis/base/sorting.h"
#include "analysis/blame/hidden_headers.h"
#include "analysis/flow/strays.h"

namespace spvflow {
namespace {

std::vector<Edge> phi_edges(const Function& function) {
  std::vector<Edge> edges;
  BlockId last;
  for (const auto& [phi, block] : function.phis()) {
    if (std::exchange(last, block) == block) continue;
    for (const Phi::Incoming pair : phi.incoming())
      if (const BlockId parent = function.labelled(pair.parent.id())) edges.push_back({parent, block});
  }
  sort_each_once(edges);
  return edges;
}

FlowRules flow_rules_of(const Function& function) {
  return function.model().facts().shader ? FlowRules::Structured : FlowRules::Unstructured;
}

}  // namespace

Structure::Structure(const Function& function) : flow_(function.flow()), holes_(function) {
  if (function.size() == 0 || function.is_opaque() || !function.section().is_function()) return;
  const FlowRules rules = flow_rules_of(function);
  const std::vector<Violation> violations = find_violations(flow_, rules);
  holds_ = violations.empty() && !code_before_first_label(function) && !holes_.any();
  if (violations.empty()) return;
  const HolesExplain explained = holes_.any() ? holes_may_explain(function, holes_, violations) : HolesExplain::No;
  has_too_many_holes_ = explained == HolesExplain::TooManyToTry;
  if (explained != HolesExplain::No) return;

  diagnoses_ = diagnose(flow_, rules, violations, phi_edges(function));
  Draft mended(flow_);
  for (const Diagnosis& diagnosis : diagnoses_) {
    if (diagnosis.repairs.empty()) continue;
    const Repair& repair = diagnosis.repairs[0];
    if (repair.kind == Repair::Kind::Retarget || repair.kind == Repair::Kind::CloseLoop)
      blamed_branches_.insert(repair.block);
    if (repair.kind == Repair::Kind::Retarget) apply(repair, mended);
  }
  if (!mended.states().empty()) mended_.emplace(mended.graph());
}

bool Structure::holds_again(const Function& function) const {
  return holds_ && find_violations(function.flow(), flow_rules_of(function)).empty();
}

}  // namespace spvflow
