#include "rules/core/typing.h"

#include "rules/core/left_unchecked.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

bool is_any_access_chain(Op op) {
  return (op >= Op::AccessChain && op <= Op::InBoundsPtrAccessChain) ||
         (op >= Op::UntypedAccessChainKHR && op <= Op::UntypedInBoundsPtrAccessChainKHR);
}

}  // namespace

std::string TypeForm::words() const {
  std::string noun = "number or bool";
  if (scalars == scalar::floats) noun = "float";
  if (scalars == scalar::integers) noun = "integer";
  if (scalars == scalar::unsigned_integers) noun = "unsigned integer";
  if (scalars == scalar::bools) noun = "bool";
  if (scalars == scalar::numbers) noun = "number";
  if (width != 0) noun = fmt::format("{}-bit {}", width, noun);
  if (count == 1) return "a scalar " + noun;
  if (count == any_count) return fmt::format("a scalar or vector of {}s", noun);
  return count == any_vector ? fmt::format("a vector of {}s", noun) : fmt::format("a vector of {} {}s", count, noun);
}

std::optional<TypeError>& Typing::judge(Inst checked, Op as, Id result_type) {
  inst = checked;
  op = as;
  error_.reset();
  read_ = 0;
  has_unmodelled_argument = false;
  const bool typed = inst.is(trait::has_type);
  first_argument_ = first_argument_of(inst);
  result = {shape(result_type), typed ? result_type_of(inst) : Operand()};
  if (typed && !result.id) named_type(result.operand);
  const Entry& opcode = inst.grammar().opcode(op);
  const std::span<const TypeCheck> checks = checks_.of(op);
  is_described_ = signature_of(opcode) != nullptr || !checks.empty();
  if (const Entry& done = inst.is(trait::extended) ? operation_of(inst) : opcode; signature_of(done))
    check_signature(*this, *done.description);
  for (const TypeCheck check : checks) check(*this);
  if (op == Op::SpecConstantOp) [[unlikely]]
    judge_specialization();
  return error_;
}

// Its operands are those of the operation that it names. The checks of access chains read an instruction of their own.
void Typing::judge_specialization() {
  const Op named = operand(0).as<Op>().value_or(Op::Unrecognized);
  if (!has(named, trait::specializable) || is_any_access_chain(named)) return;
  op = named;
  ++first_argument_;
  if (signature_of(entry())) check_signature(*this, *entry().description);
  for (const TypeCheck check : checks_.of(op)) check(*this);
}

bool Typing::has_checks(Inst checked) const {
  return checked.sound() &&
         (signature_of(operation_of(checked)) || (!checked.is(trait::extended) && !checks_.of(checked.op()).empty()));
}

Value Typing::value(Inst of, uint32_t position) {
  const Operand operand{of, position};
  mark_read(operand);
  const Defined definition = model.definition(operand.id());
  if (!definition.sound()) return {{}, operand};
  if (!definition.is(trait::has_type) || definition.op() == Op::Function) return refuse_as_value(operand, definition);
  return {shape(definition.type_id()), operand};
}

Value Typing::refuse_as_value(Operand operand, Defined definition) {
  // spirv-val takes an earlier function among a call's arguments for a value of its result type.
  if (definition.op() == Op::Function && op == Op::FunctionCall && definition.comes_before(inst))
    return {shape(definition.type_id()), operand};
  // Naming it early is the error then.
  if (definition.op() != Op::Function && !definition.comes_before(inst) && definition.is_here()) return {{}, operand};
  refuse(code::not_a_value, operand, "{} needs a value as its {}, but {} is {}", operation(), role(operand),
         name(operand), kind_in_words(definition));
  return {{}, operand};
}

TypeShape Typing::named_type(Inst of, uint32_t position) {
  const Operand operand{of, position};
  mark_read(operand);
  const Type type = model.type(operand.id());
  if (!type) refuse_as_type(operand);
  return shape(type);
}

void Typing::refuse_as_type(Operand operand) {
  if (const Defined definition = model.definition(operand.id()); definition.sound() && !definition.is(trait::type))
    refuse(code::not_a_type, operand, "{} needs a type as its {}, but {} is {}", operation(), role(operand),
           name(operand), kind_in_words(definition));
}

bool Typing::fail(TypeError error) {
  if (has_error() || !target.may_be(error.versions)) return false;
  if (error.at && error.at.id()) error.named.insert(error.named.begin(), error.at.id());
  error_ = std::move(error);
  return false;
}

bool Typing::want(const Value& given, std::string_view words, Id because_of, const DiagnosticCode& as) {
  const bool of_result = is_result(given.operand);
  return fail({as,
               given.operand,
               of_result ? fmt::format("{} gives {}, but {}", operation(), words, describe(given))
                         : fmt::format("{} needs {} as its {}, but {}", operation(), words, role(given.operand),
                                       describe(given)),
               {given.id, because_of}});
}

bool Typing::differ(const Value& given, Id type, std::string_view source, Id from, const DiagnosticCode& as) {
  if (!shape(type).id || has_error()) return false;
  const std::string wanted = type_in_words(model, type);
  const std::string origin = from ? fmt::format("{} {}", source, model.name(from)) : std::string(source);
  return fail({as,
               given.operand,
               fmt::format("{} {} {}, {}, but {}{}", operation(), is_result(given.operand) ? "gives" : "needs", origin,
                           wanted, describe(given), difference_in_words(model, type, given.id)),
               {given.id, from, type},
               every_version,
               "",
               type});
}

void Typing::suggest_result(std::string declaration) {
  if (error_ && is_result(error_->at)) error_->wanted_result = std::move(declaration);
}

std::string Typing::subject() const {
  return inst.result() ? model.name(inst.result()) : fmt::format("this {}", operation());
}

std::string Typing::role(Operand operand) const {
  const bool is_extended = inst.is(trait::extended) && operand.position >= first_argument_;
  const std::span<const OperandSpec> specs = (is_extended ? entry() : inst.grammar().opcode(op)).operands;
  const bool follows_operation = inst.op() == Op::SpecConstantOp && op != inst.op() && operand.position > 0;
  const size_t position = operand.position - (is_extended ? first_argument_ : 0) - (follows_operation ? 1 : 0);
  return specs.empty() ? "operand" : std::string(specs[std::min(position, specs.size() - 1)].name);
}

std::string Typing::describe(const Value& given) const {
  return fmt::format("{} is {}", is_result(given.operand) ? "the result type of " + subject() : name(given.operand),
                     type_in_words(model, given.id));
}

Parts::Parts(Typing& typing, const TypeShape& composite) : type(composite.type), exist(true) {
  switch (type.op()) {
    case Op::TypeStruct:
      count = type.member_count();
      noun = "member";
      break;
    case Op::TypeVector:
    case Op::TypeMatrix:
      count = type.count();
      noun = type.op() == Op::TypeVector ? "component" : "column";
      break;
    case Op::TypeArray: count = typing.model.constant(type.length_id()).bits(); [[fallthrough]];
    case Op::TypeRuntimeArray: noun = "element"; break;
    case Op::TypeVectorIdEXT:
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV: noun = "component"; break;
    default: exist = false;
  }
}

}  // namespace spvflow
