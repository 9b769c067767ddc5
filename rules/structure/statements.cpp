#include "rules/structure/statements.h"

#include <fmt/format.h>

#include "analysis/flow/wording.h"
#include "rules/structure/construct_rules.h"

namespace spvflow {
namespace {

const DiagnosticCode cycle_without_loop_merge{rule::back_edge_to_non_loop, "no-loop-merge"};
const DiagnosticCode back_edge_past_header{rule::back_edge_to_non_loop, "past-header"};
const DiagnosticCode case_entered_from_outside{rule::bad_construct_entry, "case"};
const DiagnosticCode continue_from_outside{rule::bad_construct_entry, "continue-target"};
const DiagnosticCode entry_past_header{rule::bad_construct_entry, "past-header"};
const DiagnosticCode branch_into_construct{rule::bad_construct_entry, "wrong-target"};
const DiagnosticCode branch_out_of_construct{rule::bad_construct_exit, "wrong-target"};
const DiagnosticCode exit_past_loop_end{rule::bad_construct_exit, "past-loop-end"};
const DiagnosticCode exit_from_back_edge_block{rule::bad_construct_exit, "from-back-edge-block"};
const DiagnosticCode exit_to_outer_loop{rule::bad_construct_exit, "outer-loop"};
const DiagnosticCode exit_to_elsewhere{rule::bad_construct_exit, "no-way-out"};
const DiagnosticCode continue_target_bypassed{rule::bad_continue_target, "bypassed"};
const DiagnosticCode continue_avoids_back_edge{rule::bad_continue_target, "avoids-back-edge"};
const DiagnosticCode continue_holds_header{rule::bad_continue_target, "holds-header"};
const DiagnosticCode continue_of_dead_loop{rule::bad_continue_target, "dead-loop"};
const DiagnosticCode wrong_continue_target{rule::bad_continue_target, "wrong-block"};
const DiagnosticCode falls_into_several{rule::bad_fallthrough, "into-several"};
const DiagnosticCode several_fall_into{rule::bad_fallthrough, "from-several"};
const DiagnosticCode fallthrough_retargeted{rule::bad_fallthrough, "wrong-target"};
const DiagnosticCode loop_merges_at_header{rule::bad_loop_merge, "own-header"};
const DiagnosticCode loop_merge_bypassed{rule::bad_loop_merge, "not-dominated"};
const DiagnosticCode wrong_loop_merge{rule::bad_loop_merge, "wrong-block"};
const DiagnosticCode merge_is_continue_target{rule::bad_loop_merge, "same-as-continue-target"};
const DiagnosticCode swapped_loop_operands{rule::bad_loop_merge, "swapped"};
const DiagnosticCode selection_merges_at_header{rule::bad_selection_merge, "own-header"};
const DiagnosticCode selection_merge_bypassed{rule::bad_selection_merge, "not-dominated"};
const DiagnosticCode wrong_selection_merge{rule::bad_selection_merge, "wrong-block"};
const DiagnosticCode merge_past_continue_construct{rule::bad_selection_merge, "outside-continue-construct"};
const DiagnosticCode nothing_branches_back{rule::missing_back_edge, "none"};
const DiagnosticCode continue_construct_ends{rule::missing_back_edge, "dead-end"};
const DiagnosticCode header_of_no_loop{rule::missing_back_edge, "no-loop"};
const DiagnosticCode back_edge_retargeted{rule::missing_back_edge, "wrong-target"};
const DiagnosticCode switch_without_merge{rule::missing_selection_merge, "switch"};
const DiagnosticCode branch_without_merge{rule::missing_selection_merge, "two-way-branch"};
const DiagnosticCode selection_to_declare{rule::missing_selection_merge, "where-paths-meet"};
const DiagnosticCode merge_already_taken{rule::shared_merge_block, "already-taken"};
const DiagnosticCode wrong_shared_merge{rule::shared_merge_block, "wrong-block"};

const DiagnosticCode& wrong_merge_code(const Node& header) {
  return header.is_loop_header() ? wrong_loop_merge : wrong_selection_merge;
}

class Wording {
 public:
  explicit Wording(const Function& function) : function_(function), flow_(function.flow()) {}

