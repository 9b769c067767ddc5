#pragma once

#include <map>

#include "analysis/flow/flow.h"
#include "analysis/model/model.h"

namespace spvflow {

struct Block {
  Inst label;
  Inst merge;       // the last merge instruction before the terminator, wherever it stands
  Inst terminator;  // the first
  Inst stop;        // the next label, or the function's end

  InstRange all() const { return {label, stop}; }
  InstRange after_label() const { return {label.next(), stop}; }
};

// A section read as basic blocks, with their control flow. A section that is not a function can be read so too.
class Function {
 public:
  Function(const Module& module, const Section& section);
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;

  const Section& section() const { return section_; }

  // The OpFunction, or none.
  Inst declaration() const { return section_.is_function() ? section_.first() : Inst(); }
  // Whether it is a function of its module, and can be read as blocks.
  bool is_readable() const {
    return section_.is_function() && section_.code.first == section_.first() && !text_.is_opaque;
  }
  const Block& block(BlockId id) const { return text_.blocks[id]; }
  IndexRange<BlockId> blocks() const { return text_.blocks.indices(); }
  size_t size() const { return text_.blocks.size(); }
  const Flow& flow() const { return *flow_; }
  const Model& model() const { return model_; }
  // Raw words here may encode labels and branches, so nothing is known of its blocks.
  bool is_opaque() const { return text_.is_opaque; }
  // Whether each block has at most one merge instruction and nothing after its terminator, and no id two definitions.
  bool is_regular() const { return text_.is_regular() && !had_contested_ids_; }
  // Updates the blocks after local edits of the section. That works if it was and is regular, and its graph is
  // unchanged but for labels that no longer resolve, as while one is typed. Otherwise the result is `Lost`.
  enum class Followed : uint8_t { SameFlow, NewFlow, Lost };
  Followed follow_local_edits();
  bool has_first_graph() const { return unresolved_.empty(); }
  std::vector<Id> take_lookups() { return model_.take_lookups(); }

  // In text order, up to each block's terminator.
  struct PlacedPhi {
    Phi phi;
    BlockId block;
  };
  std::span<const PlacedPhi> phis() const { return text_.phis; }
  std::vector<Phi> phis(BlockId id) const;
  std::span<const PlacedPhi> phis_in(IndexRange<BlockId> blocks) const;
  // The first pair for that parent.
  std::optional<Phi::Incoming> pair_for(Phi phi, BlockId parent) const;
  // Merge instructions that a later one in the same block overrides.
  std::span<const Inst> extra_merges() const { return text_.extra_merges; }

  // The block of this function that has this label, or none.
  BlockId labelled(Id label) const;
  BlockId block_of(Inst inst) const;
  IndexRange<BlockId> blocks_starting_in(InstRange code) const;
  // The block in which an operand's value must be available: for a phi, the parent.
  BlockId block_needing(Operand use) const;
  Terminator terminator(BlockId id) const { return {text_.blocks[id].terminator}; }
  Merge merge(BlockId id) const { return {text_.blocks[id].merge}; }
  Inst last(BlockId id) const { return section_.previous(text_.blocks[id].stop); }

  std::string name() const;
  std::string name(Id id) const { return model_.name(id); }
  std::string name(BlockId id) const { return name(text_.blocks[id].label.result()); }
  std::string names(std::span<const BlockId> ids, std::string_view separator, size_t at_most = 8) const;
  // `%entry → … → %else → %merge`, for a path that may start later than the first block.
  std::string describe_path(std::span<const BlockId> path) const;
  Span label_span(BlockId id) const { return head_span(text_.blocks[id].label); }
  // The operand of the first branch along this edge.
  Span edge_span(Edge edge) const;

 private:
  // The labels, phis, merge instructions and terminators of some blocks.
  struct BlockIndex {
    SmallTable<BlockId, Block, 8> blocks;
    std::vector<PlacedPhi> phis;
    std::vector<Inst> extra_merges;
    bool is_opaque = false;
    bool has_holes = false;
    bool has_code_after_terminator = false;

    bool is_regular() const { return !is_opaque && !has_holes && !has_code_after_terminator && extra_merges.empty(); }
  };

  struct Exits {
    Node node;
    std::vector<BlockId> targets;

    bool operator==(const Exits&) const = default;
  };

  Graph read_whole();
  void read_blocks(InstRange code, BlockIndex& text, Graph& graph) const;
  void read_edges(const Block& block, Graph& graph) const;
  bool read_again(InstRange code, BlockId first);
  bool take_exits(BlockId block, const Node& node, std::span<const BlockId> targets);
  Graph current_graph() const;

  const Module& module_;  // only for the labels that this section defines
  const Section& section_;
  Model model_;
  BlockIndex text_;
  std::optional<Flow> flow_;
  std::optional<Graph> first_graph_;  // once `flow_` has had another
  std::map<BlockId, Exits> unresolved_;
  bool had_contested_ids_;
  uint32_t stamps_seen_;
};

}  // namespace spvflow
