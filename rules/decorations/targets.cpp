#include "rules/decorations/targets.h"

namespace spvflow {
namespace {

std::string_view wanted_unless(bool holds, std::string_view words) { return holds ? "" : words; }

bool is_memory_declaration(const Model& model, Defined target) {
  if (target.op() != Op::FunctionParameter)
    return target.is(trait::variable) || is_one_of(target.op(), Op::RawAccessChainNV, Op::BufferPointerEXT);
  const Type type = model.type(target.type_id());
  return !type || type.is_pointer();
}

// A buffer, a storage image or a tensor.
bool points_to_storage_resource(const Context& context, Type pointer) {
  using enum spv::StorageClass;
  const Type held = pointer.inner().without_arrays();
  if (!held || context.section.has_faults()) return true;
  const spv::StorageClass storage = pointer.storage_class();
  if (held.op() == Op::TypeImage)
    return storage == TileAttachmentQCOM || (storage == UniformConstant && held.image().sampled == Image::for_storage);
  if (held.op() == Op::TypeTensorARM) return storage == UniformConstant;
  if (storage != Uniform && storage != StorageBuffer) return false;
  // Under Vulkan, a buffer's lack of Block is an error of its own.
  return context.target.is_vulkan() || context.model.has_decoration(held.id(), spv::Decoration::Block) ||
         context.model.has_decoration(held.id(), spv::Decoration::BufferBlock);
}

std::string_view wanted_for_access(const Context& context, spv::Decoration kind, Defined target) {
  constexpr MinorVersion first_with_read_only_variables = 4;
  if (!is_memory_declaration(context.model, target)) return "a variable or a pointer parameter";
  const Type pointer = context.model.type(target.type_id());
  if (pointer.op() != Op::TypePointer || points_to_storage_resource(context, pointer)) return "";
  if (kind == spv::Decoration::NonReadable || !context.target.may_be(from_version(first_with_read_only_variables)))
    return "a buffer, a storage image or a tensor";
  return wanted_unless(target.op() == Op::Variable &&
                           is_one_of(pointer.storage_class(), spv::StorageClass::Private, spv::StorageClass::Function),
                       "a buffer, a storage image, a tensor, or a Private or Function variable");
}

std::string_view wanted_for_component(const Context& context, Defined target) {
  if (!is_memory_declaration(context.model, target) || target.op() == Op::UntypedVariableKHR)
    return "a variable or a pointer parameter";
  const Type pointer = context.model.type(target.type_id());
  // Vulkan has a rule of its own for this.
  return wanted_unless(target.op() != Op::Variable || !pointer.is_pointer() || context.target.is_vulkan() ||
                           is_one_of(pointer.storage_class(), spv::StorageClass::Input, spv::StorageClass::Output),
                       "an Input or Output variable");
}

std::string_view wanted_for_rounding(const Context& context, Op op) {
  if (context.facts.shader) return wanted_unless(op == Op::FConvert, "an OpFConvert in a shader");
  if (!has(op, trait::has_type) || has(op, trait::constant | trait::variable) || op == Op::Function)
    return "a conversion";
  return wanted_unless(op != Op::FDiv || context.facts.declares(rounded_divide_sqrt),
                       "a conversion, unless the module has the capability RoundedDivideSqrtINTEL");
}

}  // namespace

std::string_view wanted_decoration_target(const Context& context, spv::Decoration kind, Id id) {
  using enum spv::Decoration;
  const Defined target = context.model.definition(id);
  const Op op = target.op();
  // An instruction from a user's grammar may take decorations that no other does.
  if (op == Op::DecorationGroup || !has(op, trait::known)) return "";
  const bool is_variable = target.is(trait::variable);
  const bool is_array = op == Op::TypeArray || op == Op::TypeRuntimeArray;
  switch (kind) {
    case Block:
    case BufferBlock:
    case GLSLShared:
    case GLSLPacked:
    case CPacked: return wanted_unless(op == Op::TypeStruct, "a struct type");
    case ArrayStride:
      return wanted_unless(is_array || is_one_of(op, Op::TypePointer, Op::TypeUntypedPointerKHR),
                           "an array or pointer type");
    case ArrayStrideIdEXT:
      return wanted_unless(is_array && context.model.type(id).holds(holding::opaque), "an array type of descriptors");
    case UTFEncodedKHR:
      return wanted_unless(is_array && context.model.type(id).inner().info().width == 8, "an array type of bytes");
    case SpecId:
      return wanted_unless(
          is_one_of(op, Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse, Op::SpecConstantDataKHR),
          "a scalar specialization constant");
    case Location: return wanted_unless(op == Op::Variable, "a variable");
    case Binding:
    case DescriptorSet:
    case InputAttachmentIndex:
    case Invariant:
    case Constant:
    case Index: return wanted_unless(is_variable, "a variable");
    case Flat:
    case NoPerspective:
    case Centroid:
    case Sample:
    case Patch:
    case Restrict:
    case Aliased:
    case RestrictPointer:
    case AliasedPointer:
    case Volatile:
    case Coherent:
    case Stream:
    case XfbBuffer:
    case XfbStride:
    case PerPrimitiveEXT:
      return wanted_unless(is_memory_declaration(context.model, target), "a variable or a pointer parameter");
    case PerVertexKHR:
      return wanted_unless(!context.target.is_vulkan() || is_memory_declaration(context.model, target),
                           "an Input variable");
    case Component: return wanted_for_component(context, target);
    case NonWritable:
    case NonReadable: return wanted_for_access(context, kind, target);
    case BuiltIn:
      if (context.facts.shader &&
          context.model.decoration_value(id, BuiltIn) == static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
        return wanted_unless(target.is(trait::constant), "a constant, when it is a shader's WorkgroupSize");
      return wanted_unless(is_variable, "a variable");
    case RowMajor:
    case ColMajor:
    case MatrixStride:
    case OffsetIdEXT: return "a member of a struct";
    case RelaxedPrecision: return wanted_unless(!target.is(trait::type), "a value");
    case Uniform:
    case UniformId:
      return wanted_unless(target.is(trait::has_type) && !context.model.type(target.type_id()).is_void(),
                           "a value that is not void");
    case NoSignedWrap:
    case NoUnsignedWrap:
      return wanted_unless(
          target.is(trait::extended) || is_one_of(op, Op::IAdd, Op::ISub, Op::IMul, Op::ShiftLeftLogical, Op::SNegate),
          "an integer sum, difference, product, negation or left shift");
    case FPRoundingMode: return wanted_for_rounding(context, op);
    default: return "";
  }
}

bool may_decorate_member(spv::Decoration kind) {
  using enum spv::Decoration;
  return !is_one_of(kind, SpecId, Block, BufferBlock, ArrayStride, ArrayStrideIdEXT, GLSLShared, GLSLPacked, CPacked,
                    Aliased, Constant, Uniform, UniformId, SaturatedConversion, Index, Binding, DescriptorSet,
                    FuncParamAttr, FPRoundingMode, FPFastMathMode, LinkageAttributes, NoContraction,
                    InputAttachmentIndex, Alignment, MaxByteOffset, AlignmentId, MaxByteOffsetId, NoSignedWrap,
                    NoUnsignedWrap, NonUniform, RestrictPointer, AliasedPointer, CounterBuffer);
}

bool decoration_takes_ids(spv::Decoration kind) {
  using enum spv::Decoration;
  return is_one_of(kind, UniformId, AlignmentId, MaxByteOffsetId, CounterBuffer, NodeSharesPayloadLimitsWithAMDX,
                   NodeMaxPayloadsAMDX, PayloadNodeNameAMDX, PayloadNodeBaseIndexAMDX, PayloadNodeArraySizeAMDX,
                   ArrayStrideIdEXT, OffsetIdEXT, AliasScopeINTEL, NoAliasINTEL);
}

}  // namespace spvflow
