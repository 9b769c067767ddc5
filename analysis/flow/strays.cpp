#include "analysis/flow/strays.h"

namespace spvflow {
namespace {

// Instructions that may stand between a function's blocks, or that may be anything.
bool floats(const Model& model, Inst inst) {
  if (inst.is(trait::extended)) return model.set_of({inst}).debug_info || inst.damaged();
  return inst.is(trait::line) || !inst.known();
}

}  // namespace

Stray code_before_first_label(const Function& function) {
  const Inst stop = function.size() > 0 ? function.block(Graph::entry).label : Inst();
  return ends_of({function.declaration().next(), stop}, [&](Inst inst) {
    return !floats(function.model(), inst) && inst.op() != Op::FunctionParameter && inst.op() != Op::FunctionEnd;
  });
}

bool may_follow_unread_label(const Function& function, Stray code) {
  const InstRange above{function.declaration().next(), code.first.next()};
  return static_cast<bool>(ends_of(above, [](Inst inst) { return !inst.known() || inst.damaged(); }));
}

Stray code_after_terminator(const Function& function, BlockId id) {
  const Block& block = function.block(id);
  if (!block.terminator || block.terminator.next() == block.stop) return {};
  const Stray code = ends_of({block.terminator.next(), block.stop},
                             [&](Inst inst) { return !floats(function.model(), inst) && inst != block.merge; });
  if (!code || block.terminator.damaged() || function.flow().node(id).merge_unknown || code.first.damaged()) return {};
  // With no OpFunctionEnd, what follows the last block was never meant to be in the function.
  return block.stop || code.last.is(trait::terminator) ? code : Stray();
}

}  // namespace spvflow
