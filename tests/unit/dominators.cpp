#include "analysis/flow/flow.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

Graph random_graph(Random& random) {
  Graph graph;
  const size_t size = 1 + random.below(14);
  for (size_t i = 0; i < size; ++i) {
    const size_t targets = random.below(4);
    Node node{.exit = std::array{Exit::Leave, Exit::Branch, Exit::Conditional, Exit::Switch}.at(targets)};
    if (random.one_in(3)) node.merge = BlockId(random.below(size));
    if (node.merge && random.one_in(2)) node.continue_target = BlockId(random.below(size));
    graph.nodes.push_back(node);
    for (size_t slot = 0; slot < targets; ++slot) graph.targets.add(BlockId(random.below(size)));
    graph.targets.close();
  }
  return graph;
}

// By the definition: whether some path from `from` comes to a block that `is_goal` without passing `avoided`.
template <class Next, class Goal>
bool path_exists(BlockId from, BlockId avoided, Next next, Goal is_goal) {
  std::vector<BlockId> seen;
  if (from != avoided) seen.push_back(from);
  for (size_t i = 0; i < seen.size(); ++i)
    for (const BlockId target : next(seen[i]))
      if (target != avoided && std::ranges::count(seen, target) == 0) seen.push_back(target);
  return std::ranges::any_of(seen, is_goal);
}

}  // namespace

TEST_CASE("dominance, post-dominance, frontiers and traps equal their definitions on random graphs") {
  for (size_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Flow flow(random_graph(random));
    const auto real = [&](BlockId block) { return flow.targets(block); };
    const auto structural = [&](BlockId block) { return flow.structural_successors(block); };
    const auto is_exit = [&](BlockId block) { return flow.targets(block).empty(); };
    bool any_trapped = false;
    for (const BlockId b : flow.blocks()) {
      const auto is_b = [&](BlockId block) { return block == b; };
      const bool reachable = path_exists(Graph::entry, {}, real, is_b);
      const bool leaves = path_exists(b, {}, real, is_exit);
      any_trapped = any_trapped || (reachable && !leaves);
      REQUIRE(flow.reachable(b) == reachable);
      for (const BlockId a : flow.blocks()) {
        const bool dominates = reachable && !path_exists(Graph::entry, a, real, is_b);
        REQUIRE(flow.dominators().dominates(a, b) == dominates);
        REQUIRE(flow.structural_dominators().dominates(a, b) ==
                (path_exists(Graph::entry, {}, structural, is_b) && !path_exists(Graph::entry, a, structural, is_b)));
        if (!reachable) continue;
        REQUIRE(flow.post_dominators().post_dominates(a, b) == (leaves && !path_exists(b, a, real, is_exit)));
        const bool dominates_a_parent = std::ranges::any_of(
            flow.predecessors(b), [&](BlockId parent) { return flow.dominators().dominates(a, parent); });
        REQUIRE((std::ranges::count(flow.frontier(a), b) == 1) == (dominates_a_parent && (a == b || !dominates)));
        size_t budget = SIZE_MAX;
        if (!dominates) REQUIRE(flow.path_avoiding(b, a, budget).back() == b);
      }
    }
    REQUIRE(flow.infinite_loops().empty() != any_trapped);
  }
}

}  // namespace spvflow::testing
