// Declarations of images.

#include "rules/core/type_words.h"
#include "rules/images/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode image_sampled_type{rule::bad_type_declaration, "sampled-type"};
const DiagnosticCode image_literal_range{rule::bad_type_declaration, "image-literal"};
const DiagnosticCode image_literal_needed{rule::bad_type_declaration, "image-kind"};
const DiagnosticCode input_attachment_kind{rule::bad_type_declaration, "input-attachment",
                                           "VUID-StandaloneSpirv-OpTypeImage-06214"};
const DiagnosticCode rectangle_in_vulkan{rule::bad_type_declaration, "rectangle-image",
                                         "VUID-StandaloneSpirv-OpTypeImage-09638"};
const DiagnosticCode attachment_with_format{rule::bad_type_declaration, "attachment-format"};
const DiagnosticCode multisampled_storage{rule::bad_type_declaration, "multisampled-storage"};
const DiagnosticCode vulkan_sampled_type{rule::bad_type_declaration, "vulkan-sampled-type",
                                         "VUID-StandaloneSpirv-OpTypeImage-04656"};
const DiagnosticCode format_of_other_numbers{rule::bad_type_declaration, "image-format",
                                             "VUID-StandaloneSpirv-Image-04965"};
const DiagnosticCode image_without_access{rule::bad_type_declaration, "image-access-qualifier"};
const DiagnosticCode sampled_image_content{rule::bad_type_declaration, "sampled-image-content"};
const DiagnosticCode sampled_storage_image{rule::bad_type_declaration, "sampled-storage-image",
                                           "VUID-StandaloneSpirv-OpTypeImage-04657"};
const DiagnosticCode sampled_buffer_image{rule::bad_type_declaration, "sampled-buffer"};
const DiagnosticCode image_handle_width{rule::bad_type_declaration, "image-handle-width"};

class ImageTypeCheck {
 public:
  ImageTypeCheck(Typing& typing, const TypeShape& texel, Image image) : typing_(typing), texel_(texel), image_(image) {}

  void check() {
    if (typing_.target.is_vulkan()) check_vulkan_texel();
    if (typing_.target.is_opencl() && !texel_.type.is_void())
      refuse_texel(image_sampled_type, "in OpenCL, an image's sampled type is void");
    if (!texel_.type.is_void() && !TypeForm{scalar::numbers, 1}.admits(texel_))
      refuse_texel(image_sampled_type, "an image's sampled type is a scalar number, or void");
    for (const Field field : {Depth, Arrayed, Multisampled, Sampled}) check_range(field);
    check_dimension();
    if (typing_.target.is_opencl()) check_opencl();
    if (typing_.target.is_vulkan()) check_vulkan_format();
    if (typing_.target.is_vulkan() && image_.dimension == spv::Dim::Rect) check_rectangle();
  }

 private:
  // The operands of OpTypeImage.
  enum Field : uint8_t { SampledType, Dimension, Depth, Arrayed, Multisampled, Sampled, Format, Access };

  Operand at(Field field) const { return typing_.operand(field); }
  uint32_t number(Field field) const { return at(field).number().value_or(0); }

  void refuse_texel(const DiagnosticCode& as, std::string_view demand) {
    if (texel_.modelled)
      typing_.refuse(as, at(SampledType), "{}, but {} is given {}", demand, typing_.subject(),
                     type_in_words(typing_.model, texel_.id));
  }

  void check_range(Field field) {
    const bool is_flag = field == Arrayed || field == Multisampled;
    if (number(field) > (is_flag ? 1U : 2U))
      typing_.refuse(image_literal_range, at(field), "an image's {} operand is {}, not {}", typing_.role(at(field)),
                     is_flag ? "0 or 1" : "0, 1 or 2", number(field));
  }

  void need(Field field, uint32_t wanted, std::string_view whose, const DiagnosticCode& as = image_literal_needed) {
    if (number(field) != wanted)
      typing_.refuse(as, at(field), "the {} operand of {} is {}, but that of {} is {}", typing_.role(at(field)), whose,
                     wanted, typing_.subject(), number(field));
  }

