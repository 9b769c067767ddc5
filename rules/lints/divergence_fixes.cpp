#include "rules/lints/divergence_fixes.h"

#include <fmt/format.h>

#include "analysis/flow/divergence/storage.h"
#include "analysis/flow/divergence/transfer_functions.h"
#include "rules/core/call_chains.h"
#include "rules/core/declaration_fixes.h"

namespace spvflow {
namespace {

using divergence::is_access_chain;
using divergence::Question;

ConstructId loop_around(const Flow& flow, BlockId block) {
  return flow.innermost(block) ? flow.construct(flow.innermost(block)).loop : ConstructId();
}

// The first block along `next` that invocations reach together. None if it lies in another loop, where the instruction
// would run another number of times.
template <class Next>
BlockId nearest_uniform(Fixer& fixer, BlockId from, Divergence& divergence, Question question, Next next) {
  const Function& function = fixer.function();
  BlockId block = next(from);
  for (; block && divergence.differs(divergence.block(function.section(), block), question); block = next(block))
    fixer.spend(1);
  return block && loop_around(function.flow(), block) == loop_around(function.flow(), from) ? block : BlockId();
}

// What an instruction needs at the end of a block that dominates it.
class Hoisting {
 public:
  Hoisting(Fixer& fixer, BlockId target) : fixer_(fixer), function_(fixer.function()), target_(target) {}

  // In text order, with `inst` last. Empty if something cannot be computed there.
  std::vector<Inst> slice(Inst inst) {
    // More would be a rewrite, and no longer a quick fix.
    constexpr size_t most_moved = 24;
    std::vector<Inst> moved{inst};
    for (size_t i = 0; i < moved.size(); ++i)
      for (const Id id : moved[i].used_ids()) {
        const Defined used = function_.model().definition(id);
        if (!used.block() || is_at_hand(used.block()) || std::ranges::count(moved, used.inst()) > 0) continue;
        if (moved.size() == most_moved || !can_move(used.inst())) return {};
        moved.push_back(used.inst());
      }
    std::ranges::sort(moved, [](Inst a, Inst b) { return a.comes_before(b); });
    return moved;
  }

 private:
  bool is_at_hand(BlockId block) const { return function_.flow().dominators().dominates(block, target_); }

  bool can_move(Inst inst) {
    const Model& model = function_.model();
    if (!inst.sound() || inst.op() == Op::Phi || inst.op() == Op::FunctionCall) return false;
    if (inst.op() == Op::Load) return is_settled(Load{inst}.pointer().id());
    // The branch may be what keeps an index in range.
    if (is_access_chain(inst.op()))
      return std::ranges::all_of(operands_from(inst, 2),
                                 [&](Operand index) { return bool(model.constant(index.id())); });
    return divergence::transfer_function_of(model, inst).is_pure &&
           std::ranges::none_of(inst.used_ids(), [&](Id id) { return model.type_of(id).is_pointer(); });
  }

  // Whether it holds at the target what it holds later.
  bool is_settled(Id pointer) {
    const Model& model = function_.model();
    Id root = pointer;
    for (Defined step = model.definition(root); step.inst() && is_access_chain(step.op());
         step = model.definition(root)) {
      root = step.inst().id(1);
      if (const Defined base = model.definition(root); !base || !base.comes_before(step.inst())) return false;
    }
    const Type type = model.type_of(root);
    if (!type.is_pointer() || model.has_decoration(root, spv::Decoration::Volatile)) return false;
    switch (type.storage_class()) {
      case spv::StorageClass::Input:
      case spv::StorageClass::UniformConstant:
      case spv::StorageClass::PushConstant: return true;
      case spv::StorageClass::Uniform:
        return model.has_decoration(type.inner().without_arrays().id(), spv::Decoration::Block);
      case spv::StorageClass::Function: return is_written_only_above(root);
      default: return false;
    }
  }

  bool is_written_only_above(Id variable) {
    std::vector<Id> pointers{variable};
    for (size_t i = 0; i < pointers.size(); ++i)
      for (const Operand use : fixer_.uses(pointers[i])) {
        fixer_.spend(1);
        const Inst user = use.inst;
        if (fixer_.is_spent()) return false;
        if (user.code().section != &function_.section() || user.op() == Op::Load ||
            divergence::is_non_semantic(function_.model(), user))
          continue;
        if (is_access_chain(user.op())) {
          pointers.push_back(user.result());
        } else if (const BlockId block = function_.block_of(user);
                   !block || !is_at_hand(block) || (user.op() != Op::Store && user.op() != Op::FunctionCall)) {
          return false;
        }
      }
    return true;
  }

