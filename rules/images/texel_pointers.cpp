// Pointers to texels, which are for atomics.

#include "rules/images/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode texel_pointer_sample{rule::bad_image_use, "texel-pointer-sample"};
const DiagnosticCode texel_pointer_format{rule::bad_image_use, "atomic-format",
                                          "VUID-StandaloneSpirv-OpImageTexelPointer-04658"};
const DiagnosticCode untyped_texel_pointer_format{rule::bad_image_use, "untyped-atomic-format",
                                                  "VUID-StandaloneSpirv-OpUntypedImageTexelPointerEXT-11416"};

// How many 16-bit floats an atomic of SPV_NV_shader_atomic_fp16_vector takes from this image; 0 if it takes none.
uint8_t atomic_halves_in(const Facts& facts, const Image& image) {
  if (surely_lacks(facts, spv::Capability::AtomicFloat16VectorNV)) return 0;
  const auto format = static_cast<spv::ImageFormat>(image.format);
  if (format == spv::ImageFormat::Rg16f) return 2;
  return format == spv::ImageFormat::Rgba16f ? 4 : 0;
}

void check_texel_pointee(Typing& typing, const ImageValue& image) {
  if (typing.result.type.op() != Op::TypePointer) return;
  const TypeShape texel = typing.shape(typing.result.type.inner_id());
  const uint8_t halves = atomic_halves_in(typing.facts, image.image);
  if (!texel.modelled || texel.id == image.type.inner_id() ||
      (halves != 0 && TypeForm{scalar::floats, halves, 16}.admits(texel)))
    return;
  const std::string sampled = typing.model.name(image.type.inner_id());
  typing.want(typing.result, "a pointer to the image's sampled type, " + sampled, image.type.id());
  typing.suggest_result("OpTypePointer Image " + sampled);
}

void check_texel_place(Typing& typing, const ImageValue& image, const Value& coordinate, const Value& sample) {
  using enum spv::Dim;
  need_dimension(typing, image, {Dim1D, Dim2D, Dim3D, Cube, Rect, Buffer});
  if (image.image.arrayed) need_dimension(typing, image, {Dim1D, Dim2D, Cube});
  // A cube's layer and face share a coordinate.
  const uint32_t count = image.image.dimension == Cube ? 3 : image.image.coordinates();
  typing.need(coordinate, {scalar::integers, static_cast<uint8_t>(image.image.axes() == 0 ? 0 : count), 32});
  if (typing.need(sample, {scalar::integers, 1}) && !image.image.multisampled &&
      typing.model.constant(sample.operand.id()).bits() != 0U)
    typing.refuse(texel_pointer_sample, sample.operand, "{} is not multisampled, so the sample must be the constant 0",
                  typing.name(image.operand));
}

void check_atomic_format(Typing& typing, const ImageValue& image) {
  using enum spv::ImageFormat;
  constexpr std::array atomic = {R32f, R32i, R32ui, R64i, R64ui};
  const auto format = static_cast<spv::ImageFormat>(image.image.format);
  if (std::ranges::count(atomic, format) == 0 && atomic_halves_in(typing.facts, image.image) == 0)
    refuse_image(typing, typing.op == Op::ImageTexelPointer ? texel_pointer_format : untyped_texel_pointer_format,
                 image,
                 fmt::format("has the format {}, but Vulkan's atomics need R32f, R32i, R32ui, R64i or R64ui",
                             enumerant_name(format)));
}

// The type of the image, which an untyped instruction names itself.
Type image_pointed_to(Typing& typing, const Value& pointer) {
  if (typing.op == Op::UntypedImageTexelPointerEXT) {
    typing.need(pointer, Op::TypeUntypedPointerKHR, "an untyped pointer");
    const Value named{typing.named_type(typing.operand(0)), typing.operand(0)};
    return typing.need(named, Op::TypeImage, "an image type") ? named.type : Type();
  }
  const Type image = pointer.type.op() == Op::TypePointer ? pointer.type.inner() : Type();
  if (pointer.id && (pointer.type.op() != Op::TypePointer || (image && image.op() != Op::TypeImage)))
    typing.want(pointer, "a pointer to an image");
  return image;
}

void check_texel_pointer(Typing& typing) {
  const uint32_t first = typing.op == Op::UntypedImageTexelPointerEXT ? 1 : 0;
  const Value pointer = typing.value(typing.operand(first));
  const Type type = image_pointed_to(typing, pointer);
  if (const Type result = typing.result.type;
      result && (!result.is_pointer() || result.storage_class() != spv::StorageClass::Image))
    typing.want(typing.result, "a pointer into the storage class Image");
  if (type.op() != Op::TypeImage) return;
  const ImageValue image{pointer.operand, type, type.image()};
  check_texel_pointee(typing, image);
  check_texel_place(typing, image, typing.value(typing.operand(first + 1)), typing.value(typing.operand(first + 2)));
  if (typing.target.is_vulkan()) check_atomic_format(typing, image);
}

}  // namespace

extern const Topic texel_pointers_topic{
    .types = {{{Op::ImageTexelPointer, Op::UntypedImageTexelPointerEXT}, check_texel_pointer}}};

}  // namespace spvflow
