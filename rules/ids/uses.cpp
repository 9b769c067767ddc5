// One pass over the uses of ids. It reports those that come too early or from another function, and hands on the rest.

#include <set>

#include "analysis/rewrite/block_order.h"
#include "rules/core/topic.h"
#include "rules/ids/dominance.h"
#include "rules/ids/other_ids.h"
#include "rules/ids/undefined.h"

namespace spvflow {
namespace {

const Rule use_before_definition{
    "use-before-definition", Severity::Error, "An id that is used above its definition.",
    "Only labels, functions, the operands of a phi, names, decorations, entry points and forward pointers may be named early.",
    R"(
%entry = OpLabel
         OpStore %out %sum
  %sum = OpIAdd %int %n %one
         OpReturn)"};

const Rule id_from_other_function{
    "id-from-other-function", Severity::Error, "A label, parameter or value used outside its function.",
    "A value passes between functions only as an argument, a result or through memory.", R"(
%helper = OpFunction %void None %fn
 %start = OpLabel
   %sum = OpIAdd %int %n %one
          OpReturn
          OpFunctionEnd
  %main = OpFunction %void None %fn
 %entry = OpLabel
          OpStore %out %sum
          OpReturn
          OpFunctionEnd)"};

const Rule foreign_id_in_dead_block{
    "foreign-id-in-dead-block", Severity::Warning, "Another function's value used in an unreachable block.",
    "The specification keeps a value to its function. spirv-val does not look in unreachable blocks, and drivers may.",
    R"(
%helper = OpFunction %void None %fn
 %start = OpLabel
   %sum = OpIAdd %int %n %one
          OpReturn
          OpFunctionEnd
  %main = OpFunction %void None %fn
 %entry = OpLabel
          OpReturn
  %dead = OpLabel
          OpStore %out %sum
          OpReturn
          OpFunctionEnd)"};

const DiagnosticCode use_in_own_definition{use_before_definition, "own-definition"};
const DiagnosticCode use_above_definition{use_before_definition, "above"};

void offer_move_below_definitions(Fixer& fixer, BlockId block) {
  const Function& function = fixer.function();
  BlockId anchor = block;
  for (const Inst inst : function.block(block).all())
    for (const Id id : inst.used_ids())
      if (const Definition& used = fixer.module().definition(id);
          used.block && used.op != Op::Label && inst.op() != Op::Phi && &used.section() == &function.section())
        anchor = std::max(anchor, used.block);
  if (anchor == block) return;
  move_block_below(
      fixer.offer(fmt::format("Move {} below {}", function.name(block), function.name(anchor)), Safety::Safe), anchor,
      block);
}

bool applies_group(Inst inst) { return is_one_of(inst.op(), Op::GroupDecorate, Op::GroupMemberDecorate); }

class IdChecker : public Checker {
 public:
  explicit IdChecker(const Context& context)
      : context_(context),
        function_(context.function),
        flow_(context.structure.mended_flow()),
        undefined_(context),
        dominance_(context) {}

  void visit(Inst inst) {
    block_ = context_.block;
    if (!(inst.is(trait::refers_forward) ? names_what_exists(inst) : has_only_plain_uses(inst))) [[unlikely]]
      check_uses(inst);
  }

  void finish() {
    dominance_.report();
    undefined_.report();
  }

 private:
  [[gnu::always_inline]] bool has_only_plain_uses(Inst inst) const {
    return context_.model.all_of(inst.used_ids(),
                                 [&](Id /*id*/, Defined definition) { return is_plainly_fine(definition, inst); });
  }

  // Nearly every use is of a global declared above, or of a value from earlier in the same block or a dominator.
  // A load may be of an image, which should stay in its block. Phis have rules of their own.
  [[gnu::always_inline]] bool is_plainly_fine(Defined definition, Inst user) const {
    if (!definition) return false;
    if (!definition.is_local()) return definition.comes_before(user);
    if (!definition.is_here()) return false;
    if (definition.op() == Op::Label) return user.is(trait::control_flow);
    if (user.op() == Op::Phi) return definition.is(trait::has_type);
    const BlockId block = definition.block();
    return definition.comes_before(user) &&
           (block == block_ || !block ||
            (definition.op() != Op::Load && block_ && flow_.dominators().dominates(block, block_)));
  }

  // Names, decorations and entry points may come before what they speak of.
  [[gnu::always_inline]] bool names_what_exists(Inst inst) const {
    return !block_ && !inst.is(trait::has_type | trait::type) && !applies_group(inst) &&
           context_.model.all_of(inst.used_ids(),
                                 [](Id /*id*/, Defined definition) { return static_cast<bool>(definition); });
  }

  [[gnu::noinline]] void check_uses(Inst inst) {
    if (inst.op() == Op::TypeForwardPointer) forward_pointers_.insert(ForwardPointer{inst}.pointer().id());
    for (const Operand use : operands_of(inst))
      if (const Defined definition = context_.model.definition(use.id());
          use.id() && !is_plainly_fine(definition, inst))
        check_use(use, definition);
  }

