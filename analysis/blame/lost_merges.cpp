#include "analysis/blame/lost_merges.h"

#include <algorithm>

#include "analysis/rewrite/structurize/structurizer.h"

namespace spvflow {
namespace {

// The structurizer keeps the merge instructions that are right, so those that it changes are the mistakes.
std::vector<Diagnosis> redeclare_together(const Flow& flow, std::span<const Violation> violations) {
  if (!flow.complete() || !flow.predecessors(Graph::entry).empty()) return {};
  const std::optional<Draft> draft = structurized(flow, {});
  if (!draft || draft->size() > flow.size()) return {};
  std::map<BlockId, Diagnosis> by_header;
  for (const auto& [block, state] : draft->states()) {
    const Node& old = flow.node(block);
    if (state.node.exit != old.exit || !state.case_order.empty()) return {};
    if (state.node.merge != old.merge || state.node.continue_target != old.continue_target)
      by_header[block].repairs = {{Repair::Kind::Redeclare, block, state.node.merge, state.node.continue_target}};
  }
  for (const Violation& violation : violations)
    for (const BlockId block : {violation.header, violation.block, violation.other})
      if (const auto own = by_header.find(block); own != by_header.end()) {
        own->second.violations.push_back(violation);
        break;
      }
  std::vector<Diagnosis> diagnoses;
  for (auto& [header, diagnosis] : by_header) {
    // A mistake is reported even if the others hide its violation.
    if (diagnosis.violations.empty()) diagnosis.violations.push_back(violations[0]);
    diagnoses.push_back(std::move(diagnosis));
  }
  return diagnoses;
}

}  // namespace

std::vector<Diagnosis>& JointRepair::diagnoses() {
  return diagnoses_ ? *diagnoses_ : diagnoses_.emplace(redeclare_together(flow_, violations_));
}

bool JointRepair::only_adds_merges() {
  const auto is_a_lack = [](const Violation& violation) {
    return violation.kind == ViolationKind::MissingSelectionMerge ||
           violation.kind == ViolationKind::SwitchWithoutMerge || violation.kind == ViolationKind::BackEdgeToNonLoop;
  };
  if (violations_.size() < 2 || !std::ranges::all_of(violations_, is_a_lack)) return false;
  const auto only_adds = [&](const Diagnosis& diagnosis) {
    return !flow_.node(diagnosis.repairs[0].block).is_header();
  };
  // A single lost instruction is left to the ordinary search, however many violations it causes.
  return diagnoses().size() > 1 && std::ranges::all_of(diagnoses(), only_adds);
}

}  // namespace spvflow
