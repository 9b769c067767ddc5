// Turns the graph's violations, traced to their causes, into one error for each slip.

#include "analysis/flow/cycles.h"
#include "analysis/rewrite/variables.h"
#include "rules/core/flow_fixes.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/topic.h"
#include "rules/structure/case_order.h"
#include "rules/structure/construct_rules.h"
#include "rules/structure/statements.h"

namespace spvflow {
namespace {

const DiagnosticCode constructs_unchecked{rule::left_unchecked, "constructs"};

// Other errors may have been hidden by this one.
void offer_block_before_first(Fixer& fixer) {
  const Function& function = fixer.function();
  add_first_block(fixer.offer("Add a first block that branches to " + function.name(Graph::entry),
                              function.phis(Graph::entry).empty() ? Safety::Safe : Safety::Unsafe,
                              Verification::Compare));
}

// Shows the real edges that the repair rests on.
void add_evidence(Finding& finding, const Function& function, const Repair& repair) {
  const Flow& flow = function.flow();
  if (repair.kind != Repair::Kind::Redeclare || !repair.target) return;
  const Node& old = flow.node(repair.block);
  if (const auto sources = flow.predecessors(repair.target); repair.target != old.merge && !sources.empty())
    finding.note(function.edge_span({sources.back(), repair.target}),
                 fmt::format("the {} is left here, to {}", repair.continue_target ? "loop" : "construct",
                             function.name(repair.target)));
  if (const auto latches = latches_of(flow, repair.block);
      repair.continue_target != old.continue_target && !latches.empty())
    finding.note(function.edge_span({latches.back(), repair.block}), "the back edge is here");
}

// Shows the other end of a violation that no repair explains.
void add_counterpart(Finding& finding, const Function& function, const Violation& violation) {
  const Flow& flow = function.flow();
  const auto& [kind, header, block, other] = violation;
  if (kind == ViolationKind::SharedMerge) {
    finding.note(function.merge(other).merge_block(), "also declared here");
  } else if (kind == ViolationKind::BackEdgeToNonLoop || kind == ViolationKind::BranchToEntry) {
    finding.note(function.label_span(other),
                 kind == ViolationKind::BranchToEntry ? "the first block" : "the cycle starts here");
  } else if (kind == ViolationKind::CaseOrder || kind == ViolationKind::MergeNotDominated ||
             kind == ViolationKind::CaseNotDominated) {
    const BlockId entered = kind == ViolationKind::CaseOrder ? other : block;
    const auto sources = flow.predecessors(entered);
    for (const BlockId from : sources.first(std::min(sources.size(), Finding::most_notes)))
      if (from != header && flow.structural_dominators().dominates(header, from) == (kind == ViolationKind::CaseOrder))
        finding.note(function.edge_span({from, entered}),
                     kind == ViolationKind::CaseOrder ? "the fallthrough is here" : "this branch comes from outside");
  } else if (header && function.block(header).merge && kind >= ViolationKind::ContinueFromOutside) {
    finding.note(function.block(header).merge, "the construct is declared here");
  }
}

bool is_dead_cycle(const Flow& flow, const Violation& violation) {
  return violation.kind == ViolationKind::BackEdgeToNonLoop && !flow.reachable(violation.other);
}

// No merge instruction can mend such a cycle. Where a declared loop has one stray way in, that branch is the error.
bool report_if_irreducible(const Context& context, const Diagnosis& diagnosis) {
  const Flow& flow = context.flow;
  const auto cycle = std::ranges::find(diagnosis.violations, ViolationKind::BackEdgeToNonLoop, &Violation::kind);
  if (cycle == diagnosis.violations.end()) return false;
  const std::vector<Edge> entries = entries_of_cycle(flow, {cycle->block, cycle->other});
  const bool has_stray_branch = !diagnosis.repairs.empty() && diagnosis.repairs[0].kind == Repair::Kind::Retarget;
  const auto is_declared = [&](Edge entry) { return flow.node(entry.to).is_loop_header(); };
  if (entries.size() < 2 ||
      (has_stray_branch && (std::ranges::any_of(entries, is_declared) || !flow.reachable(diagnosis.repairs[0].target) ||
                            flow.node(diagnosis.repairs[0].target).is_loop_header())))
    return false;
  Edge closing{cycle->block, cycle->other};
  // Which edge a walk meets last is chance; the one that goes up the text is the one that an author would name.
  if (has_stray_branch)
    if (const Repair& stray = diagnosis.repairs[0]; flow.targets(stray.block)[stray.slot] <= stray.block)
      closing = {stray.block, flow.targets(stray.block)[stray.slot]};
  const Statement cause = state_irreducible(context.function, closing, entries);
  Finding& finding = context.report(cause.identity, cause.span, "{}", cause.message);
  for (const Edge entry : entries)
    finding.note(context.function.edge_span(entry), fmt::format("it is entered here, at {}", context.name(entry.to)));
  finding.blames(Cause::Kind::Structure);
  finding.fix([repairs = diagnosis.repairs](Fixer& fixer) {
    for (const Repair& repair : repairs) offer_repair(fixer, repair);
  });
  return true;
}

void report_diagnosis(const Context& context, Diagnosis diagnosis) {
  if (report_if_irreducible(context, diagnosis)) return;
  constexpr size_t most_symptoms = 4;
  const Function& function = context.function;

  const Violation& first = diagnosis.violations[0];
  // A cycle in dead code is better deleted than given new blocks.
  if (is_dead_cycle(context.flow, first))
    std::erase_if(diagnosis.repairs, [](const Repair& repair) { return repair.kind == Repair::Kind::FreshMerge; });
  const Statement cause = state_cause(function, diagnosis);
  Finding& finding = context.report(cause.identity, cause.span, "{}", cause.message);
  finding.blames(Cause::Kind::Structure);
  if (!diagnosis.repairs.empty()) add_evidence(finding, function, diagnosis.repairs[0]);
  const auto is_shown = [&](Span span) {
    const auto same = [&](Span other) { return other.chunk == span.chunk && other.begin == span.begin; };
    return same(cause.span) || std::ranges::any_of(finding.notes, same, &Note::span);
  };
  for (const Violation& violation :
       std::span(diagnosis.violations).first(std::min(diagnosis.violations.size(), most_symptoms)))
    if (const Statement symptom = state_violation(function, violation);
        !is_shown(symptom.span) && symptom.identity.rule != cause.identity.rule)
      finding.note(symptom.span, "as it stands, " + symptom.message);
  if (diagnosis.repairs.empty() || finding.notes.empty()) add_counterpart(finding, function, first);

  finding.fix([repairs = diagnosis.repairs, first](Fixer& fixer) {
    for (const Repair& repair : repairs) offer_repair(fixer, repair);
    if (is_dead_cycle(fixer.function().flow(), first)) offer_dead_code_removal(fixer, {first.other});
    if (first.kind == ViolationKind::CaseOrder) offer_case_order(fixer, first.header);
    if (first.kind == ViolationKind::BranchToEntry) offer_block_before_first(fixer);
  });
}

// The structure knows only the specification's limit.
void check_chosen_nesting_limit(const Context& context, uint32_t most) {
  const Flow& flow = context.flow;
  for (const BlockId block : flow.blocks()) {
    if (!flow.reachable(block) || !flow.around(block) || flow.construct(flow.around(block)).depth <= most) continue;
    context.report(rule::nesting_too_deep, context.function.label_span(block),
                   "{} is nested {} constructs deep; the limit is {} (--max-control-flow-nesting-depth)",
                   context.name(block), flow.construct(flow.around(block)).depth, most);
    return;
  }
}

void check_constructs(const Context& context) {
  if (context.structure.has_too_many_holes())
    context
        .report(constructs_unchecked, head_span(context.section.first()),
                "the constructs of {} are not checked: it has too many holes that may hide a header",
                context.function.name())
        .severity = Severity::Hint;
  const uint32_t most_nesting = context.target.options.max_control_flow_nesting_depth;
  for (const Diagnosis& diagnosis : context.structure.diagnoses())
    if (most_nesting == max_nesting || diagnosis.violations[0].kind != ViolationKind::TooDeep)
      report_diagnosis(context, diagnosis);
  if (most_nesting != max_nesting && context.facts.shader && context.function.is_readable())
    check_chosen_nesting_limit(context, most_nesting);
}

}  // namespace

extern const Topic constructs_topic{.rules = construct_rules(), .section = {{check_constructs}}};

}  // namespace spvflow