  void check_use(Operand use, Defined definition) {
    const Inst inst = use.inst;
    const bool as_label = is_label_operand(use);

    if (inst.damaged() || inst.op() == Op::RawWords || (context_.facts.fidelity != Fidelity::Exact && !block_)) return;
    if (!definition) return undefined_.add(use);
    if (!definition.is(trait::known) || (as_label && definition.op() != Op::Label)) return;
    if (context_.model.has_rival(use.id())) return;
    const bool in_phi = Phi::pair_with(use).has_value();

    if (!definition.is_here() && definition.is_local() && block_) {
      report_foreign(use, definition);
    } else if (!in_phi && !dominance_.check(use, definition) && is_early(use, definition)) {
      report_early(use, definition);
    }
  }

  bool is_early(Operand use, Defined definition) const {
    return !definition.comes_before(use.inst) && !Phi::pair_with(use) && !may_come_early(use, definition);
  }

  bool may_come_early(Operand use, Defined definition) const {
    const Inst inst = use.inst;
    if (use.kind() == WordKind::ResultType && (!inst.raw() || use.id() == inst.result()) &&
        !forward_pointers_.contains(use.id()))
      return false;
    if (applies_group(inst) && use.position == 0 && definition.op() == Op::DecorationGroup) return false;
    if (inst.is(trait::refers_forward) || inst.raw() || forward_pointers_.contains(use.id())) return true;
    if (!inst.is(trait::extended))
      return (definition.op() == Op::Function && !inst.is(trait::type) && inst.op() != Op::AsmINTEL) ||
             (definition.op() == Op::Label && inst.is(trait::control_flow));
    // In the older debug sets, a function's last operands and a composite's members may come early.
    const ExtendedSet& set = context_.model.set_of({inst});
    const Entry* entry = set.debug_info && !set.non_semantic ? Extended{inst}.entry() : nullptr;
    constexpr uint32_t first_early_operand = 11;
    return entry && use.position >= first_early_operand &&
           (entry->name == "DebugFunction" || entry->name == "DebugTypeComposite");
  }

  void report_foreign(Operand use, Defined definition) {
    const Id id = use.id();
    if (!reported_.insert(id).second) return;
    const BlockId runs_in = Phi::pair_with(use) ? function_.block_needing(use) : block_;
    const bool tolerated =
        !is_early(use, definition) && definition.op() != Op::Label && definition.op() != Op::FunctionParameter &&
        (!runs_in || !flow_.reachable(runs_in) || (use.inst.op() != Op::Phi && !dominance_.executes(use.inst)));
    if (tolerated) reported_.erase(id);
    if (function_.is_opaque() || (tolerated && !flow_.complete())) return;
    const std::string owner = context_.name(definition.function());
    Finding& finding =
        tolerated
            ? context_.report(
                  foreign_id_in_dead_block, use,
                  "{} belongs to function {}; the specification forbids using it here, though spirv-val lets it through in dead code",
                  context_.name(id), owner)
            : context_.report(id_from_other_function, use, "{} belongs to function {} and cannot be used in {}",
                              context_.name(id), owner, function_.name());
    finding.note_definition(id, "defined here");
    if (is_label_operand(use)) finding.fix([use](Fixer& fixer) { offer_other_ids(fixer, {use}); });
  }

  void report_early(Operand use, Defined definition) {
    const Id id = use.id();
    const bool own = definition.is_here();
    const bool other_block = own && block_ && definition.block() != block_ && definition.op() != Op::Label;
    // A block above its dominator has been reported for that, and one error serves all the early uses in a block.
    if (other_block && (flow_.reachable(block_) || !flow_.complete() || std::exchange(early_block_, block_) == block_))
      return;
    if (!reported_.insert(id).second) return;
    if (definition.inst() == use.inst) {
      context_.report(use_in_own_definition, use, "{} is used in its own definition; only an OpPhi may do that",
                      context_.name(id));
      return;
    }
    Finding& finding = context_.report(use_above_definition, use,
                                       "{} is used above its definition, which must come first", context_.name(id));
    finding.note_definition(id, "defined here");
    // spirv-val lets all that may be the decode function come early.
    if (constexpr uint32_t first_tensor_operand = 6;
        use.inst.op() == Op::CooperativeMatrixLoadTensorNV && use.position >= first_tensor_operand && !other_block)
      finding.tolerate();
    if (other_block) {
      finding.fix([block = block_](Fixer& fixer) { offer_move_below_definitions(fixer, block); });
    } else if (own && definition.op() != Op::Label) {
      finding.fix([use, moved = definition.inst()](Fixer& fixer) {
        if (const Inst above = fixer.function().section().previous(use.inst))
          fixer.offer(fmt::format("Move {} above this use", fixer.function().name(moved.result())), Safety::Unsafe)
              .move_after(above, moved, moved);
      });
    }
  }

  const Context& context_;
  const Function& function_;
  const Flow& flow_;
  UndefinedIds undefined_;
  DominanceCheck dominance_;
  BlockId block_;
  BlockId early_block_;
  std::set<Id> forward_pointers_;
  std::set<Id> reported_;
};

}  // namespace

extern const Topic id_uses_topic{.rules = {&use_before_definition, &id_from_other_function, &foreign_id_in_dead_block},
                                 .instruction = {on<IdChecker, Needs::Nothing>(Opcodes::all)}};

}  // namespace spvflow
