#pragma once

#include <optional>
#include <string_view>

#include "analysis/base/lazy.h"
#include "analysis/flow/dominators.h"
#include "analysis/flow/graph.h"

namespace spvflow {

enum class ConstructKind : uint8_t { Selection, Switch, Case, Loop, Continue };

std::string_view name_of(ConstructKind kind);

struct Construct {
  ConstructKind kind;
  BlockId first;
  BlockId header;      // the block with the merge instruction: `first`, but for a case or continue construct
  ConstructId parent;  // of a continue construct, its loop
  ConstructId loop;    // the nearest loop or continue construct, itself included
  ConstructId breaks;  // the nearest switch, itself included, with no loop in between
  uint32_t depth;      // selections, switches and loops, itself included
};

enum class EdgeKind : uint8_t {
  Internal,
  Entry,     // from a header into its construct
  Merge,     // to the merge block of the innermost selection
  Break,     // to the merge block of a loop or switch
  Continue,  // to a loop's continue target
  Back,
  Fallthrough,
  Illegal,
};

struct EdgeClass {
  EdgeKind kind = EdgeKind::Internal;
  ConstructId construct;  // the one it enters, leaves or repeats
};

// The analyses of a control-flow graph: reachability, dominators, back edges and constructs. They are defined on any
// graph, however broken: a merge block that its header does not dominate simply closes no construct.
class Flow {
 public:
  explicit Flow(Graph graph);
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;

  const Graph& graph() const { return graph_; }
  IndexRange<BlockId> blocks() const { return graph_.blocks(); }
  size_t size() const { return graph_.size(); }
  const Node& node(BlockId block) const { return graph_.nodes[block]; }
  // Whether every branch and merge instruction could be read.
  bool complete() const { return complete_; }

  std::span<const BlockId> targets(BlockId block) const { return graph_.targets[block]; }
  BlockList<BlockId> distinct_targets(BlockId block) const;
  std::span<const BlockId> predecessors(BlockId block) const { return real_.predecessors[block]; }
  bool branches(BlockId from, BlockId to) const;
  bool reachable(BlockId block) const { return real_.dominators.contains(block); }
  bool all_reachable() const { return real_.walk.preorder.size() == size(); }
  // Of the reachable blocks.
  std::vector<BlockId> reverse_postorder() const {
    return {real_.walk.postorder.rbegin(), real_.walk.postorder.rend()};
  }
  const Adjacency& reversed_edges() const { return real_.predecessors; }
  const Dominators& dominators() const { return real_.dominators; }
  const PostDominators& post_dominators() const;
  std::vector<BlockId> frontier(BlockId block) const;
  // A shortest path to `to` that does not pass `avoided`, from the first block or another that runs before `avoided`
  // can. Each block looked at costs one of `budget`; the path is empty if there is none or the budget runs out.
  std::vector<BlockId> path_avoiding(BlockId to, BlockId avoided, size_t& budget) const;
  // One block of each reachable cycle that no path leaves.
  std::span<const BlockId> infinite_loops() const;
  // The blocks that end in a return, a kill or the like.
  std::span<const BlockId> leaving_blocks() const { return leaving_blocks_; }
  // Branches that close a cycle among reachable blocks, whatever the merge instructions say.
  std::span<const Edge> cycle_edges() const { return real_.walk.retreating; }

  // "Structural" is as in the specification: headers also have edges to their merge blocks and continue targets.
  std::span<const BlockId> structural_successors(BlockId block) const { return (*structural_edges_)[block]; }
  std::span<const BlockId> structural_predecessors(BlockId block) const { return structural_->predecessors[block]; }
  bool structurally_reachable(BlockId block) const { return structural_->dominators.contains(block); }
  const Dominators& structural_dominators() const { return structural_->dominators; }
  const PostDominators& structural_post_dominators() const;
  // Structural reverse postorder: first the structurally reachable blocks, then the rest.
  std::span<const BlockId> order() const { return order_; }

  std::span<const Edge> back_edges() const { return back_edges_; }  // sorted by target
  std::span<const Edge> back_edges_to(BlockId header) const;
  bool is_back_edge(Edge edge) const;
  // The first header that names the block as its merge block, or as its continue target.
  BlockId merge_owner(BlockId block) const { return places_[block].merge_owner; }
  BlockId continue_owner(BlockId block) const { return places_[block].continue_owner; }

  const Table<ConstructId, Construct>& constructs() const { return constructs_; }
  const Construct& construct(ConstructId id) const { return constructs_[id]; }
  ConstructId innermost(BlockId block) const { return places_[block].innermost; }
  // The innermost construct around a block, not counting one that it is the header of.
  ConstructId around(BlockId block) const;
  // Outermost first.
  std::vector<ConstructId> enclosing(BlockId block) const;
  bool contains(ConstructId id, BlockId block) const;
  bool is_case(BlockId block) const { return places_[block].is_case; }
  EdgeClass classify(Edge edge) const;

 private:
  struct Place {
    BlockId merge_owner;
    BlockId continue_owner;
    ConstructId innermost;
    bool is_case = false;
    bool has_back_edge = false;
  };

  // What one kind of edges gives.
  struct Reach {
    explicit Reach(const Adjacency& edges);

    Adjacency predecessors;
    DepthFirst walk;  // from the first block
    Dominators dominators;
  };

  void find_back_edges();
  std::vector<BlockId> find_infinite_loops() const;
  void build_constructs();
  ConstructId open(ConstructKind kind, BlockId first, BlockId header, ConstructId parent);
  EdgeClass classify_exit(ConstructId from, BlockId to) const;

  Graph graph_;
  Reach real_;
  // With no merge instruction, the structural edges are the real ones.
  std::optional<Adjacency> edges_with_merges_;
  std::optional<Reach> reach_with_merges_;
  const Adjacency* structural_edges_ = &graph_.targets;
  const Reach* structural_ = &real_;
  BlockList<BlockId> order_;
  SmallVector<Edge, 4> back_edges_;
  BlockList<BlockId> leaving_blocks_;
  SmallBlockTable<Place> places_;
  Table<ConstructId, Construct> constructs_;
  bool complete_ = true;
  Lazy<std::vector<BlockId>> infinite_loops_;
  Lazy<PostDominators> post_dominators_;
  Lazy<PostDominators> structural_post_dominators_;
};

}  // namespace spvflow
