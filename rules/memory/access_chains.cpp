// Access chains of every kind, and the length of a runtime array.

#include "rules/core/lanes.h"
#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode chain_index_negative{rule::index_out_of_range, "negative-in-chain"};
const DiagnosticCode chain_index_leads_nowhere{rule::index_out_of_range, "no-such-part-in-chain"};
const DiagnosticCode chain_result_differs{rule::type_mismatch, "chain-result"};
const DiagnosticCode chain_over_pointer{rule::type_mismatch, "base-type-is-pointer"};
const DiagnosticCode step_over_block{rule::index_out_of_range, "element-of-block"};
const DiagnosticCode step_without_stride{rule::bad_pointer_use, "no-stride"};
const DiagnosticCode step_in_other_memory{rule::bad_pointer_use, "stepped-in-vulkan",
                                          "VUID-StandaloneSpirv-Base-07650"};
const DiagnosticCode step_in_workgroup{rule::bad_pointer_use, "stepped-in-workgroup",
                                       "VUID-StandaloneSpirv-Base-07651"};
const DiagnosticCode step_in_buffer{rule::bad_pointer_use, "stepped-in-buffer", "VUID-StandaloneSpirv-Base-07652"};
const DiagnosticCode length_of_other_member{rule::index_out_of_range, "not-the-runtime-array"};
const DiagnosticCode length_in_uniform_block{rule::bad_storage_class, "length-in-uniform-block",
                                             "VUID-StandaloneSpirv-OpArrayLength-11805"};
const DiagnosticCode raw_stride_not_constant{rule::wrong_kind_of_id, "raw-stride"};
const DiagnosticCode raw_robustness_misused{rule::bad_memory_operand, "raw-robustness"};

// An index of any value leads to the same type in these.
bool has_uniform_elements(Type type) {
  return type.is_array() || is_one_of(type.op(), Op::TypeMatrix, Op::TypeVectorIdEXT, Op::TypeCooperativeMatrixKHR,
                                      Op::TypeCooperativeMatrixNV, Op::TypeNodePayloadArrayAMDX);
}

// The type that one index leads to; none if it is not known.
TypeShape part_at(Typing& typing, const Value& base, const TypeShape& composite, Operand operand) {
  const Value index = typing.value(operand);
  if (!typing.need(index, one_integer)) return {};
  const Constant constant = typing.model.constant(operand.id());
  if (constant && index.scalar == scalar::signed_integers && constant.is_negative() &&
      has_no_address(typing.facts, base.type))
    typing.refuse(chain_index_negative, operand, "{} is negative, which no index may be", typing.name(operand));
  if (has_uniform_elements(composite.type) || composite.count > 1) return typing.shape(composite.type.inner_id());
  // Further instructions may continue a struct, and a vector's length may be at fault.
  if (!composite.id || (!composite.modelled && is_one_of(composite.type.op(), Op::TypeStruct, Op::TypeVector)))
    return {};
  const bool is_struct = composite.type.op() == Op::TypeStruct;
  const std::optional<uint64_t> member = constant.bits();
  if (is_struct && member && member < composite.type.member_count())
    return typing.shape(composite.type.member_id(*member));
  // A constant whose value is unknown has a fault of its own.
  if (is_struct && !member && typing.model.definition(operand.id()).op() == Op::Constant) return {};
  std::string error = "has no parts";
  if (is_struct) error = member ? fmt::format("has no member {}", *member) : "takes only an OpConstant as its index";
  typing.fail({chain_index_leads_nowhere,
               operand,
               fmt::format("{} leads into {}, which {}", typing.name(operand),
                           type_in_words(typing.model, composite.id), error),
               {base.operand.id(), composite.id}});
  return {};
}

void check_step_in_vulkan(Typing& typing, const Value& base) {
  const spv::StorageClass storage = base.type.storage_class();
  if (storage == spv::StorageClass::PhysicalStorageBuffer || may_vary(typing.facts, storage)) return;
  const DiagnosticCode* code = &step_in_other_memory;
  if (storage == spv::StorageClass::Workgroup) code = &step_in_workgroup;
  if (storage == spv::StorageClass::StorageBuffer) code = &step_in_buffer;
  typing.refuse(*code, base.operand, "{} steps {}, {}", typing.operation(), typing.name(base.operand),
                why_pointer_is_fixed(base.type));
}

