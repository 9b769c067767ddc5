// The mask of image operands, and the ids that follow it.

#include <bit>

#include "rules/core/scopes.h"
#include "rules/core/type_words.h"
#include "rules/images/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode image_operand_misplaced{rule::bad_image_use, "misplaced-operand"};
const DiagnosticCode image_operands_clash{rule::bad_image_use, "operands-clash"};
const DiagnosticCode image_operand_unsuited{rule::bad_image_use, "operand-for-other-image"};
const DiagnosticCode image_operand_type{rule::type_mismatch, "image-operand"};
const DiagnosticCode image_offset_varies{rule::bad_image_use, "offset-not-constant"};
const DiagnosticCode image_offset_in_vulkan{rule::bad_image_use, "offset-without-gather",
                                            "VUID-RuntimeSpirv-Offset-10213"};
const DiagnosticCode image_operand_in_opencl{rule::bad_image_use, "opencl-operand"};
const DiagnosticCode image_sample_missing{rule::bad_image_use, "missing-sample"};
const DiagnosticCode private_texel{rule::bad_image_use, "private-texel"};
const DiagnosticCode texel_extension{rule::bad_image_use, "texel-extension"};
const DiagnosticCode texel_signedness{rule::bad_image_use, "texel-signedness", "VUID-StandaloneSpirv-Image-04965"};

class ImageOperandCheck {
 public:
  ImageOperandCheck(Typing& typing, TexelAccess access, Operand mask, const ImageValue& image)
      : typing_(typing),
        access_(access),
        mask_(mask),
        bits_(mask.number().value_or(0)),
        image_(image),
        position_(mask.position) {}

  void check() {
    if (image_.image.multisampled && !has(Bit::Sample))
      refuse_image(typing_, image_sample_missing, image_,
                   fmt::format("is multisampled, so {} needs the image operand Sample", typing_.operation()));
    if (mask_) {
      if (typing_.target.is_opencl()) check_opencl();
      check_clashes();
      // The ids follow the mask in the order of its bits.
      for (uint32_t rest = bits_; rest != 0; rest &= rest - 1) check_one(lowest(rest));
    }
    if (typing_.target.is_vulkan()) check_signedness();
  }

 private:
  using Bit = spv::ImageOperandsMask;

  static Bit lowest(uint32_t bits) { return static_cast<Bit>(1U << std::countr_zero(bits)); }
  static std::string_view name(Bit bit) { return enumerant_name(bit); }
  static uint32_t word(Bit bits) { return static_cast<uint32_t>(bits); }
  bool has(Bit bit) const { return (bits_ & word(bit)) != 0; }
  bool is(TexelAccess::Kind kind) const { return access_.kind == kind; }
  Value next() { return typing_.value({mask_.inst, ++position_}); }

  void check_one(Bit bit) {
    switch (bit) {
      case Bit::Bias: return check_bias();
      case Bit::Lod: return check_lod();
      case Bit::Grad: return check_gradients();
      case Bit::ConstOffset:
      case Bit::Offset: return check_offset(bit);
      case Bit::ConstOffsets: return check_four_offsets();
      case Bit::Sample: return check_sample();
      case Bit::MinLod: return check_least_lod();
      case Bit::MakeTexelAvailable:
      case Bit::MakeTexelVisible: return check_texel_scope(bit);
      case Bit::SignExtend:
      case Bit::ZeroExtend: return check_extension(bit);
      default: return;
    }
  }

  void allow_if(bool is_allowed, Bit bit, std::string_view takers) {
    if (!is_allowed)
      typing_.refuse(image_operand_misplaced, mask_, "{} takes no {}; that image operand is for {}",
                     typing_.operation(), name(bit), takers);
  }

  void refuse_type(Bit bit, const Value& given, std::string_view wanted) {
    typing_.fail({image_operand_type,
                  given.operand,
                  fmt::format("the image operand {} needs {}, but {}", name(bit), wanted, typing_.describe(given)),
                  {given.id}});
  }