  void check_dimension() {
    if (image_.dimension == spv::Dim::SubpassData) {
      need(Sampled, Image::for_storage, "an input attachment", input_attachment_kind);
      if (typing_.target.is_vulkan()) need(Arrayed, 0, "an input attachment", input_attachment_kind);
    } else if (image_.dimension == spv::Dim::TileImageDataEXT) {
      if (texel_.type.is_void()) refuse_texel(image_sampled_type, "a tile image's sampled type is a scalar number");
      need(Sampled, Image::for_storage, "a tile image");
      need(Depth, 0, "a tile image");
      need(Arrayed, 0, "a tile image");
    } else {
      if (image_.axes() > 0 && image_.multisampled && image_.sampled == Image::for_storage &&
          !typing_.target.is_opencl() && surely_lacks(typing_.facts, spv::Capability::StorageImageMultisample))
        typing_.refuse(multisampled_storage, at(Multisampled),
                       "a multisampled storage image needs the capability StorageImageMultisample");
      return;
    }
    if (image_.format != 0)
      typing_.refuse(attachment_with_format, at(Format),
                     "a {} image takes its format from the attachment: write Unknown",
                     enumerant_name(image_.dimension));
  }

  void check_opencl() {
    if (!has_dimension(image_, {spv::Dim::Dim1D, spv::Dim::Dim2D}))
      need(Arrayed, 0, "an OpenCL image that is neither 1D nor 2D");
    need(Multisampled, 0, "an OpenCL image");
    need(Sampled, 0, "an OpenCL image");
    if (!at(Access))
      typing_.refuse(image_without_access, at(Format),
                     "in OpenCL, the format of {} must be followed by ReadOnly, WriteOnly or ReadWrite",
                     typing_.subject());
  }

  void check_vulkan_texel() {
    if (!TypeForm{scalar::numbers, 1, 32}.admits(texel_) && !TypeForm{scalar::integers, 1, 64}.admits(texel_))
      refuse_texel(vulkan_sampled_type, "Vulkan's images hold 32-bit numbers or 64-bit integers");
  }

  // Under any other of Vulkan's environments, the capability is an error already.
  void check_rectangle() {
    if (typing_.target.environment->name == "vulkan1.1spv1.4" && typing_.facts.declares(spv::Capability::SampledRect))
      typing_.refuse(rectangle_in_vulkan, at(Dimension), "Vulkan has no Rect images; use 2D");
  }

  void check_vulkan_format() {
    TypeForm form = texel_form_of(image_.format);
    // An access may say how to extend the sign, so signedness is judged there.
    if ((form.scalars & scalar::integers) != 0) form.scalars = scalar::integers;
    if (form.scalars != 0 && texel_.modelled && !form.admits(texel_))
      typing_.fail({format_of_other_numbers,
                    at(Format),
                    fmt::format("the format {} does not hold {}; it is for {}", text_of(at(Format)),
                                type_in_words(typing_.model, texel_.id), form.words()),
                    {texel_.id}});
  }

  Typing& typing_;
  TypeShape texel_;
  Image image_;
};

void check_image_type(Typing& typing) {
  const TypeShape texel = typing.named_type(typing.operand(0));
  if (const Type declared = typing.model.type(typing.inst.result()))
    ImageTypeCheck(typing, texel, declared.image()).check();
}

void check_sampled_image_type(Typing& typing) {
  const Operand given = typing.operand(0);
  const TypeShape held = typing.named_type(given);
  if (held.type.op() != Op::TypeImage) {
    if (held.id)
      typing.refuse(sampled_image_content, given, "a sampled image holds an image, but {} is given {}",
                    typing.subject(), type_in_words(typing.model, held.id));
    return;
  }
  const Image image = held.type.image();
  if (image.sampled == Image::for_storage)
    typing.refuse(sampled_storage_image, given, "a sampled image cannot hold {}, whose Sampled operand is 2 (storage)",
                  typing.name(given));
  if (image.dimension == spv::Dim::Buffer)
    typing.fail(
        {sampled_buffer_image,
         given,
         fmt::format("from SPIR-V 1.6, a sampled image cannot hold {}, a Buffer image; fetch from the image itself",
                     typing.name(given)),
         {},
         from_version(6)});
}

void check_image_handle_width(Typing& typing) {
  if (const uint32_t width = typing.operand(0).number().value_or(32); width != 32 && width != 64)
    typing.refuse(image_handle_width, typing.operand(0),
                  "the handle of an image or a sampler has 32 or 64 bits, not {}", width);
}

}  // namespace

extern const Topic image_types_topic{.types = {{{Op::TypeImage}, check_image_type},
                                               {{Op::TypeSampledImage}, check_sampled_image_type},
                                               {{Op::SamplerImageAddressingModeNV}, check_image_handle_width}}};

}  // namespace spvflow
