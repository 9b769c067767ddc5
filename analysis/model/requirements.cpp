#include "analysis/model/requirements.h"

#include <bit>

namespace spvflow {
namespace {

using VisitRequirement = std::function<void(const Requirement&)>;
using enum spv::Capability;

// An Availability of any one of these capabilities.
template <spv::Capability... Any>
Availability with_any_of() {
  static constexpr std::array capabilities = {Any...};
  return {.capabilities = capabilities};
}

// The grammar says nothing of widths.
void visit_width(Inst inst, const Facts& facts, const VisitRequirement& visit) {
  const Operand size{inst, inst.op() == Op::TypeVector ? 1U : 0U};
  const uint32_t number = size.number().value_or(0);
  if (inst.op() == Op::TypeVector) {
    if ((number == 8 || number == 16) && !facts.declares(LongVectorEXT) && !facts.declares(VectorAnyINTEL))
      visit({size, "a vector of this length", with_any_of<Vector16, LongVectorEXT>()});
  } else if (inst.op() == Op::TypeInt) {
    if (number == 8)
      visit({size, "an 8-bit integer",
             with_any_of<Int8, StorageBuffer8BitAccess, StoragePushConstant8,
                         WorkgroupMemoryExplicitLayout8BitAccessKHR>()});
    if (number == 16 && !facts.extends(Extension::SPV_AMD_gpu_shader_int16))
      visit({size, "a 16-bit integer",
             with_any_of<Int16, StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
                         WorkgroupMemoryExplicitLayout16BitAccessKHR>()});
    if (number == 64) visit({size, "a 64-bit integer", with_any_of<Int64>()});
  } else if (inst.op() == Op::TypeFloat && inst.operand_count() == 1) {
    if (number == 16 && !facts.extends(Extension::SPV_AMD_gpu_shader_half_float) &&
        !facts.extends(Extension::SPV_AMD_gpu_shader_half_float_fetch))
      visit({size, "a 16-bit float",
             with_any_of<Float16, Float16Buffer, StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
                         WorkgroupMemoryExplicitLayout16BitAccessKHR>()});
    if (number == 64) visit({size, "a 64-bit float", with_any_of<Float64>()});
  }
}

// The capabilities for storage allow such a type, but no constant of it.
[[gnu::noinline]] void visit_constant(Inst inst, const Model& model, const VisitRequirement& visit) {
  const Type type = model.type(inst.type());
  const std::optional<NumberType> number = type.number();
  const Facts& facts = model.facts();
  if (!number || !facts.shader || number->encoding || number->width >= 32) return;
  const bool is_float = number->kind == NumberType::Kind::Float;
  if (number->width == 16)
    visit({result_type_of(inst), "a 16-bit value", is_float ? with_any_of<Float16>() : with_any_of<Int16>()});
  if (number->width == 8 && !is_float) visit({result_type_of(inst), "an 8-bit value", with_any_of<Int8>()});
}

// Its type needs only the capability for sampling.
void visit_storage_image(Operand operand, const Model& model, const VisitRequirement& visit) {
  const Type type = model.type_of(operand.id());
  if (type.op() != Op::TypeImage || type.image().sampled != Image::for_storage) return;
  const auto need = [&](std::string_view what, const Availability& needed) { visit({operand, what, needed, true}); };
  const Image image = type.image();
  if (image.dimension == spv::Dim::Dim1D) need("access to a 1D storage image", with_any_of<Image1D>());
  if (image.dimension == spv::Dim::Rect) need("access to a Rect storage image", with_any_of<ImageRect>());
  if (image.dimension == spv::Dim::Buffer) need("access to a storage texel buffer", with_any_of<ImageBuffer>());
  if (image.dimension == spv::Dim::Cube && image.arrayed)
    need("access to a cube array for storage", with_any_of<ImageCubeArray>());
  if (image.multisampled && image.arrayed)
    need("access to a multisampled array for storage", with_any_of<ImageMSArray>());
}

bool is_atomic(Op op) {
  return (op >= Op::AtomicLoad && op <= Op::AtomicXor) ||
         is_one_of(op, Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT);
}

Availability float_atomic_availability(bool adds, uint32_t width) {
  switch (width) {
    case 16: return adds ? with_any_of<AtomicFloat16AddEXT>() : with_any_of<AtomicFloat16MinMaxEXT>();
    case 32: return adds ? with_any_of<AtomicFloat32AddEXT>() : with_any_of<AtomicFloat32MinMaxEXT>();
    case 64: return adds ? with_any_of<AtomicFloat64AddEXT>() : with_any_of<AtomicFloat64MinMaxEXT>();
    default: return {};
  }
}

// What an atomic needs goes with the type that it works on.
void visit_atomic(Inst inst, const Model& model, const VisitRequirement& visit) {
  const Operand typed = inst.op() == Op::AtomicStore ? Operand{inst, 3} : result_type_of(inst);
  const Type type = inst.op() == Op::AtomicStore ? model.type_of(typed.id()) : model.type(typed.id());
  const TypeInfo& info = type.info();
  const bool computes_floats = inst.op() > Op::AtomicXor;
  if (type.is_integer() && info.width == 64 && !computes_floats)
    visit({typed, "an atomic on a 64-bit integer", with_any_of<Int64Atomics>()});
  if (type.is_float() && computes_floats)
    visit({typed, "this atomic on a float of this width",
           float_atomic_availability(inst.op() == Op::AtomicFAddEXT, info.width)});
  if (info.scalar == scalar::floats && info.width == 16 && is_one_of(info.count, 2U, 4U) &&
      (computes_floats || inst.op() == Op::AtomicExchange))
    visit({typed, "an atomic on a vector of 16-bit floats", with_any_of<AtomicFloat16VectorNV>()});
}

void visit_integer_dot_product(Operand vector, const Model& model, const VisitRequirement& visit) {
  const TypeInfo& type = model.type_of(vector.id()).info();
  if ((type.scalar & scalar::integers) == 0 && type.op != Op::TypeVectorIdEXT) return;
  if (type.count == 1) {
    visit({vector, "a dot product of packed integers", with_any_of<DotProductInput4x8BitPacked>()});
  } else if (type.count == 4 && type.width == 8) {
    visit({vector, "a dot product of four 8-bit integers", with_any_of<DotProductInput4x8Bit, DotProductInputAll>()});
  } else {
    visit({vector, "a dot product of such vectors", with_any_of<DotProductInputAll>()});
  }
}

void visit_float_dot_product(Operand vector, const Model& model, const VisitRequirement& visit) {
  const std::optional<NumberType> number = model.type(model.type_of(vector.id()).info().component).number();
  if (!number || number->kind != NumberType::Kind::Float || number->width != 16) return;
  if (number->encoding) {
    visit({vector, "a dot product of BFloat16 numbers", with_any_of<DotProductBFloat16AccVALVE>()});
  } else {
    visit({vector, "this dot product of 16-bit floats",
           vector.inst.op() == Op::FDot2MixAcc16VALVE ? with_any_of<DotProductFloat16AccFloat16VALVE>()
                                                      : with_any_of<DotProductFloat16AccFloat32VALVE>()});
  }
}

// Whether the module may use the opcode at all. If not, that is the one error.
bool is_enabled(Inst inst, const Facts& facts) {
  const auto capabilities = inst.opcode().availability.capabilities;
  return capabilities.empty() || facts.capabilities.contains_any(capabilities);
}

// The grammar says nothing of the types that atomics and dot products work on.
void visit_operand_types(Inst inst, const Model& model, const VisitRequirement& visit) {
  const Op op = inst.op();
  const bool is_integer_dot = op >= Op::SDot && op <= Op::SUDotAccSat;
  const bool is_float_dot = is_one_of(op, Op::FDot2MixAcc32VALVE, Op::FDot2MixAcc16VALVE);
  if ((!is_atomic(op) && !is_integer_dot && !is_float_dot) || !is_enabled(inst, model.facts())) return;
  if (is_atomic(op)) visit_atomic(inst, model, visit);
  if (is_integer_dot) visit_integer_dot_product({inst, 1}, model, visit);
  if (is_float_dot) visit_float_dot_product({inst, 1}, model, visit);
}

[[gnu::noinline]] void visit_opcode(Inst inst, const Facts& facts, const VisitRequirement& visit) {
  const Entry& opcode = inst.opcode();
  Availability availability = opcode.availability;
  // An opcode's capability brings it in every version.
  if (!availability.capabilities.empty() && inst.op() != Op::TerminateInvocation) availability.first_version = 0;
  if (facts.extends(Extension::SPV_AMD_shader_ballot) && opcode.name.ends_with("NonUniformAMD")) return;
  visit({{inst, UINT32_MAX}, opcode.name, availability});
}

// Where spirv-val asks for less than the grammar.
bool needs_no_capability(Operand operand, const Facts& facts) {
  if (operand.kind() == kind_of<spv::BuiltIn>)
    return is_one_of(operand.as<spv::BuiltIn>(), spv::BuiltIn::PointSize, spv::BuiltIn::ClipDistance,
                     spv::BuiltIn::CullDistance);
  return operand.kind() == kind_of<spv::GroupOperation> &&
         operand.as<spv::GroupOperation>() <= spv::GroupOperation::ExclusiveScan &&
         facts.extends(Extension::SPV_AMD_shader_ballot);
}

[[gnu::noinline]] void visit_enumerant(Inst inst, size_t word, const Facts& facts, const VisitRequirement& visit) {
  const auto starts_operand = [](WordKind one) { return one != WordKind::Result && one != WordKind::Continued; };
  const Operand operand{
      inst, static_cast<uint32_t>(std::ranges::count_if(inst.kinds().subspan(1, word - 1), starts_operand))};
  const OperandKind& kind = inst.grammar().kind(operand.kind());
  const uint32_t value = inst.words()[word];
  const auto visit_number = [&](uint32_t number) {
    const Entry* entry = kind.enumerants.find(number);
    if (!entry || !entry->availability.needs_enabling() || needs_no_capability(operand, facts)) return;
    Requirement requirement{operand, kind.is_mask ? entry->name : "", entry->availability};
    // Those that a capability lists come with it.
    if (operand.kind() == kind_of<spv::Capability>) requirement.availability.capabilities = {};
    visit(requirement);
  };
  if (!kind.is_mask) return visit_number(value);
  for (uint32_t rest = value; rest != 0; rest &= rest - 1) visit_number(1U << std::countr_zero(rest));
}

bool is_in_doubt(const Availability& availability, const Facts& facts) {
  return availability.first_version.value_or(availability.extensions.empty() ? 0 : 1) != 0 ||
         availability.last_version ||
         (!availability.capabilities.empty() && !facts.declares(availability.capabilities.front()));
}

[[gnu::always_inline]] inline void visit_enumerants(Inst inst, const Model& model, const VisitRequirement& visit,
                                                    Requirements wanted) {
  const std::span<const WordKind> kinds = inst.kinds();
  for (size_t word = 1; word < kinds.size(); ++word) {
    if (!is_enumerant(kinds[word])) continue;
    const OperandKind& kind = inst.grammar().kind(kinds[word]);
    const uint32_t value = inst.words()[word];
    const Entry* entry = kind.is_mask ? nullptr : kind.enumerants.find(value);
    if (kind.is_mask ? value == 0
                     : !entry || (wanted == Requirements::InDoubt && !is_in_doubt(entry->availability, model.facts())))
      continue;
    visit_enumerant(inst, word, model.facts(), visit);
  }
}

// Beside those of its enumerants.
[[gnu::noinline]] void visit_any_instruction(Inst inst, const Model& model, const VisitRequirement& visit) {
  if (inst.opcode().is(trait::needs_enabling)) visit_opcode(inst, model.facts(), visit);
  switch (inst.op()) {
    case Op::Undef: return visit_constant(inst, model, visit);
    case Op::ImageRead:
    case Op::ImageSparseRead: visit_storage_image({inst, 1}, model, visit); break;
    case Op::ImageWrite: visit_storage_image({inst, 0}, model, visit); break;
    case Op::TypeInt:
    case Op::TypeFloat:
    case Op::TypeVector: visit_width(inst, model.facts(), visit); break;
    case Op::ExtInst:
      if (const Entry& named = operation_of(inst);
          model.set_of({inst}).name == SetName::Glsl && &named != &inst.opcode() &&
          named.availability.capabilities.size() == 1 && named.availability.capabilities[0] == InterpolationFunction)
        visit({Extended{inst}.instruction(), named.name, named.availability});
      return;
    default: visit_operand_types(inst, model, visit);
  }
}

}  // namespace

bool may_have_requirements(const Entry& opcode) {
  if (is_one_of(op_of(opcode), Op::Name, Op::MemberName, Op::String, Op::Line, Op::CompositeExtract,
                Op::CompositeInsert, Op::VectorShuffle, Op::BranchConditional, Op::Switch))
    return false;
  return opcode.is(trait::needs_enabling) || !takes_only_ids(opcode) || op_of(opcode) == Op::Undef ||
         is_atomic(op_of(opcode));
}

void for_each_requirement(Inst inst, const Model& model, const VisitRequirement& visit, Requirements wanted) {
  if (inst.op() == Op::Constant) {
    if (model.type(inst.type()).info().width < 32) visit_constant(inst, model, visit);
    return;
  }
  // These are most of a module, and only their operands can ask for anything.
  if (!is_one_of(inst.op(), Op::Load, Op::Store, Op::Variable, Op::Function, Op::TypePointer, Op::Decorate,
                 Op::MemberDecorate))
    visit_any_instruction(inst, model, visit);
  if (!inst.is(trait::extended)) visit_enumerants(inst, model, visit, wanted);
}

}  // namespace spvflow
