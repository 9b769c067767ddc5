#include <map>
#include <set>

#include "analysis/base/holes.h"
#include "analysis/base/spelling.h"
#include "analysis/model/uses.h"
#include "analysis/rewrite/block_order.h"
#include "rules/core/detours.h"
#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"
#include "rules/ids/other_ids.h"

namespace spvflow {
namespace {

const Rule undefined_id{
    "undefined-id", Severity::Error, "An id that nothing defines.",
    "It is misspelt, or its definition has been deleted. One id is reported once, with its other uses as notes.", R"(
 %entry = OpLabel
          OpBranch %finnish
%finish = OpLabel
          OpReturn)"};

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

const Rule use_not_dominated{
    "use-not-dominated", Severity::Error, "A value that is used where its definition may not have run.",
    "Every path to a use must pass the definition. Where paths join, an OpPhi chooses a value for each.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge
 %then = OpLabel
  %sum = OpIAdd %int %n %one
         OpBranch %merge
%merge = OpLabel
         OpStore %out %sum
         OpReturn)"};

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

const Rule image_crosses_blocks{
    "image-crosses-blocks", Severity::Hint, "An image or sampler loaded in one block and used in another.",
    "The specification wants it loaded in the block that consumes it. spirv-val lets this through and compilers emit it, "
    "but some drivers cannot carry such a value across a branch.",
    R"(
           OpCapability Shader
           OpMemoryModel Logical GLSL450
           OpEntryPoint GLCompute %main "main" %nearest
           OpExecutionMode %main LocalSize 1 1 1
   %void = OpTypeVoid
     %fn = OpTypeFunction %void
%sampler = OpTypeSampler
%uniform = OpTypePointer UniformConstant %sampler
%nearest = OpVariable %uniform UniformConstant
   %main = OpFunction %void None %fn
  %entry = OpLabel
 %loaded = OpLoad %sampler %nearest
           OpBranch %next
   %next = OpLabel
   %copy = OpCopyObject %sampler %loaded
           OpReturn
           OpFunctionEnd)"};

void offer_move_below_definitions(Fixer& fixer, BlockId block) {
  const Function& function = fixer.function();
  BlockId anchor = block;
  for (const Inst inst : function.block(block).all())
    for (const Token& token : inst.operands())
      if (const Definition& used = fixer.module().definition(token.id());
          used.block && used.op != Op::Label && inst.op() != Op::Phi && &used.section() == &function.section())
        anchor = std::max(anchor, used.block);
  if (anchor == block) return;
  move_block_below(
      fixer.offer(fmt::format("Move {} below {}", function.name(block), function.name(anchor)), Safety::Safe), anchor,
      block);
}

void offer_load_at_use(Fixer& fixer, Id value, Operand use) {
  const Function& function = fixer.function();
  const Inst load = fixer.module().definition(value).inst();
  fixer
      .offer(fmt::format("Load {} in {}", function.name(value), function.name(function.block_of(use.inst))),
             Safety::Unsafe)
      .move_after(function.section().previous(use.inst), load, load);
}

void report_undefined(const Context& context, const std::vector<Operand>& uses) {
  const Id id = uses[0].id();
  Finding& finding =
      is_label_operand(uses[0])
          ? context.report(undefined_id, uses[0].span(), "no block of {} has the label {}", context.function.name(),
                           context.name(id))
          : context.report(undefined_id, uses[0].span(), "{} is not defined in this module", context.name(id));
  finding.undefined = id;
  for (const Operand use : std::span(uses).subspan(1)) finding.note(use.span(), "also used here");
  finding.fix([uses](Fixer& fixer) { offer_other_ids(fixer, uses); });
}

class IdChecker {
 public:
  explicit IdChecker(const Context& context)
      : context_(context), function_(context.function), flow_(context.structure.mended_flow()), detours_(context) {}

  void run() {
    for (const InstRange code : context_.portion.runs) check(code);
    for (const auto& [position, uses] : undominated_) report_undominated(uses);
    for (const std::vector<Operand>& uses : undefined_) report_undefined(context_, uses);
  }

 private:
  void enter(BlockId block) {
    block_ = block;
    executes_ = block && flow_.reachable(block) && !function_.is_opaque();
  }

