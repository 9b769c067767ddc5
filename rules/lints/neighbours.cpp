#include "rules/lints/neighbours.h"

namespace spvflow {
namespace {

// Compilers turn these into no code of their own, or into a read of an input, which needs no neighbour.
bool only_moves(const divergence::Fact& fact) {
  using enum divergence::FactKind;
  if (fact.kind == Read) return fact.source.reason != divergence::Reason::SharedMemory;
  if (fact.kind != Value) return is_one_of(fact.kind, Write, Parameter, Argument);
  return !fact.inst || is_one_of(fact.inst.op(), Op::CopyObject, Op::CompositeConstruct, Op::CompositeExtract,
                                 Op::CompositeInsert, Op::VectorShuffle, Op::AccessChain, Op::InBoundsAccessChain);
}

}  // namespace

Operand operand_from_neighbours(Inst inst) { return {inst, inst.operand_count() == 2 ? 1U : 2U}; }

bool is_computed_apart(const Module& module, Divergence& divergence, Inst inst, Inst kill,
                       divergence::Question question) {
  const std::optional<divergence::Subject> value = divergence.value(inst.section(), operand_from_neighbours(inst).id());
  const divergence::Question differs_in_quad{divergence::Scope::Quad, divergence::Evidence::Unknown};
  if (!value || !divergence.differs(*value, differs_in_quad)) return false;
  for (const divergence::Fact* fact : divergence.chain(*value, differs_in_quad)) {
    if (!fact) return false;
    if (only_moves(*fact)) continue;
    const BlockId block = fact->inst && fact->inst.result() ? module.definition(fact->inst.result()).block : BlockId();
    if (!block) return false;
    const Section& section = fact->inst.section();
    const bool follows_call = kill && kill.op() == Op::FunctionCall && &kill.section() == &section &&
                              module.definition(kill.result()).block == block && kill.comes_before(fact->inst);
    return follows_call || divergence.differs(divergence.block(section, block), question);
  }
  return false;
}

}  // namespace spvflow
