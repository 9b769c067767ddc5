// Instructions that ask about an image.

#include "rules/images/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode other_image_query{rule::bad_image_use, "other-query"};
const DiagnosticCode levels_of_storage_image{rule::bad_image_use, "levels-of-storage",
                                             "VUID-StandaloneSpirv-OpImageQuerySizeLod-04659"};
const DiagnosticCode query_of_tile_attachment{rule::bad_image_use, "query-of-tile-attachment",
                                              "VUID-StandaloneSpirv-TileAttachmentQCOM-10697"};

void need_image_with_levels(Typing& typing, const ImageValue& image) {
  need_dimension(typing, image, dimensions_with_levels);
  // The type of a sampled image cannot hold a storage image in the first place.
  if (image.image.sampled == Image::for_storage && typing.target.is_vulkan() && typing.op != Op::ImageQueryLod)
    refuse_image(typing, levels_of_storage_image, image,
                 fmt::format("is a storage image, so it has no levels for {} to ask about", typing.operation()));
}

void check_size_query(Typing& typing) {
  using enum spv::Dim;
  const auto [given, level] = typing.arguments<2>();
  const ImageValue image = need_image(typing, given, Op::TypeImage);
  if (!image) return;
  const Image& kind = image.image;
  if (typing.op == Op::ImageQuerySizeLod) {
    if (kind.multisampled) refuse_image(typing, other_image_query, image, "is multisampled; use OpImageQuerySize");
    need_image_with_levels(typing, image);
    typing.need(level, {scalar::integers, 1, 32});
  } else {
    need_dimension(typing, image, {Dim1D, Dim2D, Dim3D, Cube, Rect, Buffer});
    if (kind.sampled == Image::for_sampling && !kind.multisampled && has_dimension(kind, dimensions_with_levels))
      refuse_image(typing, other_image_query, image, "has a size for each level; use OpImageQuerySizeLod");
  }
  // The size of a cube is that of one face.
  const uint32_t count = kind.axes() == 0 ? 0 : kind.coordinates() - (kind.dimension == Cube ? 1 : 0);
  typing.need(typing.result, {scalar::integers, static_cast<uint8_t>(count)});
}

void check_lod_query(Typing& typing) {
  const auto [given, coordinate] = typing.arguments<2>();
  const ImageValue image = need_image(typing, given, Op::TypeSampledImage);
  if (!image) return;
  need_image_with_levels(typing, image);
  need_coordinate(typing, coordinate, scalar::floats, image.image.axes(), image);
  typing.need(typing.result, {scalar::floats, 2});
}

void check_count_query(Typing& typing) {
  const ImageValue image = need_image(typing, typing.arguments<1>()[0], Op::TypeImage);
  if (!image) return;
  if (typing.op == Op::ImageQueryLevels) return need_image_with_levels(typing, image);
  need_dimension(typing, image, {spv::Dim::Dim2D});
  if (!image.image.multisampled)
    refuse_image(typing, other_image_query, image, "is not multisampled, so it has no samples to count");
}

void check_channel_query(Typing& typing) {
  using enum spv::Dim;
  if (const ImageValue image = need_image(typing, typing.arguments<1>()[0], Op::TypeImage))
    need_dimension(typing, image, {Dim1D, Dim2D, Dim3D, Cube, Rect, Buffer, SubpassData});
}

void check_queried_source(const Context& context, Inst query) {
  const Operand image{query, 1};
  const Inst load = context.model.definition(image.id()).inst();
  if (!load || load.op() != Op::Load) return;
  const Id variable = Load{load}.pointer().id();
  if (const Type pointer = context.model.type_of(variable);
      context.model.definition(variable).op() == Op::Variable && pointer.inner().op() == Op::TypeImage &&
      pointer.storage_class() == spv::StorageClass::TileAttachmentQCOM)
    context
        .report(query_of_tile_attachment, image, "{} comes from the tile attachment {}, which {} cannot ask about",
                context.name(image.id()), context.name(variable), name_of(query))
        .note_definition(variable, "declared here");
}

}  // namespace

extern const Topic image_queries_topic{
    .types = {{{Op::ImageQuerySize, Op::ImageQuerySizeLod}, check_size_query},
              {{Op::ImageQueryLod}, check_lod_query},
              {{Op::ImageQueryFormat, Op::ImageQueryOrder}, check_channel_query},
              {{Op::ImageQueryLevels, Op::ImageQuerySamples}, check_count_query}},
    .instruction = {on({Op::ImageQuerySize, Op::ImageQuerySizeLod, Op::ImageQueryLevels, Op::ImageQuerySamples},
                       check_queried_source)
                        .only(with_capability<spv::Capability::TileShadingQCOM>)}};

}  // namespace spvflow
