#include "analysis/flow/violations.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "analysis/base/sorting.h"

namespace spvflow {
namespace {

// spirv-val explores a case along real edges only, so it never sees a way out from a dead merge block within it.
class CaseReach {
 public:
  explicit CaseReach(const Flow& flow) : flow_(flow) {
    if (flow.all_reachable()) return;
    roots_.resize(flow.size());
    DepthFirst walk(flow.graph().targets);
    for (const BlockId root : flow.order()) {
      const size_t before = walk.preorder.size();
      walk.walk_from(root);
      for (const BlockId block : std::span(walk.preorder).subspan(before)) roots_[block] = root;
    }
  }

  bool hides(BlockId block) const {
    if (roots_.empty() || !flow_.innermost(block)) return false;
    const Construct& inside = flow_.construct(flow_.innermost(block));
    return inside.kind == ConstructKind::Case && roots_[block] != roots_[inside.first];
  }

 private:
  const Flow& flow_;
  BlockTable<BlockId> roots_;
};

class Checker {
 public:
  explicit Checker(const Flow& flow) : flow_(flow), dominators_(flow.structural_dominators()) {}

  std::vector<Violation> run(FlowRules rules) {
    const bool structured = rules == FlowRules::Structured;
    if (flow_.size() == 0 || (flow_.graph().targets.edge_count() == 0 && flow_.complete() && !has_headers())) return {};
    check_declarations();
    if (structured && flow_.complete()) {
      check_back_edges();
      for (const BlockId block : flow_.blocks()) check_header(block);
      check_edges();
      check_fallthroughs();
      check_nesting();
    }
    if (structured) check_selections();
    sort_each_once(found_);
    return std::move(found_);
  }

 private:
  void add(ViolationKind kind, BlockId header, BlockId block = {}, BlockId other = {}) {
    found_.push_back({kind, header, block, other});
  }

  bool has_headers() const { return std::ranges::any_of(flow_.graph().nodes, &Node::is_header); }

  void check_declarations() {
    for (const BlockId from : flow_.predecessors(Graph::entry))
      add(ViolationKind::BranchToEntry, {}, from, Graph::entry);
    for (const BlockId block : flow_.blocks()) {
      const Node& node = flow_.node(block);
      if (!node.is_header() || node.merge_unknown) continue;
      if (const BlockId owner = flow_.merge_owner(node.merge); owner != block && !flow_.node(owner).merge_unknown)
        add(ViolationKind::SharedMerge, block, node.merge, owner);
      if (node.is_loop_header() && node.merge == block) add(ViolationKind::MergeIsHeader, block);
      if (node.merge == node.continue_target) add(ViolationKind::MergeIsContinue, block);
    }
  }

  void check_back_edges() {
    for (const Edge edge : flow_.back_edges())
      if (!flow_.node(edge.to).is_loop_header()) add(ViolationKind::BackEdgeToNonLoop, {}, edge.from, edge.to);
  }

  void check_header(BlockId header) {
    const Node& node = flow_.node(header);
    if (!node.is_header()) return;
    if (!flow_.structurally_reachable(header)) {
      if (node.is_loop_header() && flow_.structurally_reachable(node.continue_target))
        add(ViolationKind::DeadLoopOwnsLive, header, node.continue_target);
      return;
    }
    if (node.merge == header) {
      add(ViolationKind::MergeIsHeader, header);
    } else if (!dominators_.dominates(header, node.merge)) {
      add(ViolationKind::MergeNotDominated, header, node.merge);
    }
    if (node.is_loop_header()) check_loop(header, node.continue_target);
    if (node.exit == Exit::Switch)
      for (const BlockId target : flow_.targets(header))
        if (target != node.merge && !dominators_.dominates(header, target))
          add(ViolationKind::CaseNotDominated, header, target);
  }

