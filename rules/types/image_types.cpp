// Declarations of images.

#include "rules/core/type_words.h"
#include "rules/types/shared.h"

namespace spvflow {
namespace {

constexpr uint32_t format_position = 6;

// The name of a format ends in its kind of number: Rgba8ui, R32i, Rgba16f or Rgba8.
void check_format(Typing& typing, const TypeShape& texel) {
  const Operand format = typing.operand(format_position);
  const std::string_view name = enumerant_name(format.as<spv::ImageFormat>().value_or(spv::ImageFormat::Unknown));
  if (name.empty() || name == "Unknown") return;
  TypeForm form{name.ends_with("i") ? scalar::integers : scalar::floats, 1};
  form.width = name.starts_with("R64") ? 64 : 32;
  // An access may say how to extend the sign, so signedness is free.
  if (form.admits(texel)) return;
  typing.fail({rule::bad_type_declaration,
               format,
               fmt::format("the format {} does not hold {} (VUID-StandaloneSpirv-Image-04965)", name,
                           type_in_words(typing.model, texel.id)),
               {texel.id}});
}

void check_image_type(Typing& typing) {
  const TypeShape texel = typing.named_type(typing.operand(0));
  if (!typing.model.type(typing.inst.result())) return;
  const Image image = typing.model.type(typing.inst.result()).image();
  const auto refuse = [&](uint32_t position, std::string_view why) {
    typing.refuse(rule::bad_type_declaration, typing.operand(position), "{}", why);
  };
  if (texel.modelled && !texel.type.is_void() && !TypeForm{scalar::numbers, 1}.admits(texel))
    refuse(0, fmt::format("an image's sampled type is a scalar number, or void, but {} is given {}", typing.subject(),
                          type_in_words(typing.model, texel.id)));
  if (image.dimension == spv::Dim::SubpassData && (image.sampled != Image::for_storage || image.format != 0))
    refuse(1, "an input attachment has the Sampled operand 2 and the format Unknown");
  if (image.dimension != spv::Dim::SubpassData && image.axes() > 0 && image.multisampled &&
      image.sampled == Image::for_storage && typing.facts.is_whole() &&
      !typing.facts.declares(spv::Capability::StorageImageMultisample))
    refuse(1, "a multisampled storage image needs the capability StorageImageMultisample");
  if (!typing.target.is_vulkan() || !texel.modelled) return;
  if (image.dimension == spv::Dim::SubpassData && image.arrayed)
    refuse(1, "an input attachment is not arrayed (VUID-StandaloneSpirv-OpTypeImage-06214)");
  if (texel.width != 32 && (texel.width != 64 || texel.scalar == scalar::floats) && texel.width != 16)
    refuse(
        0,
        fmt::format(
            "Vulkan's images hold 32-bit numbers or 64-bit integers, but {} is given {} (VUID-StandaloneSpirv-OpTypeImage-04656)",
            typing.subject(), type_in_words(typing.model, texel.id)));
  if (texel.width >= 32) check_format(typing, texel);
}

void check_sampled_image_type(Typing& typing) {
  const TypeShape image = typing.named_type(typing.operand(0));
  const auto refuse = [&](std::string_view demand) {
    typing.refuse(rule::bad_type_declaration, typing.operand(0), "{}, but {} is given {}", demand, typing.subject(),
                  type_in_words(typing.model, image.id));
  };
  if (image.modelled && image.type.op() != Op::TypeImage) refuse("a sampled image holds an image");
  if (image.type.op() == Op::TypeImage && image.type.image().sampled == Image::for_storage)
    refuse("a sampled image cannot hold a storage image, whose Sampled operand is 2");
}

}  // namespace

extern const Topic image_types_topic{
    .types = {{{Op::TypeImage}, check_image_type}, {{Op::TypeSampledImage}, check_sampled_image_type}}};

}  // namespace spvflow
