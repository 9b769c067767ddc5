// SPV_QCOM_image_processing and its sequel, whose textures and samplers are decorated for their one purpose.

#include "rules/images/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode processing_not_loaded{rule::bad_image_use, "processing-source"};
const DiagnosticCode processing_undecorated{rule::bad_image_use, "processing-decoration"};
const DiagnosticCode only_for_processing{rule::bad_image_use, "only-for-processing"};

enum class SampledPart : uint8_t { Texture = 1, Sampler = 2 };  // as operands of OpSampledImage

// What gives this part of a sampled image. None if that cannot be seen from here.
Defined source_of_part(const Model& model, Id sampled, SampledPart part) {
  const Defined whole = model.definition(sampled);
  const bool is_combined = whole.op() == Op::SampledImage && whole.sound() && whole.is_here();
  return is_combined ? model.definition(whole.inst().id(static_cast<size_t>(part))) : whole;
}

Id pointer_loaded_by(Defined value) {
  return value.op() == Op::Load && value.sound() && value.is_here() ? Load{value.inst()}.pointer().id() : Id();
}

void need_processing_decoration(Typing& typing, Operand sampled, SampledPart part, spv::Decoration decoration) {
  const Defined source = source_of_part(typing.model, sampled.id(), part);
  if (!source.sound() || !typing.facts.is_whole()) return;
  const std::string_view noun = part == SampledPart::Texture ? "texture" : "sampler";
  if (source.op() != Op::Load)
    typing.refuse(processing_not_loaded, sampled,
                  "the {} of {} must be loaded straight from a variable with the decoration {}, but comes from an {}",
                  noun, typing.name(sampled), enumerant_name(decoration), name_of(source));
  if (const Id pointer = pointer_loaded_by(source); pointer && !typing.model.has_decoration(pointer, decoration))
    typing.fail({processing_undecorated,
                 sampled,
                 fmt::format("{} needs the decoration {} on {}, from which the {} of {} is loaded", typing.operation(),
                             enumerant_name(decoration), typing.model.name(pointer), noun, typing.name(sampled)),
                 {pointer}});
}

void check_weighted_sample(Typing& typing) {
  need_processing_decoration(typing, typing.operand(2), SampledPart::Texture, spv::Decoration::WeightTextureQCOM);
}

void check_block_match(Typing& typing) {
  const bool has_window = is_one_of(typing.op, Op::ImageBlockMatchWindowSADQCOM, Op::ImageBlockMatchWindowSSDQCOM);
  // The target and the reference.
  for (const Operand sampled : {typing.operand(0), typing.operand(2)}) {
    need_processing_decoration(typing, sampled, SampledPart::Texture, spv::Decoration::BlockMatchTextureQCOM);
    if (has_window)
      need_processing_decoration(typing, sampled, SampledPart::Sampler, spv::Decoration::BlockMatchSamplerQCOM);
  }
}

}  // namespace

void check_not_for_processing(Typing& typing, const ImageValue& image) {
  using enum spv::Decoration;
  if (!typing.facts.declares(spv::Capability::TextureSampleWeightedQCOM) &&
      !typing.facts.declares(spv::Capability::TextureBlockMatchQCOM) &&
      !typing.facts.declares(spv::Capability::TextureBlockMatch2QCOM))
    return;
  for (const SampledPart part : {SampledPart::Texture, SampledPart::Sampler}) {
    const Id pointer = pointer_loaded_by(source_of_part(typing.model, image.operand.id(), part));
    for (const spv::Decoration decoration : {WeightTextureQCOM, BlockMatchTextureQCOM, BlockMatchSamplerQCOM})
      if (pointer && typing.model.has_decoration(pointer, decoration))
        typing.fail({only_for_processing,
                     image.operand,
                     fmt::format("{} cannot use {}: it comes from {}, which {} sets aside for image processing",
                                 typing.operation(), typing.name(image.operand), typing.model.name(pointer),
                                 enumerant_name(decoration)),
                     {pointer}});
  }
}

extern const Topic image_processing_topic{
    .types = {{{Op::ImageSampleWeightedQCOM}, check_weighted_sample},
              {{Op::ImageBlockMatchSADQCOM, Op::ImageBlockMatchSSDQCOM, Op::ImageBlockMatchWindowSADQCOM,
                Op::ImageBlockMatchWindowSSDQCOM, Op::ImageBlockMatchGatherSADQCOM, Op::ImageBlockMatchGatherSSDQCOM},
               check_block_match}}};

}  // namespace spvflow
