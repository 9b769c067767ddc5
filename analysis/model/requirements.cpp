#include "analysis/model/requirements.h"

#include <bit>
#include <bitset>

#include "analysis/grammar/names.h"
#include "analysis/grammar/operand_cursor.h"
#include "analysis/model/distinct.h"

namespace spvflow {
namespace {

using VisitRequirement = std::function<void(const Requirement&)>;

std::optional<MinorVersion> minor_of(std::string_view version) {
  return version.size() == 3 && version.starts_with("1.") ? std::optional<MinorVersion>(version[2] - '0')
                                                          : std::nullopt;
}

bool asks_anything(const Availability& availability) {
  return !availability.capabilities.empty() || !availability.last_version.empty() ||
         versions_with(availability) != every_version;
}

// The grammar says nothing of widths.
void visit_width(Inst inst, const Facts& facts, const VisitRequirement& visit) {
  const Operand size{inst, inst.op() == Op::TypeVector ? 1U : 0U};
  const uint32_t number = size.number().value_or(0);
  const auto need = [&](std::string_view what, std::string_view capabilities) {
    visit({size.span(), what, {.capabilities = capabilities}});
  };
  if (inst.op() == Op::TypeVector) {
    if ((number == 8 || number == 16) && !facts.declares("LongVectorEXT") && !facts.declares("VectorAnyINTEL"))
      need("a vector of this length", "Vector16");
  } else if (inst.op() == Op::TypeInt && !facts.declares("ArbitraryPrecisionIntegersINTEL")) {
    if (number == 8)
      need("an 8-bit integer",
           "Int8, StorageBuffer8BitAccess, StoragePushConstant8, WorkgroupMemoryExplicitLayout8BitAccessKHR");
    if (number == 16 && !facts.extends("SPV_AMD_gpu_shader_int16"))
      need(
          "a 16-bit integer",
          "Int16, StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR");
    if (number == 64) need("a 64-bit integer", "Int64");
  } else if (inst.op() == Op::TypeFloat && inst.operands().size() == 1) {
    if (number == 16 && !facts.extends("SPV_AMD_gpu_shader_half_float") &&
        !facts.extends("SPV_AMD_gpu_shader_half_float_fetch"))
      need(
          "a 16-bit float",
          "Float16, Float16Buffer, StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR");
    if (number == 64) need("a 64-bit float", "Float64");
  }
}

// The capabilities for storage allow such a type, but no constant of it.
void visit_constant(Inst inst, const Model& model, const VisitRequirement& visit) {
  const std::optional<NumberType> number = model.type(inst.type()).number();
  if (!number || !model.facts().shader || number->float_encoding || number->width >= 32 ||
      std::ranges::any_of(model.facts().extensions, [](const std::string& name) {
        return name.starts_with("SPV_AMD_") || name.starts_with("SPV_INTEL_");
      }))
    return;
  const bool is_float = number->kind == NumberType::Kind::Float;
  if (number->width == 16)
    visit({result_type_of(inst).span(), "a 16-bit value", {.capabilities = is_float ? "Float16" : "Int16"}});
  if (number->width == 8 && !is_float) visit({result_type_of(inst).span(), "an 8-bit value", {.capabilities = "Int8"}});
}

// Its type needs only the capability for sampling.
void visit_storage_image(Operand operand, const Model& model, const VisitRequirement& visit) {
  const Type type = model.type_of(operand.id());
  if (type.op() != Op::TypeImage || type.image().sampled != Image::for_storage) return;
  const auto need = [&](std::string_view what, std::string_view capability) {
    visit({.span = operand.span(),
           .what = what,
           .availability = {.capabilities = capability},
           .goes_beyond_its_type = true});
  };
  const Image image = type.image();
  if (image.dimension == spv::Dim::Dim1D) need("access to a 1D storage image", "Image1D");
  if (image.dimension == spv::Dim::Rect) need("access to a Rect storage image", "ImageRect");
  if (image.dimension == spv::Dim::Buffer) need("access to a storage texel buffer", "ImageBuffer");
  if (image.dimension == spv::Dim::Cube && image.arrayed) need("access to a cube array for storage", "ImageCubeArray");
}

void visit_opcode(Inst inst, const Facts& facts, const VisitRequirement& visit) {
  const Entry& entry = grammar::opcode(inst.op());
  if (!asks_anything(entry.availability)) return;
  Availability availability = entry.availability;
  // An opcode's capability brings it in every version.
  if (!availability.capabilities.empty() && inst.op() != Op::TerminateInvocation) availability.version = {};
  if (entry.name.starts_with("OpGroup") && facts.extends("SPV_AMD_shader_ballot")) return;
  visit({inst.opcode_span(), entry.name, availability});
}

// Where spirv-val asks for less than the grammar.
bool needs_no_capability(std::string_view kind, std::string_view name, const Facts& facts) {
  if (kind == "BuiltIn") return is_among(name, "PointSize ClipDistance CullDistance");
  return kind == "GroupOperation" && facts.extends("SPV_AMD_shader_ballot");
}

void visit_enumerant(Operand operand, const OperandKind& kind, uint32_t number, const Facts& facts,
                     const VisitRequirement& visit) {
  const std::span<const Entry> spellings = grammar::spellings_of(kind.enumerants, number);
  if (spellings.empty()) return;
  const Entry* entry = spellings.data();
  if (!asks_anything(entry->availability) || needs_no_capability(kind.name, entry->name, facts)) return;
  // Older grammars give each spelling its own extension, and any of them will do.
  for (const Entry& alias : spellings.subspan(1))
    if (std::ranges::any_of(grammar::names_in(alias.availability.extensions),
                            [&](std::string_view name) { return facts.extends(name); }))
      entry = &alias;
  Requirement requirement{operand.span(), kind.category == Category::Mask ? entry->name : operand.text(),
                          entry->availability};
  if (kind.name == "Capability") {
    requirement.availability.capabilities = {};
    requirement.declared_capability = number;
  }
  visit(requirement);
}

void visit_enumerants(Inst inst, const Facts& facts, const VisitRequirement& visit) {
  OperandCursor cursor(grammar::opcode(inst.op()).operands);
  for (const Operand operand : operands_from(inst, 0)) {
    const OperandSpec* spec = cursor.expected();
    if (!spec || spec->category == Category::ExtendedName) return;
    if (operand.kind() != TokenKind::Enumerant) {
      cursor.advance();
      continue;
    }
    const uint32_t value = operand.number().value_or(0);
    if (spec->category == Category::Value) visit_enumerant(operand, spec->kind(), value, facts, visit);
    for (uint32_t rest = spec->category == Category::Mask ? value : 0; rest != 0; rest &= rest - 1)
      visit_enumerant(operand, spec->kind(), 1U << std::countr_zero(rest), facts, visit);
    cursor.take_number(value);
  }
}

// The opcode with up to two small enumerants, as one number. 0 if it has none, and all ones if they do not fit.
uint64_t enumerants_key(Inst inst) {
  constexpr unsigned bits_each = 24;
  uint64_t key = 0;
  unsigned count = 0;
  for (const Token& token : inst.operands()) {
    if (token.kind != TokenKind::Enumerant) continue;
    if (++count > 2 || (token.value + uint64_t{1}) >> bits_each != 0) return UINT64_MAX;
    key = key << bits_each | (token.value + 1);
  }
  return count == 0 ? 0 : key << 16 | static_cast<uint16_t>(inst.op());
}

}  // namespace

Versions versions_past(const Availability& availability) {
  return from_version(minor_of(availability.last_version).value_or(newest_version) + 1);
}

Versions versions_with(const Availability& availability) {
  if (availability.version == "None") return availability.extensions.empty() ? every_version : 0;
  return from_version(minor_of(availability.version).value_or(0));
}

void for_each_requirement(const Portion& portion, const Model& model, const VisitRequirement& visit) {
  const Facts& facts = model.facts();
  std::bitset<grammar::most_opcodes> seen;
  std::array<uint64_t, 31> recent{};
  for_each_distinct(portion, model, [&](Inst inst) {
    const auto index = static_cast<size_t>(inst.op());
    if (!inst.sound() || !inst.known()) return;
    if (!seen[index]) visit_opcode(inst, facts, visit);
    seen[index] = true;
    if (inst.is(trait::computes)) return;
    if (inst.op() == Op::Constant || inst.op() == Op::Undef) visit_constant(inst, model, visit);
    if (inst.op() == Op::ImageRead || inst.op() == Op::ImageSparseRead || inst.op() == Op::ImageWrite)
      visit_storage_image({inst, inst.is(trait::has_type) ? 1U : 0U}, model, visit);
    if (inst.op() == Op::TypeInt || inst.op() == Op::TypeFloat || inst.op() == Op::TypeVector)
      visit_width(inst, facts, visit);
    if (const Extended extended{inst}; inst.op() == Op::ExtInst &&
                                       extended.instruction().text().starts_with("InterpolateAt") &&
                                       model.import_name(extended.set().id()) == "GLSL.std.450")
      visit({extended.instruction().span(), extended.instruction().text(), {.capabilities = "InterpolationFunction"}});
    if (const uint64_t key = enumerants_key(inst);
        key == UINT64_MAX || (key != 0 && std::exchange(recent[key % recent.size()], key) != key))
      visit_enumerants(inst, facts, visit);
  });
}

}  // namespace spvflow
