// Combining an image with a sampler, and where the result may go.

#include <map>

#include "rules/images/shared.h"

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

const DiagnosticCode sampled_image_passed_on{rule::bad_image_use, "sampled-image-passed-on"};

void check_sampled_image(Typing& typing) {
  constexpr size_t access_qualifier = 7;
  const auto [image, sampler] = typing.arguments<2>();
  typing.need(image, Op::TypeImage, "an image");
  typing.need(sampler, Op::TypeSampler, "a sampler");
  const ImageValue held = need_image(typing, typing.result, Op::TypeSampledImage);
  if (!held || image.type.op() != Op::TypeImage) return;
  if (held.image != image.type.image() || held.type.inner_id() != image.type.inner_id() ||
      held.type.number_operand(access_qualifier) != image.type.number_operand(access_qualifier))
    typing.want(typing.result, "a sampled image of " + typing.model.name(image.id), image.operand.id());
}

void check_image_of_sampled(Typing& typing) {
  if (const ImageValue image = need_image(typing, typing.arguments<1>()[0], Op::TypeSampledImage))
    typing.need_type(typing.result, image.type.id(), "the image type of", image.operand.id());
}

// For the instructions that take a value of any type. The others refuse a sampled image by its type.
void check_no_combination_passed(Typing& typing) {
  if ((typing.inst.section().traits & trait::combines_image) == 0) return;
  if (typing.op == Op::Store && !surely_lacks(typing.facts, spv::Capability::BindlessTextureNV)) return;
  for (const Operand use : typing.operands_after(0))
    if (const Defined definition = typing.model.definition(use.id());
        definition.op() == Op::SampledImage && definition.sound())
      typing.refuse(sampled_image_passed_on, use,
                    "{} cannot take {}, the result of an OpSampledImage; pass the image and the sampler apart, and "
                    "combine them where they are sampled",
                    typing.operation(), typing.name(use));
}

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

bool combines_images(const Context& context) {
  return (context.section.traits & trait::combines_image) != 0 && context.function.is_readable() &&
         in_exact_text(context);
}

class SampledImageChecker : public Checker {
 public:
  explicit SampledImageChecker(const Context& context) : context_(context) {}

  void visit(Inst inst) {
    if (!context_.block) return;
    for (const Operand use : operands_of(inst))
      if (const Defined definition = context_.model.definition(use.id()); definition.op() == Op::SampledImage &&
                                                                          definition.sound() && definition.block() &&
                                                                          definition.block() != context_.block)
        strays_[use.id()].push_back(use);
  }

  void finish() {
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
  std::map<Id, std::vector<Operand>> strays_;
};

}  // namespace

extern const Topic sampled_images_topic{
    .rules = {&sampled_image_crosses_blocks},
    .types = {{{Op::SampledImage}, check_sampled_image},
              {{Op::Image}, check_image_of_sampled},
              {{Op::Store, Op::FunctionCall, Op::ReturnValue, Op::Select, Op::CompositeConstruct, Op::CompositeInsert,
                Op::CopyLogical, Op::FragmentFetchAMD, Op::FragmentMaskFetchAMD, Op::ConvertSampledImageToUNV},
               check_no_combination_passed}},
    .instruction = {on<SampledImageChecker, Needs::SoundText>(may_take_image).only(combines_images)}};

}  // namespace spvflow