  void need(Bit bit, const Value& given, Scalars scalars, uint32_t count = 1) {
    if (const TypeForm form{scalars, static_cast<uint8_t>(count), 32}; given.modelled && !form.admits(given))
      refuse_type(bit, given, form.words());
  }

  void refuse_for_image(Bit bit, std::string_view because) {
    typing_.fail({image_operand_unsuited,
                  mask_,
                  fmt::format("the image operand {} is not for {}, which is {}", name(bit),
                              typing_.name(image_.operand), because),
                  {image_.operand.id(), image_.type.id()}});
  }

  void need_levels(Bit bit) {
    need_dimension(typing_, image_, dimensions_with_levels, name(bit));
    if (image_.image.multisampled) refuse_for_image(bit, "multisampled and so has one level");
  }

  bool may_declare(spv::Capability capability) const { return !surely_lacks(typing_.facts, capability); }
  bool is_gather_with_levels() const {
    return is_one_of(typing_.op, Op::ImageGather, Op::ImageSparseGather) &&
           may_declare(spv::Capability::ImageGatherBiasLodAMD);
  }

  void check_opencl() {
    if (is(TexelAccess::Write))
      typing_.refuse(image_operand_in_opencl, mask_, "in OpenCL, OpImageWrite takes no image operands");
    if (has(Bit::ConstOffset) && is_one_of(typing_.op, Op::ImageRead, Op::ImageSampleExplicitLod))
      typing_.refuse(image_operand_in_opencl, mask_, "in OpenCL, {} takes no ConstOffset; add it to the coordinate",
                     typing_.operation());
  }

  void check_clashes() {
    for (const Bit rivals : {Bit::Lod | Bit::Grad, Bit::ConstOffset | Bit::Offset | Bit::ConstOffsets | Bit::Offsets})
      if (const uint32_t given = bits_ & word(rivals); (given & (given - 1)) != 0)
        typing_.refuse(image_operands_clash, mask_, "the image operands {} and {} exclude each other; keep one",
                       name(lowest(given)), name(lowest(given & (given - 1))));
  }

  void check_bias() {
    allow_if(is(TexelAccess::ImplicitLod) || is_gather_with_levels(), Bit::Bias, "the ImplicitLod instructions");
    need(Bit::Bias, next(), scalar::floats);
    need_levels(Bit::Bias);
  }

  void check_lod() {
    const bool is_float = is(TexelAccess::ExplicitLod) || is_gather_with_levels();
    const bool is_storage = is(TexelAccess::Read) || is(TexelAccess::Write);
    allow_if(is_float || is(TexelAccess::Fetch) || (is_storage && may_declare(spv::Capability::ImageReadWriteLodAMD)),
             Bit::Lod, "fetches and the ExplicitLod instructions");
    need(Bit::Lod, next(), is_float ? scalar::floats : scalar::integers);
    need_levels(Bit::Lod);
  }

  void check_gradients() {
    allow_if(is(TexelAccess::ExplicitLod), Bit::Grad, "the ExplicitLod instructions");
    for (int axis = 0; axis < 2; ++axis) need(Bit::Grad, next(), scalar::floats, image_.image.axes());
  }

  void check_least_lod() {
    allow_if(is(TexelAccess::ImplicitLod) || has(Bit::Grad), Bit::MinLod,
             "the ImplicitLod instructions, or goes with Grad");
    need(Bit::MinLod, next(), scalar::floats);
    need_levels(Bit::MinLod);
  }

  void check_offset(Bit bit) {
    if (image_.image.dimension == spv::Dim::Cube) refuse_for_image(bit, "a cube");
    const Value offset = next();
    need(bit, offset, scalar::integers, image_.image.axes());
    if (bit == Bit::ConstOffset)
      return need_image_constant(typing_, image_offset_varies, offset.operand, "a ConstOffset");
    const ValidatorOptions& options = typing_.target.options;
    if (typing_.target.is_vulkan() && !is(TexelAccess::Gather) && !options.allow_offset_texture_operand &&
        !options.before_hlsl_legalization)
      typing_.refuse(image_offset_in_vulkan, mask_,
                     "only a gather takes Offset, unless the device has maintenance8 "
                     "(--allow-offset-texture-operand); ConstOffset takes a constant");
  }

