#include "rules/ids/dominance.h"

#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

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

void offer_load_at_use(Fixer& fixer, Id value, Operand use) {
  const Function& function = fixer.function();
  const Inst load = fixer.module().definition(value).inst();
  fixer
      .offer(fmt::format("Load {} in {}", function.name(value), function.name(function.block_of(use.inst))),
             Safety::Unsafe)
      .move_after(function.section().previous(use.inst), load, load);
}

}  // namespace

bool DominanceCheck::check(Operand use, Defined definition) {
  if (!executes(use.inst) || !definition.block() || definition.block() == context_.block ||
      definition.op() == Op::Label)
    return false;
  if (flow_.dominators().dominates(definition.block(), context_.block)) {
    if (definition.op() == Op::Load && context_.is_on(image_crosses_blocks)) check_image(use, definition);
    return false;
  }
  const Inst terminator = function_.block(definition.block()).terminator;
  // Under a repeated label, the message would name one block twice.
  if ((!terminator || definition.comes_before(terminator)) &&
      function_.name(definition.block()) != function_.name(context_.block))
    undominated_[{definition.inst().code().index, definition.inst().index()}].push_back(use);
  return true;
}

void DominanceCheck::check_image(Operand use, Defined definition) {
  if (!context_.model.type(definition.type_id()).is_image_or_sampler()) return;
  const Id id = definition.inst().result();
  if (!context_.facts.shader || context_.facts.bindless_textures || use.inst.is(trait::extended) ||
      !reported_.insert(id).second)
    return;
  context_
      .report(
          image_crosses_blocks, use,
          "{} is loaded in {} and used in {}; the specification wants it loaded where it is used, though spirv-val lets this through",
          context_.name(id), context_.name(definition.block()), context_.name(context_.block))
      .note_definition(id, "loaded here")
      .fix([id, use](Fixer& fixer) { offer_load_at_use(fixer, id, use); });
}

void DominanceCheck::report_undominated(const std::vector<Operand>& uses) {
  const Id id = uses[0].id();
  const BlockId home = context_.model.definition(id).block();
  const BlockId block = function_.block_of(uses[0].inst);
  Finding& finding =
      context_.report(use_not_dominated, uses[0], "{} is defined in {}, which does not always run before {}",
                      context_.name(id), context_.name(home), context_.name(block));
  finding.note_definition(id, "defined here");
  counterexamples_.explain(finding, block, home);
  for (Operand use : std::span(uses).subspan(1)) finding.note(use, "also used here");
  finding.fix([id, uses](Fixer& fixer) { offer_phi_at_join(fixer, id, uses); });
}

void DominanceCheck::report() {
  for (const auto& [position, uses] : undominated_) report_undominated(uses);
}

extern const Topic dominance_topic{.rules = {&use_not_dominated, &image_crosses_blocks}};

}  // namespace spvflow
