#pragma once

#include "analysis/flow/flow.h"
#include "analysis/model/module.h"

namespace spvflow {

struct Block {
  Inst label;
  Inst merge;       // the last merge instruction before the terminator, wherever it stands
  Inst terminator;  // the first
  Inst stop;        // the next label, or the function's end

  InstRange all() const { return {label, stop}; }
  InstRange after_label() const { return {label.next(), stop}; }
};

// Where a branch's targets stand among its operands.
size_t target_count(Inst terminator);
size_t target_operand(Inst terminator, size_t slot);
// Whether an operand has to be a block's label.
bool is_label_operand(Inst inst, size_t operand);

// A section read as blocks, with the flow between them. Any section can be read so; most have a function's shape.
class Function {
 public:
  explicit Function(const Section& section);

  const Section& section() const { return section_; }
  const Module& module() const { return section_.module; }
  // The OpFunction, or none.
  Inst declaration() const { return section_.is_function() ? section_.first() : Inst(); }
  const Block& block(BlockId id) const { return blocks_[id]; }
  IndexRange<BlockId> blocks() const { return blocks_.indices(); }
  size_t size() const { return blocks_.size(); }
  const Flow& flow() const { return flow_; }
  // Raw words here may encode labels and branches, so nothing is known of its blocks.
  bool is_opaque() const { return opaque_; }

  // In text order, up to each block's terminator.
  struct Phi {
    Inst inst;
    BlockId block;
  };
  std::span<const Phi> phis() const { return phis_; }
  std::vector<Inst> phis(BlockId id) const;
  // Merge instructions that a later one in the same block overrides.
  std::span<const Inst> extra_merges() const { return extra_merges_; }

  // The block of this function that has this label, or none.
  BlockId labelled(Id label) const;
  BlockId block_of(Inst inst) const;
  Inst last(BlockId id) const { return section_.previous(blocks_[id].stop); }

  std::string name() const;
  std::string name(Id id) const { return id ? module().ids.name(id) : "(unnamed)"; }
  std::string name(BlockId id) const { return name(blocks_[id].label.result()); }
  std::string names(std::span<const BlockId> ids, std::string_view separator, size_t at_most = 8) const;
  // `%entry → … → %else → %merge`, for a path that may start later than the first block.
  std::string describe_path(std::span<const BlockId> path) const;
  Span label_span(BlockId id) const { return blocks_[id].label.head_span(); }
  // The operand of the first branch along this edge.
  Span edge_span(Edge edge) const;

 private:
  Graph read_blocks();
  void read_edges(const Block& block, Graph& graph) const;

  const Section& section_;
  BlockTable<Block> blocks_;
  std::vector<Phi> phis_;
  std::vector<Inst> extra_merges_;
  bool opaque_ = false;
  Flow flow_;
};

}  // namespace spvflow