  Statement state(const Violation& violation) const {
    const auto& [kind, header, block, other] = violation;
    const auto edge = [&] { return function_.edge_span({violation.block, violation.other}); };
    switch (kind) {
      case ViolationKind::BranchToEntry:
        return {rule::branch_to_first_block, edge(),
                fmt::format("nothing may branch to {}, the first block of the function", name(other))};
      case ViolationKind::SharedMerge:
        return {merge_already_taken, declared_merge(header),
                fmt::format("{} is already the merge block of {}", name(block), whole(other))};
      case ViolationKind::MergeIsHeader:
        return {flow_.node(header).is_loop_header() ? loop_merges_at_header : selection_merges_at_header,
                declared_merge(header), fmt::format("{} cannot be its own merge block", name(header))};
      case ViolationKind::MergeIsContinue:
        return {merge_is_continue_target, declared_merge(header),
                fmt::format("the merge block and the continue target of {} must differ", whole(header))};
      case ViolationKind::BackEdgeToNonLoop:
        return {cycle_without_loop_merge, edge(),
                fmt::format("this branch closes a cycle at {}, which has no OpLoopMerge", name(other))};
      case ViolationKind::NoBackEdge:
        return {nothing_branches_back, opcode_span(function_.block(header).merge),
                fmt::format("nothing branches back to {}, and a loop needs exactly one back edge", whole(header))};
      case ViolationKind::SeveralBackEdges:
        return {rule::multiple_back_edges, function_.edge_span({block, header}),
                fmt::format("{} has {} back edges, and may have only one", whole(header),
                            flow_.back_edges_to(header).size())};
      case ViolationKind::SwitchWithoutMerge:
        return {switch_without_merge, opcode_span(function_.block(block).terminator),
                "an OpSwitch needs an OpSelectionMerge before it"};
      case ViolationKind::MergeNotDominated:
        return {flow_.node(header).is_loop_header() ? loop_merge_bypassed : selection_merge_bypassed,
                declared_merge(header),
                fmt::format("{}, the merge block of {}, can be reached without passing {}", name(block), whole(header),
                            name(header))};
      case ViolationKind::ContinueNotDominant:
        return {continue_target_bypassed, declared_continue(header),
                fmt::format("the back edge in {} can be reached without passing the continue target {}", name(block),
                            name(other))};
      case ViolationKind::ContinueEscapes:
        return {continue_avoids_back_edge, declared_continue(header),
                fmt::format("a path from the continue target {} avoids the back edge in {}", name(other), name(block))};
      case ViolationKind::ContinueHoldsHeader:
        return {
            continue_holds_header, declared_continue(header),
            fmt::format("the continue construct at {} holds {} itself, and is entered or left as no construct may be",
                        name(other), whole(header))};
      case ViolationKind::ContinueLacksMerge:
        return {merge_past_continue_construct, declared_merge(block),
                fmt::format("{} is in the continue construct of {}, but its merge block {} is not", name(block),
                            whole(header), name(other))};
      case ViolationKind::DeadLoopOwnsLive:
        return {continue_of_dead_loop, declared_continue(header),
                fmt::format("{} is unreachable, so the reachable {} cannot be its continue target", whole(header),
                            name(block))};
      case ViolationKind::CaseNotDominated:
        return {case_entered_from_outside, function_.edge_span({header, block}),
                fmt::format("{} is a case of {}, but can be reached without passing it", name(block), whole(header))};
      case ViolationKind::ContinueFromOutside:
        return {continue_from_outside, edge(),
                fmt::format("{} is the continue target of {}, and this branch is not in that loop", name(other),
                            whole(header))};
      case ViolationKind::BadExit: return state_exit(header, {block, other});
      case ViolationKind::BadEntry:
        return {entry_past_header, edge(),
                fmt::format("this branch enters {} at {}, not at its header", whole(header), name(other))};
      case ViolationKind::FallsIntoSeveral:
        return {falls_into_several, edge(),
                fmt::format("this case falls into {} and into another case; it may fall into only one", name(other))};
      case ViolationKind::SeveralFallInto:
        return {several_fall_into, edge(),
                fmt::format("only one case may fall into {}, and another does", name(other))};
      case ViolationKind::CaseOrder:
        return {
            rule::case_out_of_order, function_.edge_span({header, block}),
            fmt::format("case {} falls into {}, so it must be listed directly before it", name(block), name(other))};
      case ViolationKind::MissingSelectionMerge:
        return {branch_without_merge, opcode_span(function_.block(block).terminator),
                "this branch parts two ways, and neither is a break or continue, so it needs an OpSelectionMerge"};
      default:
        return {rule::nesting_too_deep, function_.label_span(block),
                fmt::format("{} is nested more than {} constructs deep", name(block), max_nesting)};
    }
  }

