// Instructions that sample, gather, fetch, read or write texels.

#include "rules/core/type_words.h"
#include "rules/images/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode other_texel_type{rule::type_mismatch, "texel-type"};
const DiagnosticCode sparse_result{rule::type_mismatch, "sparse-result"};
const DiagnosticCode vulkan_read_result{rule::type_mismatch, "vulkan-read-result", "VUID-StandaloneSpirv-Result-04780"};
const DiagnosticCode opencl_read_result{rule::type_mismatch, "opencl-read-result"};
const DiagnosticCode sampling_multisampled{rule::bad_image_use, "multisampled"};
const DiagnosticCode projecting_arrayed{rule::bad_image_use, "projected-array"};
const DiagnosticCode depth_of_volume{rule::bad_image_use, "depth-of-3d", "VUID-StandaloneSpirv-OpImage-04777"};
const DiagnosticCode gather_from_volume{rule::bad_image_use, "gather-from-3d", "VUID-StandaloneSpirv-OpImage-04777"};
const DiagnosticCode gathered_component{rule::bad_image_use, "gathered-component",
                                        "VUID-StandaloneSpirv-OpImageGather-04664"};
const DiagnosticCode unknown_gather_mode{rule::bad_image_use, "gather-mode"};
const DiagnosticCode gather_mode_capability{rule::bad_image_use, "gather-mode-capability"};
const DiagnosticCode other_image_usage{rule::bad_image_use, "usage"};
const DiagnosticCode storage_without_format{rule::bad_image_use, "unknown-format"};

TexelAccess texel_access_of(Op op) {
  using Access = TexelAccess;
  switch (op) {
    case Op::ImageSampleImplicitLod: return {Access::ImplicitLod};
    case Op::ImageSampleExplicitLod: return {Access::ExplicitLod};
    case Op::ImageSampleDrefImplicitLod: return {.kind = Access::ImplicitLod, .compares_depth = true};
    case Op::ImageSampleDrefExplicitLod: return {.kind = Access::ExplicitLod, .compares_depth = true};
    case Op::ImageSampleProjImplicitLod: return {.kind = Access::ImplicitLod, .is_projective = true};
    case Op::ImageSampleProjExplicitLod: return {.kind = Access::ExplicitLod, .is_projective = true};
    case Op::ImageSampleProjDrefImplicitLod:
      return {.kind = Access::ImplicitLod, .compares_depth = true, .is_projective = true};
    case Op::ImageSampleProjDrefExplicitLod:
      return {.kind = Access::ExplicitLod, .compares_depth = true, .is_projective = true};
    case Op::ImageGather:
    case Op::ImageGatherQCOM: return {Access::Gather};
    case Op::ImageDrefGather: return {.kind = Access::Gather, .compares_depth = true};
    case Op::ImageFetch: return {Access::Fetch};
    case Op::ImageWrite: return {Access::Write};
    case Op::ImageSparseSampleImplicitLod: return {.kind = Access::ImplicitLod, .is_sparse = true};
    case Op::ImageSparseSampleExplicitLod: return {.kind = Access::ExplicitLod, .is_sparse = true};
    case Op::ImageSparseSampleDrefImplicitLod:
      return {.kind = Access::ImplicitLod, .compares_depth = true, .is_sparse = true};
    case Op::ImageSparseSampleDrefExplicitLod:
      return {.kind = Access::ExplicitLod, .compares_depth = true, .is_sparse = true};
    case Op::ImageSparseGather: return {.kind = Access::Gather, .is_sparse = true};
    case Op::ImageSparseDrefGather: return {.kind = Access::Gather, .compares_depth = true, .is_sparse = true};
    case Op::ImageSparseFetch: return {.kind = Access::Fetch, .is_sparse = true};
    case Op::ImageSparseRead: return {.kind = Access::Read, .is_sparse = true};
    default: return {Access::Read};
  }
}

// An image whose sampled type is void gives any numbers, but has no depth to compare.
bool suits_sampled_type(const TypeShape& texel, TexelAccess access, const ImageValue& image) {
  const Type sampled = image.type.inner();
  return texel.component == sampled.id() || (!sampled.number() && !(sampled.is_void() && access.compares_depth));
}

void need_texel(Typing& typing, const Value& texel, TypeForm form, TexelAccess access, const ImageValue& image) {
  if (typing.need(texel, form) && !suits_sampled_type(texel, access, image))
    typing.want(texel,
                fmt::format("components of the image's sampled type, {}", typing.model.name(image.type.inner_id())),
                image.type.id(), other_texel_type);
}

