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

// By how the instruction's name starts, after any `Op`.
constexpr std::array<SortRow, 5> sorts_of_operations = {
    {{"|FAdd|FSub|FMul|FDiv|FRem|FMod|FNegate|FOrd|FUnord|FConvert|FAbs|FMin|FMax|FClamp|FMix|IsNan|IsInf|Dot|",
      Sort::Float},
     {"|IAdd|ISub|IMul|IEqual|INotEqual|SDiv|SRem|SMod|SNegate|SLess|SGreater|SConvert|SAbs|SMin|SMax|SClamp|UDiv|UMod|"
      "ULess|UGreater|UConvert|UMin|UMax|UClamp|Bitwise|BitField|BitCount|BitReverse|Shift|Not|Atomic|",
      Sort::Integer},
     {"|Logical|Any|All|", Sort::Bool},
     {"|AccessChain|InBounds|PtrAccessChain|Variable|", Sort::Pointer},
     {"|SampledImage|", Sort::SampledImage}}};

constexpr std::array<SortRow, 4> sorts_of_other_results = {
    {{"|FOrd|FUnord|IEqual|INotEqual|SLess|SGreater|ULess|UGreater|Is|ConstantTrue|ConstantFalse|SpecConstantTrue|"
      "SpecConstantFalse|",
      Sort::Bool},
     {"|ConvertSToF|ConvertUToF|", Sort::Float},
     {"|ConvertFToS|ConvertFToU|ArrayLength|ImageQuerySize|", Sort::Integer},
     {"|CompositeConstruct|CompositeInsert|ConstantComposite|SpecConstantComposite|VectorShuffle|", Sort::Composite}}};

Sort sort_named(std::span<const SortRow> rows, std::string_view name) {
  const std::string wanted = "|" + std::string(name) + "|";
  const auto row =
      std::ranges::find_if(rows, [&](const SortRow& one) { return one.words.find(wanted) != std::string_view::npos; });
  return row == rows.end() ? Sort::Any : row->sort;
}

Sort sort_starting(std::span<const SortRow> rows, std::string_view name) {
  for (; !name.empty(); name.remove_suffix(1))
    if (const Sort sort = sort_named(rows, name); sort != Sort::Any) return sort;
  return Sort::Any;
}

std::string_view operation_of(Inst inst) {
  const Operand extended = inst.is(trait::extended) ? Extended{inst}.instruction() : Operand();
  return extended ? extended.text() : name_of(inst.op()).substr(2);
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
    case Op::ReturnValue: return inst.chunk().section->first().type();
    case Op::FunctionCall: return part_of(model.signature_of(Call{inst}.callee().id()), operand.position - 2);
    case Op::Select: return operand.position > 1 ? inst.type() : Id();
    case Op::Phi:
    case Op::CopyObject: return inst.type();
    default: return spec.name == "Constituents" ? part_of(model.type(inst.type()), operand.position - 1) : Id();
  }
}

}  // namespace

OperandNeeds::OperandNeeds(const Model& model, Operand operand, const OperandSpec& spec) : model_(model) {
  const Inst inst = operand.inst;
  if (spec.category == Category::ResultType) {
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

void OperandNeeds::read_result_type(Inst inst) {
  kind_ = Kind::Type;
  sort_ = sort_starting(sorts_of_other_results, operation_of(inst));
  if (sort_ == Sort::Any) sort_ = sort_starting(sorts_of_operations, operation_of(inst));
  if (inst.op() == Op::Constant || inst.op() == Op::SpecConstant) sort_ = Sort::Number;
  if (inst.op() == Op::Load) type_ = pointee_of(model_.type_of(Load{inst}.pointer().id()));
  if (const Type called = inst.op() == Op::FunctionCall ? model_.signature_of(Call{inst}.callee().id()) : Type())
    type_ = called.inner_id();
}

void OperandNeeds::read_value(Operand operand, const OperandSpec& spec) {
  const Inst inst = operand.inst;
  const bool is_scope = spec.kind().name == "IdScope" || spec.kind().name == "IdMemorySemantics";
  if (is_scope || inst.is(trait::type | trait::constant | trait::variable)) kind_ = Kind::Constant;
  type_ = stated_type(model_, operand, spec);
  if (type_) return;
  sort_ = is_scope ? Sort::Integer : sort_named(sorts_of_operands, spec.name);

  if (sort_ == Sort::Pointer) pointee_ = inst.type();
  if (sort_ != Sort::Any) return;
  sort_ = sort_starting(sorts_of_operations, operation_of(inst));
  if (sort_ == Sort::Pointer) return;
  // Most others take what they give, and a comparison takes two of one type.
  const Type result = model_.type(inst.type());
  if (result && is_of_sort(result, sort_) && (sort_ != Sort::Any || inst.is(trait::extended))) {
    type_ = result.id();
  } else if (sort_ != Sort::Any && operand.position == 2) {
    type_ = model_.type_of(inst.id(1)).id();
  }
}

Fit OperandNeeds::fit_of(Inst definition) const {
  if (kind_ == Kind::String) return definition.op() == Op::String ? Fit::Exact : Fit::Never;
  const Id type_id = kind_ == Kind::Type ? definition.result() : definition.type();
  const Type type = model_.type(type_id);
  if (kind_ == Kind::Anything) return sort_ == Sort::Any || is_of_sort(type, sort_) ? Fit::Exact : Fit::Other;
  if (kind_ == Kind::Type ? !definition.is(trait::type) : !type_id || type.is_void() || definition.op() == Op::Function)
    return Fit::Never;
  if (kind_ == Kind::Constant && !definition.is(trait::constant)) return Fit::Other;
  if (type_id == type_) return Fit::Exact;
  if (!is_of_sort(type, sort_) || (type_ && sort_ == Sort::Any)) return Fit::Other;
  return type_ || (pointee_ && pointee_of(type) != pointee_) ? Fit::RightKind : Fit::Exact;
}

}  // namespace spvflow
