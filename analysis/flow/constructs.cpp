// The construct tree of a Flow, and the classification of edges that follows from it.

#include <algorithm>

#include "analysis/flow/flow.h"

namespace spvflow {

std::string_view name_of(ConstructKind kind) {
  switch (kind) {
    case ConstructKind::Selection: return "selection";
    case ConstructKind::Switch: return "switch";
    case ConstructKind::Case: return "case";
    case ConstructKind::Loop: return "loop";
    default: return "continue";
  }
}

ConstructId Flow::open(ConstructKind kind, BlockId first, BlockId header, ConstructId parent) {
  Construct made = parent ? construct(parent) : Construct{};
  made.kind = kind;
  made.first = first;
  made.header = header;
  made.parent = parent;
  const ConstructId id(constructs_.size());
  if (kind == ConstructKind::Loop || kind == ConstructKind::Continue) {
    made.loop = id;
    made.breaks = {};
  }
  if (kind == ConstructKind::Switch) made.breaks = id;
  if (kind != ConstructKind::Case && kind != ConstructKind::Continue) ++made.depth;
  return constructs_.add(made);
}

// A header has an edge to its merge block, continue target and cases. So where it dominates one of them it is that
// block's immediate dominator, and constructs open and close along the dominator tree, properly nested.
void Flow::build_constructs() {
  constructs_.reserve(size() / 2);
  for (const BlockId block : order_) {
    ConstructId inside;
    if (const BlockId above = structural_dominators().parent(block)) {
      const Node& header = node(above);
      inside = innermost(above);
      if (header.merge == block) {
        inside = construct(inside).parent;
      } else if (header.continue_target == block) {
        inside = open(ConstructKind::Continue, block, above, inside);
      } else if (header.exit == Exit::Switch && header.is_header() && !header.is_loop_header() &&
                 branches(above, block)) {
        inside = open(ConstructKind::Case, block, above, inside);
        places_[block].is_case = true;
      }
    }
    if (const Node& header = node(block); header.is_loop_header()) {
      inside = open(ConstructKind::Loop, block, block, inside);
    } else if (header.is_header()) {
      inside =
          open(header.exit == Exit::Switch ? ConstructKind::Switch : ConstructKind::Selection, block, block, inside);
    }
    places_[block].innermost = inside;
  }
}

ConstructId Flow::around(BlockId block) const {
  const ConstructId inner = innermost(block);
  return inner && node(block).is_header() ? construct(inner).parent : inner;
}

std::vector<ConstructId> Flow::enclosing(BlockId block) const {
  std::vector<ConstructId> chain;
  for (ConstructId id = innermost(block); id; id = construct(id).parent) chain.push_back(id);
  std::ranges::reverse(chain);
  return chain;
}

bool Flow::contains(ConstructId id, BlockId block) const {
  const Construct& inside = construct(id);
  const Node& header = node(inside.header);
  const auto closed_by = [&](BlockId end) {
    return end && structural_dominators().parent(end) == inside.first && structural_dominators().dominates(end, block);
  };
  if (!structural_dominators().dominates(inside.first, block)) return false;
  return inside.first != inside.header || (!closed_by(header.merge) && !closed_by(header.continue_target));
}

EdgeClass Flow::classify(Edge edge) const {
  const ConstructId inner = innermost(edge.from);
  if (!inner) return {is_back_edge(edge) ? EdgeKind::Back : EdgeKind::Internal, {}};
  const Construct& inside = construct(inner);
  const Node& header = node(inside.header);
  if (edge.to == inside.header && (inside.kind == ConstructKind::Continue || inside.kind == ConstructKind::Loop))
    return {EdgeKind::Back, inner};
  if (edge.to == header.merge || edge.to == header.continue_target || !contains(inner, edge.to))
    return classify_exit(inner, edge.to);
  if (is_back_edge(edge)) return {EdgeKind::Back, {}};
  return {edge.from == inside.header ? EdgeKind::Entry : EdgeKind::Internal, inner};
}

// The innermost construct decides: a way out that it allows is allowed by every construct that the edge also leaves.
EdgeClass Flow::classify_exit(ConstructId from, BlockId to) const {
  const Construct& inside = construct(from);
  const auto header_of = [&](ConstructId id) -> const Node& { return node(construct(id).header); };
  if (inside.kind == ConstructKind::Selection && to == header_of(from).merge) return {EdgeKind::Merge, from};
  if (inside.breaks && to == header_of(inside.breaks).merge) return {EdgeKind::Break, inside.breaks};
  if (inside.loop && to == header_of(inside.loop).merge) return {EdgeKind::Break, inside.loop};
  if (inside.loop && to == header_of(inside.loop).continue_target) return {EdgeKind::Continue, inside.loop};
  if (inside.kind == ConstructKind::Case && is_case(to) && structural_dominators().parent(to) == inside.header)
    return {EdgeKind::Fallthrough, from};
  return {EdgeKind::Illegal, from};
}

}  // namespace spvflow
