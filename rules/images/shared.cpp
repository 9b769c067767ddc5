#include "rules/images/shared.h"

#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode wrong_image_dimension{rule::bad_image_use, "dimension"};
const DiagnosticCode short_coordinate{rule::type_mismatch, "short-coordinate"};

}  // namespace

ImageValue need_image(Typing& typing, const Value& given, Op kind) {
  if (!typing.need(given, kind, kind == Op::TypeImage ? "an image" : "a sampled image")) return {};
  const Type type = kind == Op::TypeImage ? given.type : given.type.inner();
  if (type.op() != Op::TypeImage) return {};
  const ImageValue image{given.operand, type, type.image()};
  check_not_for_processing(typing, image);
  return image;
}

void refuse_image(Typing& typing, const DiagnosticCode& as, const ImageValue& image, std::string_view rest) {
  typing.fail({as, image.operand, fmt::format("{} {}", typing.name(image.operand), rest), {image.type.id()}});
}

void need_dimension(Typing& typing, const ImageValue& image, ImageDimensions dimensions,
                    std::string_view image_operand) {
  // A dimension that is newer than these rules may allow anything.
  const bool is_known = image.image.axes() > 0 || image.image.dimension == spv::Dim::TileImageDataEXT;
  if (!is_known || has_dimension(image.image, dimensions)) return;
  std::vector<std::string_view> allowed;
  for (const spv::Dim dimension : dimensions) allowed.push_back(enumerant_name(dimension));
  refuse_image(typing, wrong_image_dimension, image,
               fmt::format("is a {} image, but {}{} needs one that is {}", image.type.dimension_name(),
                           image_operand.empty() ? "" : "the image operand ",
                           image_operand.empty() ? typing.operation() : image_operand, either_of(allowed)));
}

void need_coordinate(Typing& typing, const Value& coordinate, Scalars scalars, uint32_t least,
                     const ImageValue& image) {
  if (typing.need(coordinate, {scalars, TypeForm::any_count, 32}) && coordinate.count < least)
    typing.want(coordinate, "at least " + counted(least, "component"), image.type.id(), short_coordinate);
}

void need_image_constant(Typing& typing, const DiagnosticCode& as, Operand given, std::string_view role) {
  if (const Defined definition = typing.model.definition(given.id());
      definition.sound() && (!definition.is(trait::constant) || definition.op() == Op::Undef))
    typing.refuse(as, given, "{} must be a constant, but {} is an {}", role, typing.name(given), name_of(definition));
}

// The name ends in the kind of number: Rgba8ui, R32i, Rgba16f or Rgba8.
TypeForm texel_form_of(uint32_t format) {
  const auto named = static_cast<spv::ImageFormat>(format);
  if (named == spv::ImageFormat::Unknown) return {};
  const std::string_view name = enumerant_name(named);
  if (name.empty()) return {};
  const uint8_t width = name.starts_with("R64") ? 64 : 32;
  if (name.ends_with("ui")) return {scalar::unsigned_integers, 1, width};
  return {name.ends_with("i") ? scalar::signed_integers : scalar::floats, 1, width};
}

}  // namespace spvflow