// The Element of a chain steps from its base to a neighbour.
void check_step(Typing& typing, const Value& base, Type pointee, Operand element) {
  using enum spv::StorageClass;
  const Model& model = typing.model;
  const Facts& facts = typing.facts;
  const Value step = typing.value(element);
  if (typing.op == Op::InBoundsPtrAccessChain) {
    typing.tolerate([&] { typing.need(step, one_integer); });
  } else {
    typing.need(step, one_integer);
  }
  if (is_block_struct(model, pointee) && model.constant(element.id()).bits().value_or(0) != 0)
    typing.refuse(step_over_block, element, "{} is a block, which has no neighbour to step to, so {} must be 0",
                  model.name(pointee.id()), typing.name(element));
  if (!facts.is_whole() || typing.op == Op::InBoundsPtrAccessChain) return;
  if (typing.target.is_vulkan() && typing.op == Op::PtrAccessChain) check_step_in_vulkan(typing, base);
  check_varying_pointer(typing, base);
  const spv::StorageClass storage = base.type.storage_class();
  const bool is_laid_out = is_one_of(storage, Uniform, StorageBuffer, PhysicalStorageBuffer, PushConstant) ||
                           (storage == Workgroup && facts.declares(spv::Capability::WorkgroupMemoryExplicitLayoutKHR));
  if (facts.shader && is_laid_out && !model.has_decoration(base.id, spv::Decoration::ArrayStride) &&
      !model.has_decoration(base.id, spv::Decoration::ArrayStrideIdEXT))
    typing.fail({step_without_stride,
                 base.operand,
                 fmt::format("{} steps {}, so its type {} needs an ArrayStride", typing.operation(),
                             typing.name(base.operand), model.name(base.id)),
                 {base.id}});
}

TypeShape follow_chain(Typing& typing, const Value& base, TypeShape reached) {
  const AnyAccessChain chain{typing.inst};
  if (chain.has_element()) check_step(typing, base, reached.type, chain.element());
  for (const Operand index : chain.indexes()) reached = part_at(typing, base, reached, index);
  return reached;
}

void check_access_chain(Typing& typing) {
  const auto [base] = typing.arguments<1>();
  if (!need_any_pointer(typing, base)) return;
  if (base.type.op() != Op::TypePointer) {
    typing.want(base, "a typed pointer");
    return;
  }
  const TypeShape reached = follow_chain(typing, base, typing.shape(base.type.inner_id()));
  const Value& result = typing.result;
  if (!reached.id || !result.id) return;
  if (result.type.op() == Op::TypePointer && result.type.storage_class() == base.type.storage_class() &&
      (result.type.inner_id() == reached.id || !result.type.inner()))
    return;
  typing.want(
      result,
      fmt::format("a {} pointer to {} here", base.type.storage_class_name(), type_in_words(typing.model, reached.id)),
      base.operand.id(), chain_result_differs);
  typing.suggest_result(
      fmt::format("OpTypePointer {} {}", base.type.storage_class_name(), typing.model.name(reached.id)));
}

void check_untyped_access_chain(Typing& typing) {
  const AnyAccessChain chain{typing.inst};
  const TypeShape whole = typing.named_type(chain.base_type());
  need_data_type(typing, chain.base_type());
  if (whole.type.is_pointer())
    typing.refuse(chain_over_pointer, chain.base_type(),
                  "the Base Type is what the base points to, and cannot be a pointer such as {}",
                  typing.name(chain.base_type()));
  const Value base = typing.value(chain.base());
  if (!need_any_pointer(typing, base)) return;
  if (const Value& result = typing.result; result.id && (result.type.op() != Op::TypeUntypedPointerKHR ||
                                                         result.type.storage_class() != base.type.storage_class())) {
    typing.want(result, fmt::format("an untyped {} pointer here", base.type.storage_class_name()), base.operand.id(),
                chain_result_differs);
    typing.suggest_result(fmt::format("OpTypeUntypedPointerKHR {}", base.type.storage_class_name()));
  }
  follow_chain(typing, base, whole);
}

