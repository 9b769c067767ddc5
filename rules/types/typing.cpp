#include "rules/types/typing.h"

#include "rules/core/left_unchecked.h"
#include "rules/core/type_words.h"

namespace spvflow {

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

std::optional<Objection>& Typing::judge(Check check, Inst checked, Op as, Id result_type) {
  inst = checked;
  op = as;
  objection_.reset();
  const bool typed = inst.is(trait::has_type);
  first_argument_ = inst.is(trait::extended) ? Extended::first_argument : (typed ? 1 : 0);
  result = {shape(result_type), typed ? result_type_of(inst) : Operand()};
  if (typed && !result.id) named_type(result.operand);
  check(*this);
  return objection_;
}

TypeShape Typing::read_shape(Id id) const {
  const Type type = model.type(id);
  if (!type) return {};
  const Type component = type.op() == Op::TypeVector ? type.inner() : type;
  TypeShape shape{type, id};
  if (const std::optional<NumberType> number = component.number()) {
    shape.width = number->width;
    shape.scalar = number->kind == NumberType::Kind::Signed ? scalar::signed_integers : scalar::unsigned_integers;
    if (component.is_float()) shape.scalar = scalar::floats;
  } else if (component.is_bool()) {
    shape.scalar = scalar::bools;
  }
  if (shape.scalar != 0) {
    shape.component = component.id();
    shape.count = component == type ? 1 : type.count();
  }
  shape.modelled = type.op() == Op::TypeVector ? shape.count > 1 : type.op() <= Op::TypePipe;
  // Further instructions may continue such a struct.
  if (type.op() == Op::TypeStruct && facts.has_long_composites) shape.modelled = false;
  return shape;
}

Value Typing::value(Operand operand) {
  const Defined definition = model.definition(operand.id());
  if (!definition.sound()) return {{}, operand};
  // spirv-val takes an earlier function among a call's arguments for a value of its result type.
  const bool is_value = definition.op() != Op::Function || (op == Op::FunctionCall && definition.comes_before(inst));
  if (definition.is(trait::has_type) && is_value) return {shape(definition.type_id()), operand};
  // Naming it early is the error then.
  if (definition.op() != Op::Function && !definition.comes_before(inst) && definition.is_here()) return {{}, operand};
  refuse(rule::wrong_kind_of_id, operand, "{} needs a value as its {}, but {} is {}", operation(), role(operand),
         name(operand), kind_in_words(definition.op()));
  return {{}, operand};
}

TypeShape Typing::named_type(Operand operand) {
  const Defined definition = model.definition(operand.id());
  if (definition.sound() && !definition.is(trait::type))
    refuse(rule::wrong_kind_of_id, operand, "{} needs a type as its {}, but {} is {}", operation(), role(operand),
           name(operand), kind_in_words(definition.op()));
  return shape(operand.id());
}

// A check that gave up does not hide an error in the same instruction.
bool Typing::has_objected() const { return objection_ && objection_->rule != &rule::left_unchecked; }

bool Typing::object(Objection objection) {
  if (has_objected() || !target.may_be(objection.versions)) return false;
  if (objection.at && objection.at.id()) objection.named.insert(objection.named.begin(), objection.at.id());
  objection_ = std::move(objection);
  return false;
}

bool Typing::want(const Value& given, std::string_view words, Id because_of) {
  const bool of_result = is_result(given.operand);
  return object({&rule::type_mismatch,
                 given.operand,
                 of_result ? fmt::format("{} gives {}, but {}", operation(), words, describe(given))
                           : fmt::format("{} needs {} as its {}, but {}", operation(), words, role(given.operand),
                                         describe(given)),
                 {given.id, because_of}});
}

bool Typing::differ(const Value& given, Id type, std::string_view source, Id from) {
  if (!shape(type).id || has_objected()) return false;
  const std::string wanted = type_in_words(model, type);
  const std::string origin = from ? fmt::format("{} {}", source, model.name(from)) : std::string(source);
  return object({&rule::type_mismatch,
                 given.operand,
                 is_result(given.operand)
                     ? fmt::format("{} gives {}, {}, but {}", operation(), origin, wanted, describe(given))
                     : fmt::format("{} needs {}, {}, but {}", operation(), origin, wanted, describe(given)),
                 {given.id, from, type},
                 every_version,
                 "",
                 type});
}

void Typing::suggest_result(std::string declaration) {
  if (objection_ && is_result(objection_->at)) objection_->wanted_result = std::move(declaration);
}

std::string Typing::subject() const {
  return inst.result() ? model.name(inst.result()) : fmt::format("this {}", operation());
}

std::string_view Typing::operation() const {
  return inst.is(trait::extended) ? Extended{inst}.instruction().text() : name_of(op);
}

std::string Typing::role(Operand operand) const {
  std::span<const OperandSpec> specs = grammar::opcode(op).operands;
  size_t position = operand.position;
  if (const Entry* entry = inst.is(trait::extended) && position >= first_argument_
                               ? Extended{inst}.entry_in(model.set_of({inst}))
                               : nullptr) {
    specs = entry->operands;
    position -= first_argument_;
  }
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
    default: exist = false;
  }
}

}  // namespace spvflow