  Statement blame(const Diagnosis& diagnosis) const {
    const Repair& repair = diagnosis.repairs[0];
    const Node& node = flow_.node(repair.block);
    const Inst terminator = function_.block(repair.block).terminator;
    switch (repair.kind) {
      case Repair::Kind::Retarget: return blame_branch(diagnosis);
      case Repair::Kind::CloseLoop:
        return {continue_construct_ends, Span(terminator),
                fmt::format("{} has no back edge; {}", whole(repair.target),
                            flow_.reachable(repair.block) ? "its continue construct ends here instead"
                                                          : "this block must branch back to it, though it never runs")};
      case Repair::Kind::FreshContinue: return state(diagnosis.violations[0]);
      default: break;
    }
    const std::string right = repair.kind == Repair::Kind::Redeclare ? name(repair.target) : "";
    if (repair.continue_target && !node.is_loop_header()) {
      const Span span = node.is_header() ? opcode_span(function_.block(repair.block).merge) : opcode_span(terminator);
      return {rule::missing_loop_merge, span,
              fmt::format("{} starts a loop, so it needs an OpLoopMerge before this branch{}", name(repair.block),
                          right.empty() ? ""
                                        : fmt::format(": the loop ends at {} and continues at {}", right,
                                                      name(repair.continue_target)))};
    }
    if (!node.is_header())
      return {selection_to_declare, opcode_span(terminator),
              fmt::format("this {} needs an OpSelectionMerge to say where its paths meet{}",
                          node.exit == Exit::Switch ? "switch" : "two-way branch",
                          right.empty() ? ", and a block of its own for that" : ": at " + right)};
    if (node.is_loop_header() && !repair.continue_target)
      return {header_of_no_loop, opcode_span(function_.block(repair.block).merge),
              fmt::format("nothing branches back to {}, so it is no loop", name(repair.block))};
    if (repair.continue_target != node.continue_target) return blame_continue_target(repair);
    const bool shared = std::ranges::count(diagnosis.violations, ViolationKind::SharedMerge, &Violation::kind) > 0;
    std::string remedy = right.empty() ? "it needs a merge block of its own"
                                       : fmt::format("the {} ends at {}", header_kind(node), right);
    if (repair.kind == Repair::Kind::Redeclare && !repair.target) remedy = "this branch needs no merge instruction";
    return {shared ? wrong_shared_merge : wrong_merge_code(node), declared_merge(repair.block),
            fmt::format("{} cannot be the merge block of {}: {}; {}", name(node.merge), whole(repair.block),
                        why_not_merge(repair), remedy)};
  }

 private:
  std::string name(BlockId block) const { return block ? function_.name(block) : ""; }
  std::string whole(BlockId header) const { return describe_header(function_, header); }
  Span declared_merge(BlockId header) const { return Span(function_.merge(header).merge_block()); }
  Span declared_continue(BlockId header) const { return Span(function_.merge(header).continue_target()); }

  std::string ways_out(BlockId block) const {
    const Construct& inside = flow_.construct(flow_.innermost(block));
    std::vector<std::string> ways;
    const auto add = [&](BlockId way, std::string_view kind) {
      ways.push_back(fmt::format("{} ({})", name(way), kind));
    };
    if (inside.kind == ConstructKind::Selection) add(flow_.node(inside.header).merge, "its merge block");
    if (inside.breaks) add(flow_.node(flow_.construct(inside.breaks).header).merge, "break");
    if (inside.loop) {
      const Construct& loop = flow_.construct(inside.loop);
      add(flow_.node(loop.header).merge, inside.breaks ? "break out of the loop" : "break");
      if (loop.kind == ConstructKind::Loop) add(flow_.node(loop.header).continue_target, "continue");
    }
    if (inside.kind == ConstructKind::Continue) add(inside.header, "back edge");
    if (inside.kind == ConstructKind::Case) ways.emplace_back("another case");
    return fmt::format("{}", fmt::join(ways, " or "));
  }

  Statement state_exit(BlockId header, Edge edge) const {
    const Span span = function_.edge_span(edge);
    const ConstructId inner = flow_.innermost(edge.from);
    if (const Node& loop = flow_.node(header); loop.is_loop_header() && edge.to != header &&
                                               flow_.is_back_edge({edge.from, header}) &&
                                               flow_.structural_dominators().dominates(loop.merge, edge.from))
      return {exit_past_loop_end, span,
              fmt::format("{} is past the end of {} but branches back to it, so it cannot also branch to {}",
                          name(edge.from), whole(header), name(edge.to))};
    if (flow_.node(header).is_loop_header() && edge.to != header && flow_.branches(edge.from, header) &&
        (!inner || flow_.construct(inner).kind == ConstructKind::Continue))
      return {exit_from_back_edge_block, span,
              fmt::format("the back-edge block of {} may go on only to its merge block {}, not to {}", whole(header),
                          name(flow_.node(header).merge), name(edge.to))};
    if (flow_.node(edge.from).exit == Exit::Switch && flow_.construct(inner).header == edge.from)
      return {
          case_entered_from_outside, span,
          fmt::format("{} is a case of {}, but can be reached without passing it", name(edge.to), whole(edge.from))};

    const ConstructId loop = flow_.construct(inner).loop;
    const BlockId meant = flow_.merge_owner(edge.to) ? flow_.merge_owner(edge.to) : flow_.continue_owner(edge.to);
    if (loop && meant && flow_.node(meant).is_loop_header() && meant != flow_.construct(loop).header &&
        flow_.structurally_reachable(meant) && flow_.contains(flow_.innermost(meant), edge.from))
      return {
          exit_to_outer_loop, span,
          fmt::format("this branch to {} is meant for {}, but a break or continue applies only to the innermost, {}",
                      name(edge.to), whole(meant), whole(flow_.construct(loop).header))};
    return {exit_to_elsewhere, span,
            fmt::format("this branch to {} leaves {}, which may be left only to {}", name(edge.to),
                        describe_construct(function_, inner), ways_out(edge.from))};
  }

