#include "rules/structure/statements.h"

#include <fmt/format.h>

#include "analysis/flow/wording.h"
#include "rules/structure/construct_rules.h"

namespace spvflow {
namespace {

const Rule* merge_rule(const Node& header) {
  return header.is_loop_header() ? &rule::bad_loop_merge : &rule::bad_selection_merge;
}

class Wording {
 public:
  explicit Wording(const Function& function) : function_(function), flow_(function.flow()) {}

  Statement state(const Violation& violation) const {
    const auto& [kind, header, block, other] = violation;
    const auto edge = [&] { return function_.edge_span({violation.block, violation.other}); };
    switch (kind) {
      case ViolationKind::BranchToEntry:
        return {&rule::branch_to_first_block, edge(),
                fmt::format("nothing may branch to {}, the first block of the function", name(other))};
      case ViolationKind::SharedMerge:
        return {&rule::shared_merge_block, declared_merge(header),
                fmt::format("{} is already the merge block of {}", name(block), whole(other))};
      case ViolationKind::MergeIsHeader:
        return {merge_rule(flow_.node(header)), declared_merge(header),
                fmt::format("{} cannot be its own merge block", name(header))};
      case ViolationKind::MergeIsContinue:
        return {&rule::bad_loop_merge, declared_merge(header),
                fmt::format("the merge block and the continue target of {} must differ", whole(header))};
      case ViolationKind::BackEdgeToNonLoop:
        return {&rule::back_edge_to_non_loop, edge(),
                fmt::format("this branch closes a cycle at {}, which has no OpLoopMerge", name(other))};
      case ViolationKind::NoBackEdge:
        return {&rule::missing_back_edge, opcode_span(function_.block(header).merge),
                fmt::format("nothing branches back to {}, and a loop needs exactly one back edge", whole(header))};
      case ViolationKind::SeveralBackEdges:
        return {&rule::multiple_back_edges, function_.edge_span({block, header}),
                fmt::format("{} has {} back edges, and may have only one", whole(header),
                            flow_.back_edges_to(header).size())};
      case ViolationKind::SwitchWithoutMerge:
        return {&rule::missing_selection_merge, opcode_span(function_.block(block).terminator),
                "an OpSwitch needs an OpSelectionMerge before it"};
      case ViolationKind::MergeNotDominated:
        return {merge_rule(flow_.node(header)), declared_merge(header),
                fmt::format("{}, the merge block of {}, can be reached without passing {}", name(block), whole(header),
                            name(header))};
      case ViolationKind::ContinueNotDominant:
        return {&rule::bad_continue_target, declared_continue(header),
                fmt::format("the back edge in {} can be reached without passing the continue target {}", name(block),
                            name(other))};
      case ViolationKind::ContinueEscapes:
        return {&rule::bad_continue_target, declared_continue(header),
                fmt::format("a path from the continue target {} avoids the back edge in {}", name(other), name(block))};
      case ViolationKind::ContinueHoldsHeader:
        return {
            &rule::bad_continue_target, declared_continue(header),
            fmt::format("the continue construct at {} holds {} itself, and is entered or left as no construct may be",
                        name(other), whole(header))};
      case ViolationKind::ContinueLacksMerge:
        return {&rule::bad_selection_merge, declared_merge(block),
                fmt::format("{} is in the continue construct of {}, but its merge block {} is not", name(block),
                            whole(header), name(other))};
      case ViolationKind::DeadLoopOwnsLive:
        return {&rule::bad_continue_target, declared_continue(header),
                fmt::format("{} is unreachable, so the reachable {} cannot be its continue target", whole(header),
                            name(block))};
      case ViolationKind::CaseNotDominated:
        return {&rule::bad_construct_entry, function_.edge_span({header, block}),
                fmt::format("{} is a case of {}, but can be reached without passing it", name(block), whole(header))};
      case ViolationKind::ContinueFromOutside:
        return {&rule::bad_construct_entry, edge(),
                fmt::format("{} is the continue target of {}, and this branch is not in that loop", name(other),
                            whole(header))};
      case ViolationKind::BadExit: return {&rule::bad_construct_exit, edge(), describe_exit(header, {block, other})};
      case ViolationKind::BadEntry:
        return {&rule::bad_construct_entry, edge(),
                fmt::format("this branch enters {} at {}, not at its header", whole(header), name(other))};
      case ViolationKind::FallsIntoSeveral:
        return {&rule::bad_fallthrough, edge(),
                fmt::format("this case falls into {} and into another case; it may fall into only one", name(other))};
      case ViolationKind::SeveralFallInto:
        return {&rule::bad_fallthrough, edge(),
                fmt::format("only one case may fall into {}, and another does", name(other))};
      case ViolationKind::CaseOrder:
        return {
            &rule::case_out_of_order, function_.edge_span({header, block}),
            fmt::format("case {} falls into {}, so it must be listed directly before it", name(block), name(other))};
      case ViolationKind::MissingSelectionMerge:
        return {&rule::missing_selection_merge, opcode_span(function_.block(block).terminator),
                "this branch parts two ways, and neither is a break or continue, so it needs an OpSelectionMerge"};
      default:
        return {&rule::nesting_too_deep, function_.label_span(block),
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
        return {&rule::missing_back_edge, Span(terminator),
                fmt::format("{} has no back edge; {}", whole(repair.target),
                            flow_.reachable(repair.block) ? "its continue construct ends here instead"
                                                          : "this block must branch back to it, though it never runs")};
      case Repair::Kind::FreshContinue: return state(diagnosis.violations[0]);
      default: break;
    }
    const std::string right = repair.kind == Repair::Kind::Redeclare ? name(repair.target) : "";
    if (repair.continue_target && !node.is_loop_header()) {
      const Span span = node.is_header() ? opcode_span(function_.block(repair.block).merge) : opcode_span(terminator);
      return {&rule::missing_loop_merge, span,
              fmt::format("{} starts a loop, so it needs an OpLoopMerge before this branch{}", name(repair.block),
                          right.empty() ? ""
                                        : fmt::format(": the loop ends at {} and continues at {}", right,
                                                      name(repair.continue_target)))};
    }
    if (!node.is_header())
      return {&rule::missing_selection_merge, opcode_span(terminator),
              fmt::format("this {} needs an OpSelectionMerge to say where its paths meet{}",
                          node.exit == Exit::Switch ? "switch" : "two-way branch",
                          right.empty() ? ", and a block of its own for that" : ": at " + right)};
    if (node.is_loop_header() && !repair.continue_target)
      return {&rule::missing_back_edge, opcode_span(function_.block(repair.block).merge),
              fmt::format("nothing branches back to {}, so it is no loop", name(repair.block))};
    if (repair.continue_target != node.continue_target) return blame_continue_target(repair);
    const bool shared = std::ranges::count(diagnosis.violations, ViolationKind::SharedMerge, &Violation::kind) > 0;
    std::string remedy = right.empty() ? "it needs a merge block of its own"
                                       : fmt::format("the {} ends at {}", header_kind(node), right);
    if (repair.kind == Repair::Kind::Redeclare && !repair.target) remedy = "this branch needs no merge instruction";
    return {shared ? &rule::shared_merge_block : merge_rule(node), declared_merge(repair.block),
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

  std::string describe_exit(BlockId header, Edge edge) const {
    const ConstructId inner = flow_.innermost(edge.from);
    if (const Node& loop = flow_.node(header); loop.is_loop_header() && edge.to != header &&
                                               flow_.is_back_edge({edge.from, header}) &&
                                               flow_.structural_dominators().dominates(loop.merge, edge.from))
      return fmt::format("{} is past the end of {} but branches back to it, so it cannot also branch to {}",
                         name(edge.from), whole(header), name(edge.to));
    if (flow_.node(header).is_loop_header() && edge.to != header && flow_.branches(edge.from, header) &&
        (!inner || flow_.construct(inner).kind == ConstructKind::Continue))
      return fmt::format("the back-edge block of {} may go on only to its merge block {}, not to {}", whole(header),
                         name(flow_.node(header).merge), name(edge.to));
    if (flow_.node(edge.from).exit == Exit::Switch && flow_.construct(inner).header == edge.from)
      return fmt::format("{} is a case of {}, but can be reached without passing it", name(edge.to), whole(edge.from));

    const ConstructId loop = flow_.construct(inner).loop;
    const BlockId meant = flow_.merge_owner(edge.to) ? flow_.merge_owner(edge.to) : flow_.continue_owner(edge.to);
    if (loop && meant && flow_.node(meant).is_loop_header() && meant != flow_.construct(loop).header &&
        flow_.structurally_reachable(meant) && flow_.contains(flow_.innermost(meant), edge.from))
      return fmt::format("this branch to {} is meant for {}, but a break or continue applies only to the innermost, {}",
                         name(edge.to), whole(meant), whole(flow_.construct(loop).header));
    return fmt::format("this branch to {} leaves {}, which may be left only to {}", name(edge.to),
                       describe_construct(function_, inner), ways_out(edge.from));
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
          &rule::bad_loop_merge, declared_merge(repair.block).through(declared_continue(repair.block)),
          fmt::format("the operands are swapped: {} ends at {} and continues at {}, and the merge block comes first",
                      whole(repair.block), name(repair.target), name(repair.continue_target))};
    return {
        &rule::bad_continue_target, declared_continue(repair.block),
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
      return {&rule::back_edge_to_non_loop, span,
              fmt::format("this branch goes back to {}, which is not the loop's header", name(wrong))};
    for (const Violation& violation : diagnosis.violations)
      if (const Statement shown = state(violation); shown.span.chunk == span.chunk && shown.span.begin == span.begin)
        return {shown.rule, span, shown.message};
    if (first.kind == ViolationKind::NoBackEdge)
      return {&rule::missing_back_edge, span,
              fmt::format("this branch to {} leaves {} without a back edge", name(wrong), whole(first.header))};
    if (first.kind == ViolationKind::FallsIntoSeveral || first.kind == ViolationKind::SeveralFallInto)
      return {
          &rule::bad_fallthrough, span,
          fmt::format("fallthrough must form simple chains, and this branch to {} forks or joins one", name(wrong))};
    const BlockId entered = skips_header ? repair.target : first.header;
    if (entered && !flow_.dominators().dominates(entered, repair.block))
      return {&rule::bad_construct_entry, span,
              fmt::format("this branch to {} enters {} without passing its header", name(wrong), whole(entered))};
    return {&rule::bad_construct_exit, span,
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
      &rule::irreducible_cycle, function.edge_span(closing),
      fmt::format("this branch closes an irreducible cycle: it can be entered at {}, so it has no header to be a loop",
                  function.names(blocks, " or ", 4))};
}

}  // namespace spvflow