  void check_loop(BlockId header, BlockId continue_target) {
    const auto back_edges = flow_.back_edges_to(header);
    if (back_edges.empty()) add(ViolationKind::NoBackEdge, header);
    if (back_edges.size() > 1)
      for (const Edge edge : back_edges) add(ViolationKind::SeveralBackEdges, header, edge.from);
    if (back_edges.size() == 1) {
      const BlockId latch = back_edges[0].from;
      // A loop of one block is all continue construct, which is left only to the merge block.
      if (latch == header && continue_target == header)
        for (const BlockId to : flow_.targets(header))
          if (to != header && to != flow_.node(header).merge) add(ViolationKind::BadExit, header, header, to);
      if (!dominators_.dominates(continue_target, latch)) {
        add(ViolationKind::ContinueNotDominant, header, latch, continue_target);
      } else if (latch != continue_target &&
                 !flow_.structural_post_dominators().post_dominates(latch, continue_target)) {
        add(ViolationKind::ContinueEscapes, header, latch, continue_target);
      } else if (continue_target != header && dominators_.dominates(continue_target, header)) {
        check_enclosing_continue_construct(header, latch);
      } else if (latch != header) {
        const size_t before = found_.size();
        check_back_edge_block(header, latch);
        if (continue_target == header && found_.size() == before) check_enclosing_continue_construct(header, latch);
      }
    }
    // Only the first of several loops that name one block is tried, which keeps this linear; the others are wrong
    // anyway.
    if (continue_target == header || (flow_.continue_owner(continue_target) != header && !found_.empty())) return;
    for (const BlockId from : flow_.predecessors(continue_target)) {
      const bool in_loop =
          flow_.contains(flow_.innermost(header), from) && !dominators_.dominates(continue_target, from);
      if (flow_.structurally_reachable(from) && !in_loop && !flow_.is_back_edge({from, continue_target}))
        add(ViolationKind::ContinueFromOutside, header, from, continue_target);
    }
  }

  // A continue construct starts at the continue target, and ends with the back-edge block.
  bool is_in_continue_construct(BlockId block, BlockId continue_target, BlockId latch) const {
    return dominators_.dominates(continue_target, block) &&
           (!dominators_.strictly_dominates(latch, block) ||
            flow_.structural_post_dominators().post_dominates(latch, block));
  }

  // The construct tree goes on past the back-edge block, so it cannot tell that these leave the continue construct.
  void check_back_edge_block(BlockId header, BlockId latch) {
    const Node& loop = flow_.node(header);
    const auto is_inside = [&](BlockId block) { return is_in_continue_construct(block, loop.continue_target, latch); };
    for (const BlockId to : flow_.targets(latch))
      if (to != header && to != loop.merge && !is_inside(to)) add(ViolationKind::BadExit, header, latch, to);
    if (const BlockId merge = flow_.node(latch).merge; merge && latch != loop.continue_target && !is_inside(merge))
      add(ViolationKind::ContinueLacksMerge, header, latch, merge);
  }

  // A continue construct that starts at or above its own header nests with nothing, so it is checked as a set of
  // blocks. That is not linear, and such a loop is nearly always wrong anyway, so it stops at the first fault.
  void check_enclosing_continue_construct(BlockId header, BlockId latch) {
    if (has_enclosing_fault_) return;
    const Node& loop = flow_.node(header);
    std::vector<BlockId> members{loop.continue_target};
    std::unordered_set<uint32_t> seen{loop.continue_target.value};
    for (size_t i = 0; i < members.size(); ++i)
      for (const BlockId next : flow_.structural_successors(members[i]))
        if (is_in_continue_construct(next, loop.continue_target, latch) && seen.insert(next.value).second)
          members.push_back(next);
    const auto is_member = [&](BlockId block) { return seen.contains(block.value); };
    const auto holds = [&](BlockId block) {
      const auto may_go_to = [&](BlockId to) { return is_member(to) || to == header || to == loop.merge; };
      const auto may_come_from = [&](BlockId from) { return is_member(from) || !flow_.structurally_reachable(from); };
      const BlockId merge = flow_.node(block).merge;
      return std::ranges::all_of(flow_.targets(block), may_go_to) &&
             (block == loop.continue_target ||
              (std::ranges::all_of(flow_.predecessors(block), may_come_from) && (!merge || is_member(merge))));
    };
    has_enclosing_fault_ = !std::ranges::all_of(members, holds);
    if (has_enclosing_fault_) add(ViolationKind::ContinueHoldsHeader, header, latch, loop.continue_target);
  }

  void check_edges() {
    const CaseReach cases(flow_);
    for (const BlockId from : flow_.blocks()) {
      if (!flow_.structurally_reachable(from)) continue;
      for (const BlockId to : flow_.targets(from)) {
        if (const EdgeClass edge = flow_.classify({from, to}); edge.kind == EdgeKind::Illegal) {
          const Construct& left = flow_.construct(edge.construct);
          const bool unseen = cases.hides(from) && flow_.contains(left.parent, to);
          if (!unseen && !is_wholly_continue_construct(left)) add(ViolationKind::BadExit, left.header, from, to);
        }
        ConstructId entered = flow_.innermost(to);
        while (entered &&
               (flow_.construct(entered).first == to || flow_.construct(entered).kind == ConstructKind::Case)) {
          // A branch to the continue target has a rule of its own.
          const bool to_continue_target = flow_.construct(entered).kind == ConstructKind::Continue;
          entered = to_continue_target ? ConstructId() : flow_.construct(entered).parent;
        }
        if (entered && !flow_.contains(entered, from) && !is_wholly_continue_construct(flow_.construct(entered)))
          add(ViolationKind::BadEntry, flow_.construct(entered).header, from, to);
      }
    }
  }