  std::string why_not_merge(const Repair& repair) const {
    const Node& node = flow_.node(repair.block);
    const BlockId wrong = node.merge;
    if (wrong == repair.block) return "it is the header itself";
    if (wrong == node.continue_target) return "it is the continue target";
    for (const BlockId other : flow_.structural_predecessors(wrong)) {
      if (other != repair.block && flow_.node(other).merge == wrong) return "it is the merge block of " + whole(other);
      if (other != repair.block && flow_.node(other).continue_target == wrong)
        return "it is the continue target of " + whole(other);
    }
    if (!flow_.reachable(wrong)) return "nothing leads there";
    if (!flow_.dominators().dominates(repair.block, wrong))
      return "it can be reached without passing " + name(repair.block);
    if (repair.target && flow_.dominators().dominates(repair.target, wrong)) return "it comes later";
    return fmt::format("it is inside the {}", header_kind(node));
  }

  Statement blame_continue_target(const Repair& repair) const {
    const Node& node = flow_.node(repair.block);
    if (repair.target != node.merge)
      return {
          swapped_loop_operands, declared_merge(repair.block).through(declared_continue(repair.block)),
          fmt::format("the operands are swapped: {} ends at {} and continues at {}, and the merge block comes first",
                      whole(repair.block), name(repair.target), name(repair.continue_target))};
    return {
        wrong_continue_target, declared_continue(repair.block),
        fmt::format(
            "{} cannot be the continue target of {}: every repeat must pass that block and go on to the back edge, as it does at {}",
            name(node.continue_target), whole(repair.block), name(repair.continue_target))};
  }

  Statement blame_branch(const Diagnosis& diagnosis) const {
    const Repair& repair = diagnosis.repairs[0];
    const Span span = Span(function_.terminator(repair.block).target(repair.slot));
    const BlockId wrong = flow_.targets(repair.block)[repair.slot];

    const Violation& first = diagnosis.violations[0];
    const bool skips_header = flow_.node(repair.target).is_loop_header() && repair.target < wrong;
    if (skips_header && wrong <= repair.block)
      return {back_edge_past_header, span,
              fmt::format("this branch goes back to {}, which is not the loop's header", name(wrong))};
    for (const Violation& violation : diagnosis.violations)
      if (const Statement shown = state(violation); shown.span.chunk == span.chunk && shown.span.begin == span.begin)
        return {shown.identity, span, shown.message};
    if (first.kind == ViolationKind::NoBackEdge)
      return {back_edge_retargeted, span,
              fmt::format("this branch to {} leaves {} without a back edge", name(wrong), whole(first.header))};
    if (first.kind == ViolationKind::FallsIntoSeveral || first.kind == ViolationKind::SeveralFallInto)
      return {
          fallthrough_retargeted, span,
          fmt::format("fallthrough must form simple chains, and this branch to {} forks or joins one", name(wrong))};
    const BlockId entered = skips_header ? repair.target : first.header;
    if (entered && !flow_.dominators().dominates(entered, repair.block))
      return {branch_into_construct, span,
              fmt::format("this branch to {} enters {} without passing its header", name(wrong), whole(entered))};
    return {branch_out_of_construct, span,
            fmt::format("this branch to {} is no break, continue or way to a merge block", name(wrong))};
  }

  const Function& function_;
  const Flow& flow_;
};

}  // namespace

Statement state_violation(const Function& function, const Violation& violation) {
  return Wording(function).state(violation);
}

Statement state_cause(const Function& function, const Diagnosis& diagnosis) {
  return diagnosis.repairs.empty() ? state_violation(function, diagnosis.violations[0])
                                   : Wording(function).blame(diagnosis);
}

Statement state_irreducible(const Function& function, Edge closing, std::span<const Edge> entries) {
  std::vector<BlockId> blocks;
  for (const Edge entry : entries) blocks.push_back(entry.to);
  return {
      rule::irreducible_cycle, function.edge_span(closing),
      fmt::format("this branch closes an irreducible cycle: it can be entered at {}, so it has no header to be a loop",
                  function.names(blocks, " or ", 4))};
}

}  // namespace spvflow
