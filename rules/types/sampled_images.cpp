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
  for (const Operand operand : operands_from(combination, 0)) instruction.append(" ").append(text_of(operand));
  BlockId block;
  std::string name;
  for (const Operand use : uses) {
    if (std::exchange(block, function.block_of(use.inst)) != function.block_of(use.inst)) {
      name = patch.fresh_id(function.name(combination.result()), combination.result());
      patch.insert_before(use.inst, fmt::format("{} = {}", name, instruction));
      // NonUniform and the like must hold of the copy too.
      for (const Operand mention : fixer.uses(combination.result()))
        if (const Decorate decorate{mention.inst}; mention.inst.op() == Op::Decorate && !decorate.argument(0)) {
          patch.insert_after(mention.inst, fmt::format("OpDecorate {} {}", name, text_of(decorate.decoration())));
        } else if (mention.inst.op() == Op::GroupDecorate) {
          patch.append_operands(mention.inst, name);
        }
    }
    patch.replace(use, name);
  }
}

bool may_take_image(const Entry& opcode) {
  return opcode.is(trait::needs_block) && !opcode.is(trait::computes | trait::control_flow | trait::extended);
}

class SampledImageChecker : public Checker {
 public:
  explicit SampledImageChecker(const Context& context)
      : context_(context),
        applies_((context.section.traits & trait::combines_image) != 0 && context.function.is_readable() &&
                 context.facts.fidelity == Fidelity::Exact) {}

  void visit(Inst inst) override {
    if (!applies_ || !context_.block) return;
    for (const Operand use : operands_of(inst))
      if (const Defined definition = context_.model.definition(use.id()); definition.op() == Op::SampledImage &&
                                                                          definition.sound() && definition.block() &&
                                                                          definition.block() != context_.block)
        strays_[use.id()].push_back(use);
  }

  void finish() override {
    for (const auto& [id, uses] : strays_) {
      const Defined definition = context_.model.definition(id);
      context_
          .report(sampled_image_crosses_blocks, uses[0], "{} is combined in {}, so it cannot be used in {}",
                  context_.name(id), context_.name(definition.block()),
                  context_.name(context_.function.block_of(uses[0].inst)))
          .note_definition(id, "combined here")
          .fix([combination = definition.inst(), all = uses](Fixer& fixer) {
            offer_combining_again(fixer, combination, all);
          });
    }
  }

 private:
  const Context& context_;
  bool applies_;
  std::map<Id, std::vector<Operand>> strays_;
};

}  // namespace

extern const Topic sampled_images_topic{.rules = {&sampled_image_crosses_blocks},
                                        .instruction = {on<SampledImageChecker>(may_take_image, Needs::SoundText)}};

}  // namespace spvflow