  // A loop whose continue target dominates its header has an empty loop construct.
  bool is_wholly_continue_construct(const Construct& construct) const {
    return construct.kind == ConstructKind::Loop &&
           dominators_.dominates(flow_.node(construct.header).continue_target, construct.header);
  }

  void check_fallthroughs() {
    const std::vector<Fallthrough> fallthroughs = find_fallthroughs(flow_);
    if (fallthroughs.empty()) return;
    BlockTable<BlockId> falls_into(flow_.size());
    BlockTable<BlockId> fallen_from(flow_.size());
    for (const auto& [from_case, edge] : fallthroughs) {
      const BlockId header = dominators_.parent(from_case);
      if (falls_into[from_case] && falls_into[from_case] != edge.to) {
        add(ViolationKind::FallsIntoSeveral, header, edge.from, edge.to);
      } else if (fallen_from[edge.to] && fallen_from[edge.to] != from_case) {
        add(ViolationKind::SeveralFallInto, header, edge.from, edge.to);
      } else {
        falls_into[from_case] = edge.to;
        fallen_from[edge.to] = from_case;
      }
    }
    for (const Construct& construct : flow_.constructs())
      if (construct.kind == ConstructKind::Switch) check_case_order(construct.header, falls_into);
  }

  void check_case_order(BlockId header, const BlockTable<BlockId>& falls_into) {
    const BlockId fallback = flow_.targets(header)[0];
    const auto listed = flow_.targets(header).subspan(1);
    const bool default_is_listed = std::ranges::count(listed, fallback) > 0;
    for (size_t i = 0; i < listed.size(); ++i) {
      const BlockId next = i + 1 < listed.size() ? listed[i + 1] : BlockId();
      if (next == listed[i] || dominators_.parent(listed[i]) != header) continue;
      BlockId wanted = falls_into[listed[i]];
      if (wanted == fallback && !default_is_listed) wanted = falls_into[fallback];
      if (wanted && wanted != next) add(ViolationKind::CaseOrder, header, listed[i], wanted);
    }
  }

  void check_selections() {
    SmallBlockTable<uint8_t> named(flow_.size());
    const auto name = [&](BlockId block) { return block && std::exchange(named[block], 1) == 0; };
    // If some branch is unreadable, two targets are known to need a merge only if nothing else leads to them.
    const auto alone = [&](BlockId block) {
      return flow_.complete() || flow_.structural_predecessors(block).size() == 1;
    };
    const bool merges_known = std::ranges::none_of(flow_.graph().nodes, &Node::merge_unknown);
    for (const BlockId block : flow_.order()) {
      if (!flow_.structurally_reachable(block) || !merges_known) break;
      const Node& node = flow_.node(block);
      name(node.merge);
      name(node.continue_target);
      if (node.exit != Exit::Conditional && node.exit != Exit::Switch) continue;
      size_t fresh = 0;
      for (const BlockId target : flow_.targets(block)) fresh += name(target) && alone(target) ? 1 : 0;
      if (node.exit == Exit::Switch && !node.is_header()) add(ViolationKind::SwitchWithoutMerge, {}, block);
      if (node.exit == Exit::Conditional && fresh == 2 && (!node.is_header() || node.is_loop_header()))
        add(ViolationKind::MissingSelectionMerge, {}, block);
    }
  }

  void check_nesting() {
    if (flow_.constructs().size() <= max_nesting) return;
    for (const BlockId block : flow_.blocks())
      if (flow_.reachable(block) && flow_.around(block) && flow_.construct(flow_.around(block)).depth > max_nesting) {
        add(ViolationKind::TooDeep, {}, block);
        return;
      }
  }

  const Flow& flow_;
  const Dominators& dominators_;
  std::vector<Violation> found_;
  bool has_enclosing_fault_ = false;
};

}  // namespace

std::vector<Violation> find_violations(const Flow& flow, FlowRules rules) { return Checker(flow).run(rules); }

std::vector<Fallthrough> find_fallthroughs(const Flow& flow) {
  std::vector<Fallthrough> found;
  for (const BlockId to : flow.blocks())
    if (flow.is_case(to))
      for (const BlockId from : flow.predecessors(to))
        if (const EdgeClass edge = flow.classify({from, to}); edge.kind == EdgeKind::Fallthrough)
          found.push_back({flow.construct(edge.construct).first, {from, to}});
  if (!found.empty()) {
    const CaseReach cases(flow);
    std::erase_if(found, [&](const Fallthrough& fallthrough) { return cases.hides(fallthrough.edge.from); });
  }
  return found;
}

}  // namespace spvflow
