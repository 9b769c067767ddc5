#include "analysis/flow/holes.h"

#include <algorithm>

#include "analysis/base/holes.h"

namespace spvflow {
namespace {

// Outside a block's body, a hole must be followed by what could follow if it were empty.
bool holes_fit_between_instructions(const Section& function) {
  enum class Place : uint8_t { BetweenBlocks, InBody, AfterMerge };
  Place place = Place::BetweenBlocks;
  bool follows_hole = false;
  for (const Inst inst : function.code) {
    if (is_hole(inst)) {
      if (place == Place::AfterMerge) return false;
      follows_hole = place == Place::BetweenBlocks;
    } else if (inst.op() == Op::FunctionEnd) {
      return true;
    } else if (inst.op() == Op::Label) {
      place = Place::InBody;
      follows_hole = false;
    } else if (follows_hole && inst.op() != Op::FunctionParameter) {
      return false;
    } else if (inst.is(trait::merge | trait::terminator)) {
      place = inst.is(trait::merge) ? Place::AfterMerge : Place::BetweenBlocks;
    }
  }
  return false;
}

}  // namespace

bool is_hole(Inst inst) { return inst.op() == Op::RawWords && !inst.damaged() && is_hole(opcode_span(inst).text()); }

bool holes_hide_flow(const Section& function, const Graph& graph) {
  if (graph.size() == 0 || !holes_fit_between_instructions(function)) return true;
  const Flow flow(graph);
  return !flow.complete() || flow.structural_dominators().dominated_count(Graph::entry) < flow.size();
}

Holes::Holes(const Function& function) {
  if (function.model().facts().fidelity != Fidelity::Partial || function.size() == 0) return;
  first_ = BlockTable<Inst>(function.size());
  for (const Inst inst : function.section().code) {
    if (!is_hole(inst)) continue;
    const BlockId own = function.block_of(inst);
    if (const BlockId block = own ? own : Graph::entry; !first_[block]) first_[blocks_.emplace_back(block)] = inst;
  }
}

}  // namespace spvflow