  void check_four_offsets() {
    allow_if(is(TexelAccess::Gather), Bit::ConstOffsets, "gathers");
    if (image_.image.dimension == spv::Dim::Cube) refuse_for_image(Bit::ConstOffsets, "a cube");
    const Value offsets = next();
    if (!offsets.modelled) return;
    const TypeShape element = typing_.shape(offsets.type.inner_id());
    if (offsets.type.op() != Op::TypeArray ||
        typing_.model.constant(offsets.type.length_id()).bits().value_or(4) != 4 ||
        (element.modelled && !TypeForm{scalar::integers, 2, 32}.admits(element)))
      refuse_type(Bit::ConstOffsets, offsets, "an array of 4 vectors of 2 32-bit integers");
    need_image_constant(typing_, image_offset_varies, offsets.operand, "the array of ConstOffsets");
  }

  void check_sample() {
    allow_if(is(TexelAccess::Fetch) || is(TexelAccess::Read) || is(TexelAccess::Write), Bit::Sample,
             "fetches, reads and writes");
    if (!image_.image.multisampled) refuse_for_image(Bit::Sample, "not multisampled");
    need(Bit::Sample, next(), scalar::integers);
  }

  void check_texel_scope(Bit bit) {
    const bool publishes = bit == Bit::MakeTexelAvailable;
    allow_if(is(publishes ? TexelAccess::Write : TexelAccess::Read), bit, publishes ? "writes" : "reads");
    if (!has(Bit::NonPrivateTexel))
      typing_.refuse(private_texel, mask_, "the image operand {} needs NonPrivateTexel beside it", name(bit));
    check_memory_scope(typing_, next().operand);
  }

  // spirv-val looks at neither the texel of a write nor that in a sparse result.
  void check_extension(Bit bit) {
    const bool is_zero = bit == Bit::ZeroExtend;
    const Value& result = typing_.result;
    if (result.scalar != 0 && (result.scalar & (is_zero ? scalar::unsigned_integers : scalar::integers)) == 0)
      typing_.refuse(texel_extension, mask_, "the image operand {} is for {}integers, but {}", name(bit),
                     is_zero ? "unsigned " : "", typing_.describe(result));
  }

  void check_signedness() {
    const Scalars held = texel_form_of(image_.image.format).scalars;
    Scalars accessed = image_.type.inner().info().scalar;
    if ((held & scalar::integers) == 0 || (accessed & scalar::integers) == 0) return;
    const bool is_extended = has(Bit::SignExtend | Bit::ZeroExtend);
    if (is_extended) accessed = has(Bit::SignExtend) ? scalar::signed_integers : scalar::unsigned_integers;
    if (accessed == held) return;
    const bool is_signed = held == scalar::signed_integers;
    const std::string cause = is_extended ? std::string(name(is_signed ? Bit::ZeroExtend : Bit::SignExtend))
                                          : "its sampled type " + typing_.model.name(image_.type.inner_id());
    typing_.fail(
        {texel_signedness,
         is_extended ? mask_ : image_.operand,
         fmt::format("the format of {}, {}, is {}signed, but {} makes this access {}signed",
                     typing_.name(image_.operand), enumerant_name(static_cast<spv::ImageFormat>(image_.image.format)),
                     is_signed ? "" : "un", cause, is_signed ? "un" : ""),
         {image_.type.id()}});
  }

  Typing& typing_;
  TexelAccess access_;
  Operand mask_;
  uint32_t bits_;
  const ImageValue& image_;
  uint32_t position_;  // of the last id that was taken
};

}  // namespace

void check_image_operands(Typing& typing, TexelAccess access, Operand mask, const ImageValue& image) {
  ImageOperandCheck(typing, access, mask, image).check();
}

}  // namespace spvflow
