#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"
#include "rules/types/shared.h"

namespace spvflow {
namespace {

// An operand that is an image, or holds one.
struct ImageOperand {
  Operand operand;
  Type type;
  Image image;

  explicit operator bool() const { return static_cast<bool>(type); }
};

ImageOperand need_image(Typing& typing, const Value& given, Op kind) {
  if (!typing.need(given, kind, kind == Op::TypeImage ? "an image" : "a sampled image")) return {};
  const Type type = kind == Op::TypeImage ? given.type : given.type.inner();
  return type.op() == Op::TypeImage ? ImageOperand{given.operand, type, type.image()} : ImageOperand();
}

void need_coordinate(Typing& typing, const Value& coordinate, Scalars scalars, uint32_t least,
                     const ImageOperand& image) {
  if (typing.need(coordinate, {scalars}) && coordinate.count < least)
    typing.want(coordinate, "at least " + counted(least, "component"), image.operand.id());
}

void need_texel(Typing& typing, const Value& texel, TypeForm form, const ImageOperand& image) {
  const Type sampled = image.type.inner();
  if (typing.need(texel, form) && sampled.number() && texel.component != sampled.id())
    typing.want(texel, fmt::format("components of the image's sampled type, {},", typing.model.name(sampled.id())),
                image.operand.id());
}

using Dimensions = std::initializer_list<spv::Dim>;

bool is_among(spv::Dim dimension, Dimensions dimensions) { return std::ranges::count(dimensions, dimension) > 0; }

// An extension's dimension may allow anything.
void need_dimension(Typing& typing, const ImageOperand& image, Dimensions dimensions) {
  if (image.image.axes() == 0 || is_among(image.image.dimension, dimensions)) return;
  std::vector<std::string_view> names;
  for (const spv::Dim dimension : dimensions) names.push_back(enumerant_name(dimension));
  typing.refuse(rule::bad_image_use, image.operand, "this {} needs an image that is {}, but {} is {}",
                typing.operation(), either_of(names), typing.name(image.operand), image.type.dimension_name());
}

bool has_implicit_lod(Op op) {
  return is_one_of(op, Op::ImageSampleImplicitLod, Op::ImageSampleDrefImplicitLod, Op::ImageSampleProjImplicitLod,
                   Op::ImageSampleProjDrefImplicitLod);
}
bool has_explicit_lod(Op op) {
  return is_one_of(op, Op::ImageSampleExplicitLod, Op::ImageSampleDrefExplicitLod, Op::ImageSampleProjExplicitLod,
                   Op::ImageSampleProjDrefExplicitLod);
}
bool is_projective(Op op) { return op >= Op::ImageSampleProjImplicitLod && op <= Op::ImageSampleProjDrefExplicitLod; }
bool is_gather(Op op) { return is_one_of(op, Op::ImageGather, Op::ImageDrefGather); }
bool compares_depth(Op op) {
  return is_one_of(op, Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod,
                   Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod, Op::ImageDrefGather);
}

void need_constant(Typing& typing, const Value& given, std::string_view role, std::string_view vuid = "") {
  if (const Defined definition = typing.model.definition(given.operand.id());
      definition.sound() && definition.is_local() && !definition.is(trait::constant))
    typing.refuse(rule::bad_image_use, given.operand, "{} must be a constant, but {} is an {}{}", role,
                  typing.name(given.operand), name_of(definition), vuid);
}

constexpr Dimensions with_levels = {spv::Dim::Dim1D, spv::Dim::Dim2D, spv::Dim::Dim3D, spv::Dim::Cube};

// The parameters of the mask follow in the order of its bits, and these come first.
void check_image_operands(Typing& typing, Operand mask, const ImageOperand& image) {
  using enum spv::ImageOperandsMask;
  const std::string_view name = name_of(typing.op);
  const auto has = [&](spv::ImageOperandsMask bit) { return mask.has(bit); };
  uint32_t position = mask.position;
  const auto next = [&] { return typing.value({mask.inst, ++position}); };
  const auto need_plane = [&](const Value& given, Scalars scalars) {
    if (const uint32_t axes = image.image.axes(); axes > 0) typing.need(given, {scalars, static_cast<uint8_t>(axes)});
  };
  const bool is_implicit = has_implicit_lod(typing.op);
  const bool is_explicit = has_explicit_lod(typing.op);
  if (is_implicit && (has(Lod) || has(Grad)))
    typing.refuse(rule::bad_image_use, mask, "{} works out its own level of detail, so it takes neither Lod nor Grad",
                  name);
  if (is_explicit && (has(Bias) || (has(Lod) && has(Grad))))
    typing.refuse(rule::bad_image_use, mask, "{} takes either Lod or Grad, and no Bias", name);
  // AMD's extensions give reads, writes and gathers a level of detail.
  const bool is_extended = typing.facts.has_amd_extension;
  if (!is_implicit && !is_explicit && !is_extended && typing.facts.shader && typing.facts.is_whole() &&
      (has(Bias) || has(Grad) || (has(Lod) && typing.op != Op::ImageFetch)))
    typing.refuse(rule::bad_image_use, mask, "{} takes no {}", name,
                  typing.op == Op::ImageFetch ? "Bias or Grad" : "Bias, Lod or Grad");
  if (has(Bias) || has(Lod)) need_dimension(typing, image, with_levels);
  if (image.image.multisampled && !has(Sample))
    typing.refuse(rule::bad_image_use, image.operand, "{} is multisampled, so {} needs the image operand Sample",
                  typing.name(image.operand), name);
  if (has(Bias)) typing.need(next(), {scalar::floats, 1});
  if (has(Lod)) typing.need(next(), {is_explicit || is_gather(typing.op) ? scalar::floats : scalar::integers, 1});
  for (int axis = 0; axis < (has(Grad) ? 2 : 0); ++axis) need_plane(next(), scalar::floats);
  if (has(ConstOffset)) {
    const Value offset = next();
    need_plane(offset, scalar::integers);
    need_constant(typing, offset, "a ConstOffset");
  }
  if (has(Offset) && typing.target.is_vulkan() && !is_gather(typing.op))
    typing.refuse(
        rule::bad_image_use, mask,
        "without maintenance8, only a gather takes Offset; ConstOffset takes a constant (VUID-RuntimeSpirv-Offset-10213)");
  if (has(Offset)) need_plane(next(), scalar::integers);
  if (has(ConstOffsets)) typing.need(next(), Op::TypeArray, "an array of four offsets");
  if (has(Sample)) typing.need(next(), {scalar::integers, 1});
  if (has(Sample) && !image.image.multisampled)
    typing.refuse(rule::bad_image_use, mask, "Sample is for a multisampled image, and {} is none",
                  typing.name(image.operand));
}

void check_sample(Typing& typing) {
  const bool compares = compares_depth(typing.op);
  const bool gathers = is_gather(typing.op);
  const auto [sampled, coordinate] = typing.arguments<2>();
  const ImageOperand image = need_image(typing, sampled, Op::TypeSampledImage);
  if (!image) return;
  const uint32_t projected = is_projective(typing.op) ? 1 : 0;
  need_coordinate(typing, coordinate, typing.op == Op::ImageSampleExplicitLod ? scalar::numbers : scalar::floats,
                  image.image.coordinates() + projected, image);
  if (compares || gathers)
    typing.need(typing.value(typing.operand(2)), {compares ? scalar::floats : scalar::integers, 1, 32});
  need_texel(typing, typing.result, {scalar::numbers, static_cast<uint8_t>(compares && !gathers ? 1 : 4)}, image);
  if (image.image.multisampled)
    typing.refuse(rule::bad_image_use, image.operand, "{} is multisampled, so it can be fetched from but not sampled",
                  typing.name(image.operand));
  if (gathers) need_dimension(typing, image, {spv::Dim::Dim2D, spv::Dim::Cube, spv::Dim::Rect});
  if (gathers && !compares && typing.target.is_vulkan())
    need_constant(typing, typing.value(typing.operand(2)), "the component to gather",
                  " (VUID-StandaloneSpirv-OpImageGather-04664)");
  if (projected > 0) need_dimension(typing, image, {spv::Dim::Dim1D, spv::Dim::Dim2D, spv::Dim::Dim3D, spv::Dim::Rect});
  if (projected > 0 && image.image.arrayed)
    typing.refuse(rule::bad_image_use, image.operand, "{} is arrayed, so its coordinates cannot be projected",
                  typing.name(image.operand));
  if (compares && image.image.dimension == spv::Dim::Dim3D && typing.target.is_vulkan())
    typing.refuse(rule::bad_image_use, image.operand,
                  "{} is 3D, so it has no depth to compare (VUID-StandaloneSpirv-OpImage-04777)",
                  typing.name(image.operand));
  check_image_operands(typing, typing.operand(compares || gathers ? 3 : 2), image);
}

void check_storage_access(Typing& typing, const ImageOperand& image) {
  const bool reads = typing.op == Op::ImageRead;
  if (reads && typing.result.count > 0 && typing.result.count != 4) {
    typing.want(typing.result, "four components in Vulkan (VUID-StandaloneSpirv-Result-04780)");
    typing.suggest_result(fmt::format("OpTypeVector {} 4", typing.model.name(typing.result.component)));
  }
  const auto capability =
      reads ? spv::Capability::StorageImageReadWithoutFormat : spv::Capability::StorageImageWriteWithoutFormat;
  if (image.image.format == 0 && image.image.dimension != spv::Dim::SubpassData && image.image.axes() > 0 &&
      typing.facts.is_whole() && !typing.facts.declares(capability))
    typing.refuse(rule::bad_image_use, image.operand, "the format of {} is Unknown, so {} needs the capability {}",
                  typing.name(image.operand), typing.operation(), enumerant_name(capability));
}

void check_texel_access(Typing& typing) {
  const auto [given, coordinate] = typing.arguments<2>();
  const ImageOperand image = need_image(typing, given, Op::TypeImage);
  if (!image) return;
  const bool fetches = typing.op == Op::ImageFetch;
  const bool writes = typing.op == Op::ImageWrite;
  // A storage cube's layer and face share a coordinate.
  need_coordinate(typing, coordinate, fetches ? scalar::integers : scalar::numbers,
                  image.image.dimension == spv::Dim::Cube ? 3 : image.image.coordinates(), image);
  need_texel(typing, writes ? typing.value(typing.operand(2)) : typing.result,
             {scalar::numbers, fetches ? uint8_t{4} : TypeForm::any_count}, image);
  if (fetches ? image.image.sampled != Image::for_sampling : image.image.sampled == Image::for_sampling)
    typing.refuse(rule::bad_image_use, image.operand,
                  "{} is for an image whose Sampled operand is {}, and that of {} is {}", typing.operation(),
                  fetches ? "1" : "0 or 2", typing.name(image.operand), image.image.sampled);
  if (fetches)
    need_dimension(
        typing, image,
        {spv::Dim::Dim1D, spv::Dim::Dim2D, spv::Dim::Dim3D, spv::Dim::Rect, spv::Dim::Buffer, spv::Dim::SubpassData});
  if (!fetches && typing.target.is_vulkan()) check_storage_access(typing, image);
  check_image_operands(typing, typing.operand(writes ? 3 : 2), image);
}

void check_sampled_image(Typing& typing) {
  const auto [image, sampler] = typing.arguments<2>();
  typing.need(image, Op::TypeImage, "an image");
  typing.need(sampler, Op::TypeSampler, "a sampler");
  const ImageOperand held = need_image(typing, typing.result, Op::TypeSampledImage);
  if (!held || image.type.op() != Op::TypeImage) return;
  if (held.image != image.type.image() || held.type.inner_id() != image.type.inner_id())
    typing.want(typing.result, "a sampled image of " + typing.model.name(image.id), image.operand.id());
}

void check_image_of_sampled(Typing& typing) {
  if (const ImageOperand image = need_image(typing, typing.arguments<1>()[0], Op::TypeSampledImage))
    typing.need_type(typing.result, image.type.id(), "the image type of", image.operand.id());
}

void check_queried_image(Typing& typing, const ImageOperand& image) {
  const auto refuse = [&](std::string_view why) {
    typing.refuse(rule::bad_image_use, image.operand, "{} cannot ask about {}, which {}", typing.operation(),
                  typing.name(image.operand), why);
  };
  const bool has_levels = image.image.sampled == Image::for_sampling && !image.image.multisampled &&
                          is_among(image.image.dimension, with_levels);
  if (typing.op == Op::ImageQuerySize) {
    if (has_levels) refuse("has levels; use OpImageQuerySizeLod");
  } else if (typing.op == Op::ImageQuerySamples) {
    need_dimension(typing, image, {spv::Dim::Dim2D});
    if (!image.image.multisampled) refuse("is not multisampled");
  } else {
    need_dimension(typing, image, with_levels);
    if (typing.op == Op::ImageQuerySizeLod && image.image.multisampled) refuse("is multisampled; use OpImageQuerySize");
    if (image.image.sampled == Image::for_storage && typing.target.is_vulkan())
      refuse("is a storage image (VUID-StandaloneSpirv-OpImageQuerySizeLod-04659)");
  }
}

void check_image_query(Typing& typing) {
  const bool is_lod = typing.op == Op::ImageQueryLod;
  const auto [given, second] = typing.arguments<2>();
  const ImageOperand image = need_image(typing, given, is_lod ? Op::TypeSampledImage : Op::TypeImage);
  if (!image) return;
  check_queried_image(typing, image);
  if (is_lod) {
    need_coordinate(typing, second, typing.facts.declares(spv::Capability::Kernel) ? scalar::numbers : scalar::floats,
                    image.image.axes(), image);
    typing.need(typing.result, {scalar::floats, 2});
    return;
  }
  typing.need(second, {scalar::integers, 1});
  uint32_t count = 1;
  if (typing.op == Op::ImageQuerySize || typing.op == Op::ImageQuerySizeLod)
    count = image.image.axes() == 0 ? 0 : image.image.coordinates() - (image.image.dimension == spv::Dim::Cube ? 1 : 0);
  typing.need(typing.result, {scalar::integers, static_cast<uint8_t>(count)});
}

void check_texel_pointer(Typing& typing) {
  const auto [pointer, coordinate, sample] = typing.arguments<3>();
  typing.need(coordinate, {scalar::integers});
  typing.need(sample, {scalar::integers, 1});
  if (!typing.need(pointer, Op::TypePointer, "a pointer to an image") ||
      !typing.need(typing.result, Op::TypePointer, "a pointer"))
    return;
  if (const Type image = pointer.type.inner(); image && image.op() != Op::TypeImage)
    typing.want(pointer, "a pointer to an image");
  if (typing.result.type.storage_class() != spv::StorageClass::Image) typing.want(typing.result, "a pointer to Image");
}

}  // namespace

extern const Topic images_topic{
    .types = {
        {{Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod, Op::ImageSampleDrefImplicitLod,
          Op::ImageSampleDrefExplicitLod, Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod,
          Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod, Op::ImageGather, Op::ImageDrefGather},
         check_sample},
        {{Op::ImageFetch, Op::ImageRead, Op::ImageWrite}, check_texel_access},
        {{Op::SampledImage}, check_sampled_image},
        {{Op::Image}, check_image_of_sampled},
        {{Op::ImageQuerySizeLod, Op::ImageQuerySize, Op::ImageQueryLod, Op::ImageQueryLevels, Op::ImageQuerySamples},
         check_image_query},
        {{Op::ImageTexelPointer}, check_texel_pointer}}};

}  // namespace spvflow