void need_sparse_result(Typing& typing, TypeForm form, TexelAccess access, const ImageValue& image) {
  const Type result = typing.result.type;
  if (!typing.result.modelled) return;
  if (result.op() == Op::TypeStruct && result.member_count() == 2) {
    const TypeShape residency = typing.shape(result.member_id(0));
    const TypeShape texel = typing.shape(result.member_id(1));
    if (!residency.modelled || !texel.modelled) return;
    if (residency.type.is_integer() && form.admits(texel) && suits_sampled_type(texel, access, image)) return;
  }
  typing.want(typing.result,
              fmt::format("a struct of an integer and then {} of the image's sampled type, {}", form.words(),
                          typing.model.name(image.type.inner_id())),
              image.type.id(), sparse_result);
}

void need_texel_result(Typing& typing, uint8_t count, TexelAccess access, const ImageValue& image) {
  if (access.is_sparse) return need_sparse_result(typing, {scalar::numbers, count}, access, image);
  need_texel(typing, typing.result, {scalar::numbers, count}, access, image);
}

void check_gather_mode(Typing& typing, const Value& mode) {
  // SPIRV-Headers lacks these.
  constexpr auto linear = static_cast<spv::Capability>(4543);
  constexpr auto extended_modes = static_cast<spv::Capability>(4544);
  constexpr uint64_t last_mode = 3;
  typing.need(mode, {scalar::integers, 1, 32});
  const std::optional<uint64_t> number = typing.model.constant(mode.operand.id()).bits();
  if (!number) return;
  if (*number > last_mode)
    typing.refuse(unknown_gather_mode, mode.operand, "a gather's mode is 0 to {}, but {} is {}", last_mode,
                  typing.name(mode.operand), *number);
  if (const spv::Capability needed = *number == 0 ? linear : extended_modes; surely_lacks(typing.facts, needed))
    typing.refuse(gather_mode_capability, mode.operand, "the gather mode {} needs the capability {}", *number,
                  enumerant_name(needed));
}

void check_image_to_sample(Typing& typing, TexelAccess access, const ImageValue& image) {
  using enum spv::Dim;
  if (image.image.multisampled)
    refuse_image(typing, sampling_multisampled, image, "is multisampled, so it can be fetched from but not sampled");
  if (access.kind == TexelAccess::Gather && image.image.dimension == Dim3D)
    refuse_image(typing, gather_from_volume, image,
                 "is 3D, so it cannot be gathered from; that needs 2D, Cube or Rect");
  if (access.kind == TexelAccess::Gather) need_dimension(typing, image, {Dim2D, Cube, Rect});
  if (access.is_projective) need_dimension(typing, image, {Dim1D, Dim2D, Dim3D, Rect});
  if (access.is_projective && image.image.arrayed)
    refuse_image(typing, projecting_arrayed, image, "is arrayed, so its coordinates cannot be projected");
  if (access.compares_depth && image.image.dimension == Dim3D && typing.target.is_vulkan())
    refuse_image(typing, depth_of_volume, image, "is 3D, so it has no depth to compare");
}

void check_sampling(Typing& typing) {
  const TexelAccess access = texel_access_of(typing.op);
  const bool gathers = access.kind == TexelAccess::Gather;
  const auto [sampled, coordinate] = typing.arguments<2>();
  const ImageValue image = need_image(typing, sampled, Op::TypeSampledImage);
  if (!image) return;
  check_image_to_sample(typing, access, image);
  const bool takes_integers = is_one_of(typing.op, Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod);
  need_coordinate(typing, coordinate, takes_integers ? scalar::numbers : scalar::floats,
                  image.image.coordinates() + (access.is_projective ? 1 : 0), image);
  uint32_t next = 2;
  if (access.compares_depth) {
    typing.need(typing.value(typing.operand(next++)), {scalar::floats, 1, 32});
  } else if (gathers) {
    const Value component = typing.value(typing.operand(next++));
    if (typing.need(component, {scalar::integers, 1, 32}) && typing.target.is_vulkan())
      need_image_constant(typing, gathered_component, component.operand, "the component to gather");
  }
  if (typing.op == Op::ImageGatherQCOM) check_gather_mode(typing, typing.value(typing.operand(next++)));
  need_texel_result(typing, access.compares_depth && !gathers ? 1 : 4, access, image);
  check_image_operands(typing, access, typing.operand(next), image);
}

void refuse_image_usage(Typing& typing, const ImageValue& image, std::string_view wanted) {
  typing.fail({other_image_usage,
               image.operand,
               fmt::format("{} is for an image whose Sampled operand is {}, and that of {} is {}", typing.operation(),
                           wanted, typing.name(image.operand), image.image.sampled),
               {image.type.id()}});
}

