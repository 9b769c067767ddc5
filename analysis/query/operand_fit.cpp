#include "analysis/query/operand_fit.h"

namespace spvflow {
namespace {

using Sort = OperandNeeds::Sort;

struct SortRow {
  std::string_view words;  // each between bars
  Sort sort;
};

// By the grammar's name for the operand, so that the instructions of extensions are covered too.
constexpr std::array<SortRow, 11> sorts_of_operands = {
    {{"|Condition|Predicate|", Sort::Bool},
     {"|Selector|Index|Indexes|Element|Shift|Offset|Count|Length|Sample|Signed Value|Unsigned Value|", Sort::Integer},
     {"|Float Value|P|Scalar|D~ref~|", Sort::Float},
     {"|Coordinate|", Sort::Number},
     {"|Vector|Vector 1|Vector 2|", Sort::Vector},
     {"|Matrix|LeftMatrix|RightMatrix|", Sort::Matrix},
     {"|Composite|", Sort::Composite},
     {"|Pointer|Target|Source|", Sort::Pointer},
     {"|Image|", Sort::Image},
     {"|Sampler|", Sort::Sampler},
     {"|Sampled Image|", Sort::SampledImage}}};

Sort sort_of_operand(std::string_view name) {
  const std::string wanted = "|" + std::string(name) + "|";
  const auto row = std::ranges::find_if(
      sorts_of_operands, [&](const SortRow& one) { return one.words.find(wanted) != std::string_view::npos; });
  return row == sorts_of_operands.end() ? Sort::Any : row->sort;
}

// Of an instruction that has no signature.
Sort sort_of_result(Inst inst) {
  if (inst.is(trait::variable)) return Sort::Pointer;
  switch (inst.op()) {
    case Op::ConstantTrue:
    case Op::ConstantFalse:
    case Op::SpecConstantTrue:
    case Op::SpecConstantFalse: return Sort::Bool;
    case Op::Constant:
    case Op::SpecConstant: return Sort::Number;
    case Op::ArrayLength:
    case Op::ImageQuerySize:
    case Op::ImageQuerySizeLod: return Sort::Integer;
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain: return Sort::Pointer;
    case Op::SampledImage: return Sort::SampledImage;
    case Op::CompositeConstruct:
    case Op::CompositeInsert:
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
    case Op::VectorShuffle: return Sort::Composite;
    default: return inst.op() >= Op::AtomicLoad && inst.op() <= Op::AtomicXor ? Sort::Integer : Sort::Any;
  }
}

bool is_of_sort(const Type& type, Sort sort) {
  const Type scalar = type.op() == Op::TypeVector ? type.inner() : type;
  switch (sort) {
    case Sort::Any: return !type.is_void() && type.op() != Op::TypeFunction;
    case Sort::Bool: return scalar.is_bool();
    case Sort::Integer: return scalar.is_integer();
    case Sort::Float: return scalar.is_float();
    case Sort::Number: return scalar.is_integer() || scalar.is_float();
    case Sort::Vector: return type.op() == Op::TypeVector;
    case Sort::Matrix: return type.op() == Op::TypeMatrix;
    case Sort::Composite:
      return type.is_array() || type.op() == Op::TypeStruct || type.op() == Op::TypeVector ||
             type.op() == Op::TypeMatrix;
    case Sort::Pointer: return type.is_pointer();
    case Sort::Image: return type.op() == Op::TypeImage;
    case Sort::Sampler: return type.op() == Op::TypeSampler;
    case Sort::SampledImage: return type.op() == Op::TypeSampledImage;
  }
  return false;
}

Id pointee_of(const Type& type) { return type.op() == Op::TypePointer ? type.inner_id() : Id(); }

// The type of a composite's part, or of a function's parameter.
Id part_of(const Type& type, size_t index) {
  if (type.op() == Op::TypeStruct || type.op() == Op::TypeFunction)
    return index < type.member_count() ? type.member_id(index) : Id();
  return is_of_sort(type, Sort::Composite) ? type.inner_id() : Id();
}

// "Component Type", or "Member 0 type, member 1 type, …".
bool names_type(const OperandSpec& spec) {
  return spec.name.find("Type") != std::string_view::npos || spec.name.find("type") != std::string_view::npos;
}

// Where the instruction or its function says just which type the operand has.
Id stated_type(const Model& model, Operand operand, const OperandSpec& spec) {
  const Inst inst = operand.inst;
  switch (inst.op()) {
    case Op::Store: return operand.position == 1 ? pointee_of(model.type_of(inst.id(0))) : Id();
    case Op::Variable: return pointee_of(model.type(inst.type()));
    case Op::ReturnValue: return inst.section().first().type();
    case Op::FunctionCall: return part_of(model.function_type_of(Call{inst}.callee().id()), operand.position - 2);
    case Op::Select: return operand.position > 1 ? inst.type() : Id();
    case Op::Phi:
    case Op::CopyObject: return inst.type();
    default: return spec.name == "Constituents" ? part_of(model.type(inst.type()), operand.position - 1) : Id();
  }
}

}  // namespace

OperandNeeds::OperandNeeds(const Model& model, Operand operand, const OperandSpec& spec) : model_(model) {
  const Inst inst = operand.inst;
  if (const Signature* signature = signature_of(operation_of(inst)); signature && read_signature(*signature, operand))
    return;
  if (spec.kind == WordKind::ResultType) {
    read_result_type(inst);
  } else if (spec.name == "File") {
    kind_ = Kind::String;
  } else if (inst.is(trait::annotation | trait::setting) ||
             (inst.is(trait::extended) && (model.set_of({inst}).non_semantic || model.set_of({inst}).debug_info))) {
    kind_ = Kind::Anything;
    if (inst.op() == Op::EntryPoint) sort_ = Sort::Pointer;
  } else if (inst.is(trait::type) && names_type(spec)) {
    kind_ = Kind::Type;
  } else {
    read_value(operand, spec);
  }
}

// False if it says nothing of this operand.
bool OperandNeeds::read_signature(const Signature& signature, Operand operand) {
  const Inst inst = operand.inst;
  const uint32_t first = first_argument_of(inst);
  const bool is_result = operand.position == 0 && inst.is(trait::has_type);
  if (!is_result && operand.position < first) return false;
  pattern_ = is_result ? &signature.result : signature.parameter(operand.position - first);
  if (!pattern_) return false;
  if (is_result) kind_ = Kind::Type;
  const auto add = [&](const TypePattern* pattern, Type type) {
    if (Bindings bindings{}; pattern && type && matches(model_, *pattern, type, bindings)) others_.push_back(bindings);
  };
  for (const Operand other : operands_from(inst, first))
    if (other != operand) add(signature.parameter(other.position - first), model_.type_of(other.id()));
  // If the result type conflicts with an operand, the operand is believed.
  if (Bindings result{};
      !is_result && matches(model_, signature.result, model_.type(inst.type()), result) &&
      std::ranges::none_of(others_, [&](const Bindings& other) { return other.conflicts_with(result); }))
    others_.push_back(result);
  return true;
}

void OperandNeeds::read_result_type(Inst inst) {
  kind_ = Kind::Type;
  sort_ = sort_of_result(inst);
  if (inst.op() == Op::Load) type_ = pointee_of(model_.type_of(Load{inst}.pointer().id()));
  if (const Type called = inst.op() == Op::FunctionCall ? model_.function_type_of(Call{inst}.callee().id()) : Type())
    type_ = called.inner_id();
}

void OperandNeeds::read_value(Operand operand, const OperandSpec& spec) {
  const Inst inst = operand.inst;
  const bool is_scope = spec.kind == WordKind::Scope || spec.kind == WordKind::MemorySemantics;
  if (is_scope || inst.is(trait::type | trait::constant | trait::variable)) kind_ = Kind::Constant;
  type_ = stated_type(model_, operand, spec);
  if (type_) return;
  sort_ = is_scope ? Sort::Integer : sort_of_operand(spec.name);

  if (sort_ == Sort::Pointer) pointee_ = inst.type();
  if (sort_ != Sort::Any) return;
  sort_ = sort_of_result(inst) == Sort::Composite ? Sort::Any : sort_of_result(inst);
  // In most other instructions, the operands have the result's type.
  if (const Type result = model_.type(inst.type());
      sort_ != Sort::Pointer && (sort_ != Sort::Any || inst.is(trait::extended)) && is_of_sort(result, sort_))
    type_ = result.id();
}

Fit OperandNeeds::fit_of(Inst definition) const {
  if (kind_ == Kind::String) return definition.op() == Op::String ? Fit::Exact : Fit::Never;
  const Id type_id = kind_ == Kind::Type ? definition.result() : definition.type();
  const Type type = model_.type(type_id);
  if (kind_ == Kind::Anything) return sort_ == Sort::Any || is_of_sort(type, sort_) ? Fit::Exact : Fit::Other;
  if (kind_ == Kind::Type ? !definition.is(trait::type) : !type_id || type.is_void() || definition.op() == Op::Function)
    return Fit::Never;
  if (kind_ == Kind::Constant && !definition.is(trait::constant)) return Fit::Other;
  if (pattern_) {
    Bindings own{};
    if (!type || !matches(model_, *pattern_, type, own)) return Fit::Other;
    return std::ranges::any_of(others_, [&](const Bindings& other) { return own.conflicts_with(other); })
               ? Fit::RightKind
               : Fit::Exact;
  }
  if (type_id == type_) return Fit::Exact;
  if (!is_of_sort(type, sort_) || (type_ && sort_ == Sort::Any)) return Fit::Other;
  return type_ || (pointee_ && pointee_of(type) != pointee_) ? Fit::RightKind : Fit::Exact;
}

}  // namespace spvflow
