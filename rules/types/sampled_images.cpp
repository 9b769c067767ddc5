#include <map>

#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule sampled_image_crosses_blocks{
    "sampled-image-crosses-blocks", Severity::Error, "The result of OpSampledImage used in another block.",
    "Hardware keeps an image and its sampler apart, so the two are combined in the block that consumes them.", R"(
    %plane = OpTypeImage %int 2D 0 0 0 1 Unknown
  %sampler = OpTypeSampler
     %both = OpTypeSampledImage %plane
    %image = OpUndef %plane
  %nearest = OpUndef %sampler
     %main = OpFunction %void None %fn
    %entry = OpLabel
 %combined = OpSampledImage %both %image %nearest
             OpBranch %next
     %next = OpLabel
    %again = OpImage %plane %combined
             OpReturn
             OpFunctionEnd)"};

// `uses` are in text order.
void offer_combining_again(Fixer& fixer, Inst combination, const std::vector<Operand>& uses) {
  const Function& function = fixer.function();
  Patch& patch =
      fixer.offer(fmt::format("Repeat the OpSampledImage of {} where it is used", function.name(combination.result())),
                  Safety::Safe);
  std::string instruction = "OpSampledImage";
  for (const Operand operand : operands_from(combination, 0)) instruction.append(" ").append(operand.text());
  BlockId block;
  std::string name;
  for (const Operand use : uses) {
    if (std::exchange(block, function.block_of(use.inst)) != function.block_of(use.inst)) {
      name = patch.fresh_id(function.name(combination.result()), combination.result());
      patch.insert_before(use.inst, fmt::format("{} = {}", name, instruction));
      // NonUniform and the like must hold of the copy too.
      for (const Operand mention : fixer.uses(combination.result()))
        if (const Decorate decorate{mention.inst}; mention.inst.op() == Op::Decorate && !decorate.argument(0)) {
          patch.insert_after(mention.inst, fmt::format("OpDecorate {} {}", name, decorate.decoration().text()));
        } else if (mention.inst.op() == Op::GroupDecorate) {
          patch.append_operands(mention.inst, name);
        }
    }
    patch.replace(use, name);
  }
}

void check_sampled_images(const Context& context) {
  if (!(context.section.traits & trait::combines_image) || !context.function.is_readable() ||
      context.facts.fidelity != Fidelity::Exact)
    return;
  std::map<Id, std::vector<Operand>> strays;
  for (const InstRange run : context.portion.runs)
    for (const Inst inst : run) {
      if (!inst.sound() || inst.is(trait::computes | trait::control_flow | trait::extended)) continue;
      for (const Operand use : operands_from(inst, 0))
        if (const Defined definition = context.model.definition(use.id());
            definition.op() == Op::SampledImage && definition.sound() && definition.block())
          if (const BlockId block = context.function.block_of(inst); block && block != definition.block())
            strays[use.id()].push_back(use);
    }
  for (const auto& [id, uses] : strays) {
    const Defined definition = context.model.definition(id);
    context
        .report(sampled_image_crosses_blocks, uses[0].span(), "{} is combined in {}, so it cannot be used in {}",
                context.name(id), context.name(definition.block()),
                context.name(context.function.block_of(uses[0].inst)))
        .note_definition(id, "combined here")
        .fix([combination = definition.inst(), all = uses](Fixer& fixer) {
          offer_combining_again(fixer, combination, all);
        });
  }
}

}  // namespace

extern const Topic sampled_images_topic{.rules = {&sampled_image_crosses_blocks}, .check_code = check_sampled_images};

}  // namespace spvflow