void check_array_length(Typing& typing) {
  const bool is_typed = typing.op == Op::ArrayLength;
  if (typing.need(typing.result, {scalar::unsigned_integers, 1}) && typing.result.width < 32)
    typing.want(typing.result, "an unsigned integer of 32 or 64 bits");
  const Value pointer = typing.value(typing.operand(is_typed ? 0 : 1));
  if (!need_any_pointer(typing, pointer)) return;
  if ((pointer.type.op() == Op::TypePointer) != is_typed)
    typing.want(pointer, is_typed ? "a typed pointer" : "an untyped pointer");
  const TypeShape block = is_typed ? typing.shape(pointer.type.inner_id()) : typing.named_type(typing.operand(0));
  if (!block.modelled) return;
  const size_t count = block.type.op() == Op::TypeStruct ? block.type.member_count() : 0;
  const Type last = count > 0 ? typing.model.type(block.type.member_id(count - 1)) : Type();
  if (count == 0 || (last && last.op() != Op::TypeRuntimeArray))
    typing.want(is_typed ? pointer : Value{block, typing.operand(0)},
                fmt::format("{}a struct that ends in a runtime array", is_typed ? "a pointer to " : ""));
  if (const Operand member = typing.operand(is_typed ? 1 : 2); member.number() != count - 1)
    typing.refuse(length_of_other_member, member, "the runtime array of {} is its last member, {}",
                  typing.model.name(block.id), count - 1);
  if (typing.target.is_vulkan() && pointer.type.storage_class() == spv::StorageClass::Uniform &&
      typing.model.has_decoration(block.id, spv::Decoration::Block))
    typing.refuse(length_in_uniform_block, pointer.operand,
                  "{} points to a uniform block, but only a storage buffer knows the length of its array",
                  typing.name(pointer.operand));
}

void check_raw_robustness(Typing& typing, const Value& stride) {
  const Operand robustness = typing.operand(4);
  const bool per_component = robustness.has(spv::RawAccessChainOperandsMask::RobustnessPerComponentNV);
  const bool per_element = robustness.has(spv::RawAccessChainOperandsMask::RobustnessPerElementNV);
  std::string_view fault;
  if (per_element && typing.model.constant(stride.operand.id()).bits() == 0)
    fault = "for each element needs a stride other than 0";
  if ((per_component || per_element) && typing.result.type.storage_class() == spv::StorageClass::PhysicalStorageBuffer)
    fault = "needs a buffer with a size, which PhysicalStorageBuffer lacks";
  if (per_component && per_element) fault = "is for each component or for each element, and not both";
  if (!fault.empty()) typing.refuse(raw_robustness_misused, robustness, "robustness {}", fault);
}

void check_raw_access_chain(Typing& typing) {
  using enum spv::StorageClass;
  const auto [base, stride, index, offset] = typing.arguments<4>();
  const Value& result = typing.result;
  if (!result.id) return;
  if (result.type.op() != Op::TypePointer ||
      !is_one_of(result.type.storage_class(), StorageBuffer, PhysicalStorageBuffer, Uniform))
    typing.want(result, "a pointer to StorageBuffer, PhysicalStorageBuffer or Uniform");
  if (is_one_of(result.type.inner().op(), Op::TypeArray, Op::TypeMatrix, Op::TypeStruct))
    typing.want(result, "a pointer to a scalar or a vector");
  if (typing.need(stride, {scalar::integers, 1}) && typing.model.definition(stride.operand.id()).op() != Op::Constant)
    typing.refuse(raw_stride_not_constant, stride.operand, "the Stride is an OpConstant, but {} is an {}",
                  typing.name(stride.operand), name_of(typing.model.definition(stride.operand.id())));
  typing.need(index, {scalar::integers, 1, 32});
  typing.need(offset, {scalar::integers, 1, 32});
  check_raw_robustness(typing, stride);
}

}  // namespace

extern const Topic access_chains_topic{
    .types = {{{Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain},
               check_access_chain},
              {{Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
                Op::UntypedInBoundsPtrAccessChainKHR},
               check_untyped_access_chain},
              {{Op::ArrayLength, Op::UntypedArrayLengthKHR}, check_array_length},
              {{Op::RawAccessChainNV}, check_raw_access_chain}}};

}  // namespace spvflow
