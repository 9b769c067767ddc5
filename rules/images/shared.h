#pragma once

#include "rules/core/topic.h"
#include "rules/core/typing.h"

// What the checks of image instructions share.
namespace spvflow {

// An operand that is an image, or holds one.
struct ImageValue {
  Operand operand;
  Type type;  // the OpTypeImage
  Image image;

  explicit operator bool() const { return static_cast<bool>(type); }
};

// What an instruction that reads or writes texels does.
struct TexelAccess {
  enum Kind : uint8_t { ImplicitLod, ExplicitLod, Gather, Fetch, Read, Write };

  Kind kind = Read;
  bool compares_depth = false;
  bool is_projective = false;
  bool is_sparse = false;  // its result is a struct of a residency code and the texel
};

// `kind` is OpTypeImage or OpTypeSampledImage. Nothing if the type is wrong or unknown.
ImageValue need_image(Typing& typing, const Value& given, Op kind);

// The message starts with the image's name, and `rest` follows it.
void refuse_image(Typing& typing, const DiagnosticCode& as, const ImageValue& image, std::string_view rest);

using ImageDimensions = std::initializer_list<spv::Dim>;
inline constexpr ImageDimensions dimensions_with_levels = {spv::Dim::Dim1D, spv::Dim::Dim2D, spv::Dim::Dim3D,
                                                           spv::Dim::Cube};
inline bool has_dimension(const Image& image, ImageDimensions dimensions) {
  return std::ranges::count(dimensions, image.dimension) > 0;
}
// `image_operand` names what asks for it, if that is not the instruction itself.
void need_dimension(Typing& typing, const ImageValue& image, ImageDimensions dimensions,
                    std::string_view image_operand = "");

void need_coordinate(Typing& typing, const Value& coordinate, Scalars scalars, uint32_t least, const ImageValue& image);
void need_image_constant(Typing& typing, const DiagnosticCode& as, Operand given, std::string_view role);

// False too where the module may declare more than can be seen.
inline bool surely_lacks(const Facts& facts, spv::Capability capability) {
  return facts.is_whole() && !facts.declares(capability);
}

// What the name of a format says of its numbers. Unknown holds none.
TypeForm texel_form_of(uint32_t format);

// The mask may be absent.
void check_image_operands(Typing& typing, TexelAccess access, Operand mask, const ImageValue& image);
// Refuses an image that a decoration sets aside for SPV_QCOM_image_processing.
void check_not_for_processing(Typing& typing, const ImageValue& image);

}  // namespace spvflow