  void check(InstRange code) {
    enter(BlockId(function_.blocks_starting_in(code).first - 1));
    if (const Inst end = block_ ? function_.block(block_).terminator : Inst();
        end && code.first && end.comes_before(code.first))
      executes_ = false;
    Id latest;  // the last value of this block, which the next instruction nearly always uses
    for (const Inst inst : code) {
      if (inst.op() == Op::Label) enter(BlockId(block_.value + 1));
      if (inst.op() == Op::TypeForwardPointer) forward_pointers_.insert(ForwardPointer{inst}.pointer().id());

      const auto operands = inst.operands();
      for (size_t i = 0; i < operands.size(); ++i) {
        if (!operands[i].is_use()) continue;
        const Id id(operands[i].value);
        if (id == latest || fine_above_[id.value % fine_above_.size()] == id) continue;
        const Defined definition = context_.model.definition(id);
        if (!is_plainly_fine(definition, inst)) {
          check_use({inst, static_cast<uint32_t>(i)}, definition);
        } else if (!definition.is_local()) {
          fine_above_[id.value % fine_above_.size()] = id;
        }
      }
      if (const Id result = inst.result()) latest = inst.op() == Op::Label ? Id() : result;

      if (inst.is(trait::terminator)) executes_ = false;
    }
  }

  // Nearly every use is of a global declared above, or of a value from earlier in the same block.
  bool is_plainly_fine(Defined definition, Inst user) const {
    if (!definition) return false;
    if (definition.op() == Op::Label) return user.is(trait::control_flow) && definition.is_here();
    const bool at_hand = !definition.is_local() || (definition.block() == block_ && definition.is_here());
    return at_hand && definition.comes_before(user);
  }

  [[gnu::noinline]] void check_use(Operand use, Defined definition) {
    const Inst inst = use.inst;
    const bool as_label = is_label_operand(use);

    if (inst.damaged() || inst.op() == Op::RawWords || (context_.facts.fidelity != Fidelity::Exact && !block_)) return;
    if (!definition) return note_undefined(use);
    if (!has(definition.op(), trait::known) || (as_label && definition.op() != Op::Label)) return;
    if (context_.model.has_rival(use.id())) return;
    const bool in_phi = Phi::pair_with(use).has_value();

    if (!definition.is_here() && definition.is_local() && block_) {
      report_foreign(use, definition);
    } else if (!in_phi && !check_dominance(use, definition) && is_early(use, definition)) {
      report_early(use, definition);
    }
  }

  void note_undefined(Operand use) {
    if (context_.lost_labels.accounts_for(use.id()) || may_be_defined_elsewhere(use)) return;
    const auto [place, is_new] = places_of_undefined_.try_emplace(use.id(), undefined_.size());
    if (is_new) undefined_.emplace_back();
    undefined_[place->second].push_back(use);
  }

  // Of a fragment's ids, only the labels of a function with no holes are sure to be here.
  bool may_be_defined_elsewhere(Operand use) {
    if (context_.facts.fidelity != Fidelity::Partial) return false;
    if (!is_label_operand(use) || use.inst.raw() || function_.is_opaque() || context_.structure.holes().any() ||
        is_hole(context_.name(use.id())))
      return true;
    if (!has_holed_labels_)
      has_holed_labels_ = std::ranges::any_of(std::views::iota(size_t{0}, function_.size()),
                                              [&](size_t block) { return is_hole(context_.name(BlockId(block))); });
    return *has_holed_labels_;
  }

  bool is_early(Operand use, Defined definition) const {
    return !definition.comes_before(use.inst) && !Phi::pair_with(use) && !may_come_early(use, definition);
  }

  bool may_come_early(Operand use, Defined definition) const {
    const Inst inst = use.inst;
    if (inst.is(trait::refers_forward) || inst.raw() || forward_pointers_.contains(use.id())) return true;
    if (!inst.is(trait::extended))
      return definition.op() == Op::Function || (definition.op() == Op::Label && inst.is(trait::control_flow));
    // In the older debug sets, a function's last operands and a composite's members may come early.
    const ExtendedSet set = context_.model.set_of({inst});
    const Entry* entry = set.debug_info && !set.non_semantic ? Extended{inst}.entry_in(set) : nullptr;
    constexpr uint32_t first_early_operand = 11;
    return entry && use.position >= first_early_operand &&
           (entry->name == "DebugFunction" || entry->name == "DebugTypeComposite");
  }

  // True if it reported.
  bool check_dominance(Operand use, Defined definition) {
    if (!executes_ || !definition.block() || definition.block() == block_ || definition.op() == Op::Label) return false;
    if (flow_.dominators().dominates(definition.block(), block_)) {
      if (definition.op() == Op::Load) check_image(use, definition);
      return false;
    }
    const Inst terminator = function_.block(definition.block()).terminator;
    // Under a repeated label, the message would name one block twice.
    if ((!terminator || definition.comes_before(terminator)) &&
        function_.name(definition.block()) != function_.name(block_))
      undominated_[definition.inst().span().begin + definition.inst().chunk().offset_in_section].push_back(use);
    return true;
  }