  Fixer& fixer_;
  const Function& function_;
  BlockId target_;
};

// The header of the selection that a kill's block ends, where a demoted invocation can go on at the merge block.
BlockId selection_ended_by(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  const ConstructId inside = flow.innermost(block);
  if (!inside) return {};
  const Construct& construct = flow.construct(inside);
  const bool is_choice = construct.kind == ConstructKind::Selection || construct.kind == ConstructKind::Case;
  return is_choice && flow.reachable(flow.node(construct.header).merge) ? construct.header : BlockId();
}

void demote(Patch& patch, const Function& function, BlockId block, const std::string& instruction) {
  const Inst kill = function.block(block).terminator;
  const BlockId header = selection_ended_by(function, block);
  const BlockId merge = header ? function.flow().node(header).merge : BlockId();
  patch.replace(Span(kill), instruction).insert_after(kill, merge ? "OpBranch " + function.name(merge) : "OpReturn");
  if (!merge) return;
  for (const Phi phi : function.phis(merge)) {
    const std::optional<Phi::Incoming> skipping = function.pair_for(phi, header);
    patch.append_operands(
        phi.inst, fmt::format("{} {}", skipping ? function.name(skipping->value.id()) : patch.undef(phi.inst.type()),
                              function.name(block)));
  }
}

}  // namespace

void offer_hoisting(Fixer& fixer, Inst inst, Divergence& divergence, Question question) {
  const Function& function = fixer.function();
  const BlockId target = nearest_uniform(fixer, function.block_of(inst), divergence, question,
                                         [&](BlockId block) { return function.flow().dominators().parent(block); });
  const std::vector<Inst> moved = target ? Hoisting(fixer, target).slice(inst) : std::vector<Inst>();
  if (moved.empty()) return;
  const Block& block = function.block(target);
  const Inst anchor = function.section().previous(block.merge ? block.merge : block.terminator);
  const std::string unnamed(is_control_barrier(inst) ? "the barrier" : name_of(inst));
  Patch& patch = fixer.offer(fmt::format("Move {} before the branch in {}",
                                         inst.result() ? function.name(inst.result()) : unnamed, function.name(target)),
                             Safety::ChangesBehaviour);
  for (const Inst each : moved) patch.move_after(anchor, each, each);
}

void offer_sinking(Fixer& fixer, Inst barrier, Divergence& divergence, Question question) {
  const Function& function = fixer.function();
  const BlockId target = nearest_uniform(fixer, function.block_of(barrier), divergence, question, [&](BlockId block) {
    return function.flow().post_dominators().parent(block);
  });
  if (!target) return;
  const std::vector<Phi> phis = function.phis(target);
  fixer
      .offer(fmt::format("Move the barrier to {}, where the invocations meet again", function.name(target)),
             Safety::ChangesBehaviour)
      .move_after(phis.empty() ? function.block(target).label : phis.back().inst, barrier, barrier);
}

void offer_explicit_lod(Fixer& fixer, Inst sample) {
  std::string opcode(name_of(sample));
  const uint32_t mask_position = opcode.find("Dref") == std::string::npos ? 3 : 4;
  const auto mask = static_cast<spv::ImageOperandsMask>(sample.number(mask_position).value_or(0));
  const auto has = [&](auto bit) { return (static_cast<uint32_t>(mask) & static_cast<uint32_t>(bit)) != 0; };
  if (!opcode.ends_with("ImplicitLod") || has(spv::ImageOperandsMask::MinLod)) return;
  Patch& patch = fixer.offer("Sample at level of detail 0", Safety::ChangesBehaviour);
  opcode.replace(opcode.find("Implicit"), std::string_view("Implicit").size(), "Explicit");
  // Only the bias, which goes, has a lower bit than the level of detail. So the other arguments follow as they are.
  std::string lod = "Lod";
  for (auto bit = static_cast<uint32_t>(spv::ImageOperandsMask::Grad); bit != 0; bit <<= 1)
    if (has(bit))
      lod.append("|").append(built_in_grammar.kind(kind_of<spv::ImageOperandsMask>).enumerants.name_of(bit));
  lod += " " + patch.declared("OpConstant " + patch.declared("OpTypeFloat 32", "%float") + " 0", "%float_0");
  patch.replace(opcode_span(sample), opcode);
  if (const Operand written{sample, mask_position}) {
    const Operand last{sample, mask_position + (has(spv::ImageOperandsMask::Bias) ? 1 : 0)};
    patch.replace(Span(written).through(last), lod);
  } else {
    patch.append_operands(sample, lod);
  }
}

void offer_demotion(Fixer& fixer, Inst kill, Inst derivative) {
  const auto is_kill = [](Inst inst) {
    return inst && (inst.op() == Op::Kill || inst.op() == Op::TerminateInvocation);
  };
  // Optimisers wrap a kill in a function of its own.
  if (kill.op() == Op::FunctionCall) kill = find_in_function(fixer.module(), Call{kill}.callee().id(), is_kill);
  if (!is_kill(kill)) return;
  const bool is_elsewhere = kill.code().section != derivative.code().section;
  std::optional<Function> other;
  const Function& function = is_elsewhere ? other.emplace(fixer.module(), kill.section()) : fixer.function();
  fixer.spend(function.size());
  const bool may_return = is_elsewhere && function.model().type(function.declaration().type()).is_void();
  const auto can_demote = [&](BlockId block) {
    return selection_ended_by(function, block) || (may_return && !function.flow().innermost(block));
  };
  if (!can_demote(function.block_of(kill))) return;

  const Facts& facts = fixer.module().facts();
  constexpr MinorVersion first_with_demotion = 6;
  const bool is_core = facts.version >= first_with_demotion;
  const std::string suffix = is_core ? "" : "EXT";
  Patch& patch =
      fixer.offer("Demote to a helper invocation in place of " + std::string(name_of(kill)), Safety::ChangesBehaviour);
  if (!facts.declares(spv::Capability::DemoteToHelperInvocationEXT))
    add_declaration(patch, "OpCapability DemoteToHelperInvocation" + suffix);
  if (!is_core && !facts.extends(Extension::SPV_EXT_demote_to_helper_invocation))
    add_declaration(patch, "OpExtension \"SPV_EXT_demote_to_helper_invocation\"");
  for (const BlockId block : function.blocks())
    if (const Inst ending = function.block(block).terminator;
        is_kill(ending) && (ending == kill || is_elsewhere || ending.comes_before(derivative)) && can_demote(block))
      demote(patch, function, block, "OpDemoteToHelperInvocation" + suffix);
}

}  // namespace spvflow