void check_fetch(Typing& typing) {
  using enum spv::Dim;
  const TexelAccess access = texel_access_of(typing.op);
  const auto [given, coordinate] = typing.arguments<2>();
  const ImageValue image = need_image(typing, given, Op::TypeImage);
  if (!image) return;
  if (image.image.sampled != Image::for_sampling) refuse_image_usage(typing, image, "1");
  need_dimension(typing, image, {Dim1D, Dim2D, Dim3D, Rect, Buffer});
  need_coordinate(typing, coordinate, scalar::integers, image.image.coordinates(), image);
  need_texel_result(typing, 4, access, image);
  check_image_operands(typing, access, typing.operand(2), image);
}

void check_storage_format(Typing& typing, TexelAccess access, const ImageValue& image) {
  const spv::Capability needed = access.kind == TexelAccess::Read ? spv::Capability::StorageImageReadWithoutFormat
                                                                  : spv::Capability::StorageImageWriteWithoutFormat;
  if (image.image.format == 0 && image.image.dimension != spv::Dim::SubpassData && image.image.axes() > 0 &&
      surely_lacks(typing.facts, needed))
    refuse_image(typing, storage_without_format, image,
                 fmt::format("has the format Unknown, so {} needs the capability {}", typing.operation(),
                             enumerant_name(needed)));
}

void need_four_components(Typing& typing, std::string_view words, const DiagnosticCode& as) {
  if (typing.result.count == 0 || typing.result.count == 4) return;
  typing.want(typing.result, words, {}, as);
  typing.suggest_result(fmt::format("OpTypeVector {} 4", typing.model.name(typing.result.component)));
}

void check_read_result(Typing& typing, TexelAccess access, const ImageValue& image) {
  constexpr size_t depth_position = 2;
  const bool is_vulkan = typing.target.is_vulkan();
  need_texel_result(typing, access.is_sparse && is_vulkan ? 4 : TypeForm::any_count, access, image);
  if (is_vulkan) need_four_components(typing, "four components in Vulkan", vulkan_read_result);
  if (!typing.target.is_opencl() || access.is_sparse) return;
  if (image.type.number_operand(depth_position) == 0U) {
    need_four_components(typing, "four components in OpenCL", opencl_read_result);
  } else if (typing.result.modelled && !typing.result.type.is_float()) {
    typing.want(typing.result, "a scalar float from a depth image in OpenCL", image.type.id(), opencl_read_result);
  }
}

void check_storage_access(Typing& typing) {
  using enum spv::Dim;
  const TexelAccess access = texel_access_of(typing.op);
  const bool writes = access.kind == TexelAccess::Write;
  const auto [given, coordinate] = typing.arguments<2>();
  const ImageValue image = need_image(typing, given, Op::TypeImage);
  if (!image) return;
  if (image.image.sampled == Image::for_sampling) refuse_image_usage(typing, image, "0 or 2");
  if (typing.op != Op::ImageRead || image.image.dimension != SubpassData)
    need_dimension(typing, image, {Dim1D, Dim2D, Dim3D, Cube, Rect, Buffer});
  // A storage cube's layer and face share a coordinate.
  need_coordinate(typing, coordinate, scalar::numbers, image.image.dimension == Cube ? 3 : image.image.coordinates(),
                  image);
  if (writes) {
    need_texel(typing, typing.value(typing.operand(2)), {scalar::numbers}, access, image);
  } else {
    check_read_result(typing, access, image);
  }
  if (typing.target.is_vulkan()) check_storage_format(typing, access, image);
  check_image_operands(typing, access, typing.operand(writes ? 3 : 2), image);
}

void check_color_attachment_read(Typing& typing) {
  if (const ImageValue image = need_image(typing, typing.arguments<1>()[0], Op::TypeImage)) {
    need_dimension(typing, image, {spv::Dim::TileImageDataEXT});
    need_texel_result(typing, TypeForm::any_count, {}, image);
  }
}

}  // namespace

extern const Topic texel_access_topic{
    .types = {{{Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod, Op::ImageSampleDrefImplicitLod,
                Op::ImageSampleDrefExplicitLod, Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod,
                Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod, Op::ImageGather,
                Op::ImageDrefGather, Op::ImageGatherQCOM, Op::ImageSparseSampleImplicitLod,
                Op::ImageSparseSampleExplicitLod, Op::ImageSparseSampleDrefImplicitLod,
                Op::ImageSparseSampleDrefExplicitLod, Op::ImageSparseGather, Op::ImageSparseDrefGather},
               check_sampling},
              {{Op::ImageFetch, Op::ImageSparseFetch}, check_fetch},
              {{Op::ImageRead, Op::ImageSparseRead, Op::ImageWrite}, check_storage_access},
              {{Op::ColorAttachmentReadEXT}, check_color_attachment_read}}};

}  // namespace spvflow