  void check_image(Operand use, Defined definition) {
    if (!context_.model.type(definition.type_id()).is_image_or_sampler()) return;
    const Id id = definition.inst().result();
    if (!context_.facts.shader || context_.facts.bindless_textures || use.inst.is(trait::extended) ||
        !reported_.insert(id).second)
      return;
    context_
        .report(
            image_crosses_blocks, use.span(),
            "{} is loaded in {} and used in {}; the specification wants it loaded where it is used, though spirv-val lets this through",
            context_.name(id), context_.name(definition.block()), context_.name(block_))
        .note_definition(id, "loaded here")
        .fix([id, use](Fixer& fixer) { offer_load_at_use(fixer, id, use); });
  }

  void report_foreign(Operand use, Defined definition) {
    const Id id = use.id();
    if (!reported_.insert(id).second) return;
    const BlockId runs_in = Phi::pair_with(use) ? function_.block_needing(use) : block_;
    const bool tolerated = !is_early(use, definition) && definition.op() != Op::Label &&
                           definition.op() != Op::FunctionParameter &&
                           (!runs_in || !flow_.reachable(runs_in) || (use.inst.op() != Op::Phi && !executes_));
    if (tolerated) reported_.erase(id);
    if (function_.is_opaque() || (tolerated && !flow_.complete())) return;
    const std::string owner = context_.name(definition.function());
    Finding& finding =
        tolerated
            ? context_.report(
                  foreign_id_in_dead_block, use.span(),
                  "{} belongs to function {}; the specification forbids using it here, though spirv-val lets it through in dead code",
                  context_.name(id), owner)
            : context_.report(id_from_other_function, use.span(), "{} belongs to function {} and cannot be used in {}",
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
      context_.report(use_before_definition, use.span(), "{} is used in its own definition; only an OpPhi may do that",
                      context_.name(id));
      return;
    }
    Finding& finding = context_.report(use_before_definition, use.span(),
                                       "{} is used above its definition, which must come first", context_.name(id));
    finding.note_definition(id, "defined here");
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

  void report_undominated(const std::vector<Operand>& uses) {
    const Id id = uses[0].id();
    const BlockId home = context_.model.definition(id).block();
    const BlockId block = function_.block_of(uses[0].inst);
    Finding& finding =
        context_.report(use_not_dominated, uses[0].span(), "{} is defined in {}, which does not always run before {}",
                        context_.name(id), context_.name(home), context_.name(block));
    finding.note_definition(id, "defined here");
    detours_.explain(finding, block, home);
    for (Operand use : std::span(uses).subspan(1)) finding.note(use.span(), "also used here");
    finding.fix([id, uses](Fixer& fixer) { offer_phi_at_join(fixer, id, uses); });
  }

  const Context& context_;
  const Function& function_;
  const Flow& flow_;
  Detours detours_;
  BlockId block_;
  BlockId early_block_;
  std::array<Id, 32> fine_above_;  // globals that are known to be defined above
  bool executes_ = false;
  std::optional<bool> has_holed_labels_;
  std::set<Id> forward_pointers_;
  std::set<Id> reported_;
  std::vector<std::vector<Operand>> undefined_;
  std::map<Id, size_t> places_of_undefined_;
  std::map<uint32_t, std::vector<Operand>> undominated_;  // by where the value is defined
};

void check_uses(const Context& context) { IdChecker(context).run(); }

// Functions that were pasted without what stands above them are one slip.
void check_for_declarations(const ModuleContext& context) {
  if (context.module.origin().shortfall != Shortfall::NoDeclarations) return;
  Operand first;
  std::set<Id> missing;
  for_each_use(context.module, [&](Id id, Operand use) {
    if (context.module.definition(id) || is_label_operand(use)) return;
    missing.insert(id);
    // Not at a constant that a fix has put above them, or that fix would seem to bring an error.
    if (!first && use.inst.chunk().section->is_function()) first = use;
  });
  if (!first) return;
  context.report(undefined_id, first.span(), "the declarations above this code are missing, so {}{} not defined",
                 context.module.ids.name(first.id()),
                 missing.size() > 1 ? fmt::format(" and {} are", counted(missing.size() - 1, "other id")) : " is");
}

}  // namespace

extern const Topic id_uses_topic{.rules = {&undefined_id, &use_before_definition, &id_from_other_function,
                                           &use_not_dominated, &foreign_id_in_dead_block, &image_crosses_blocks},
                                 .check_code = check_uses,
                                 .check_module = check_for_declarations};

}  // namespace spvflow
