#pragma once

#include <fmt/format.h>

#include <array>
#include <bit>

#include "analysis/model/signature.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/topic.h"
#include "rules/core/type_rules.h"

// The check of one instruction's types. It reports nothing itself, so that a fix can try it with another result type
// or opcode.
namespace spvflow {

// What is asked of nearly every type.
struct TypeShape {
  Type type;
  Id id;                  // none where the type is unknown
  Id component;           // of a scalar, itself
  uint32_t width = 0;     // of the component
  uint32_t count = 0;     // 1 for a scalar; 0 for what is no vector either
  Scalars scalar = 0;     // the same
  bool modelled = false;  // else it is unknown, or comes from an extension that may allow anything
};

// A set of scalar or vector types.
struct TypeForm {
  static constexpr uint8_t any_count = 0;
  static constexpr uint8_t any_vector = UINT8_MAX;

  Scalars scalars = 0;
  uint8_t count = any_count;
  uint8_t width = 0;  // 0 for any

  bool admits(const TypeShape& shape) const {
    return (scalars & shape.scalar) != 0 && (width == 0 || width == shape.width) &&
           (count == any_count || count == shape.count || (count == any_vector && shape.count > 1));
  }
  [[gnu::cold]] std::string words() const;
};

// An operand with its type; or the result type's operand, with that type.
struct Value : TypeShape {
  Operand operand;
};

// An operand or the result, with what its type makes of the variables of a signature.
struct Term {
  Value value;
  Bindings bindings;
};

struct TypeError {
  Identity identity;
  Operand at;  // absent for the opcode
  std::string message;
  std::vector<Id> named;  // ids whose definitions are worth a note
  Versions versions = every_version;
  std::string wanted_result;  // the declaration of the right result type, such as "OpTypeBool", where it may be missing
  Id wanted_operand;          // the type that the operand lacks, where just one will do
  bool is_tolerated = false;  // the specification forbids it, and spirv-val does not
};

class Typing {
 public:
  Typing(const Model& of, const Target& under, const TypeChecks& checks)
      : model(of), facts(of.facts()), target(under), checks_(checks) {}

  // The first thing wrong with `checked`, were it to have this opcode and result type.
  std::optional<TypeError>& judge(Inst checked, Op as, Id result_type);
  // False if any result type would do for all that is known of the instruction.
  bool has_checks(Inst checked) const;

  void mark_read(Operand operand) { read_ |= uint64_t{1} << operand.position % 64; }
  // These three are of the instruction that was judged last.
  bool is_described() const { return is_described_; }
  bool has_read(Operand operand) const { return (read_ >> operand.position % 64 & 1) != 0; }
  // How many arguments were read before the first that was not.
  uint32_t arguments_read() const { return static_cast<uint32_t>(std::countr_one(read_ >> first_argument_)); }

  const Model& model;
  const Facts& facts;
  const Target& target;
  Inst inst;
  Op op = Op::Unrecognized;
  Value result;
  bool has_unmodelled_argument = false;  // at which the signature stopped

  [[gnu::always_inline]] TypeShape shape(Id id) const { return shape(model.type(id)); }
  [[gnu::always_inline]] TypeShape shape(Type type) const {
    const TypeInfo& info = type.info();
    return {type, info.id, info.component, info.width, info.count, info.scalar, info.is_modelled};
  }
  // Fails if the operand is an id that has no value. One that is absent has no type.
  Value value(Operand operand) { return value(operand.inst, operand.position); }
  // Fails if the operand is an id that is no type.
  TypeShape named_type(Operand operand) { return named_type(operand.inst, operand.position); }

  // Arguments are the operands after the result type, and after an extended instruction's name.
  uint32_t argument_count() const { return static_cast<uint32_t>(inst.operand_count()) - first_argument_; }
  Operand operand(uint32_t argument) const { return {inst, first_argument_ + argument}; }
  auto operands_after(uint32_t arguments) const { return operands_from(inst, first_argument_ + arguments); }
  template <size_t Count>
  std::array<Value, Count> arguments() {
    return [&]<uint32_t... Each>(std::integer_sequence<uint32_t, Each...>) {
      return std::array<Value, Count>{value(operand(Each))...};
    }(std::make_integer_sequence<uint32_t, Count>());
  }

  // Each is false if the type is wrong, and then fails, or if nothing is known of it.
  bool need(const Value& given, TypeForm form, const DiagnosticCode& as = code::wrong_form) {
    // No extension lets a type of its own stand for a scalar.
    return (given.modelled || (given.id && form.count == 1)) &&
           (form.admits(given) || want(given, form.words(), {}, as));
  }
  bool need(const Value& given, Op kind, std::string_view words, const DiagnosticCode& as = code::wrong_form) {
    return (given.modelled || given.type.is_pointer()) &&
           (given.type.op() == kind || (kind == Op::TypePointer && !given.modelled) || want(given, words, {}, as));
  }
  // `source`, followed by the name of `from`, says where `type` comes from: "the type of".
  bool need_type(const Value& given, Id type, std::string_view source, Id from = {},
                 const DiagnosticCode& as = code::other_type) {
    return given.id && (given.id == type || differ(given, type, source, from, as));
  }

  // Each fails, unless that has been done already, and is false.
  [[gnu::cold]] bool want(const Value& given, std::string_view words, Id because_of = {},
                          const DiagnosticCode& as = code::wrong_form);
  template <class... Args>
  [[gnu::cold, gnu::noinline]] bool refuse(Identity identity, Operand at, fmt::format_string<Args...> message,
                                           Args&&... args) {
    return fail({identity, at, fmt::format(message, std::forward<Args>(args)...)});
  }
  [[gnu::cold]] bool fail(TypeError error);
  bool refuse_function_type(Operand named) {
    return refuse(code::function_type_as_data, named, "{} is the type of a function, and of no value", name(named));
  }
  // Calls `refuse`, and makes a warning of what that finds.
  template <class Refuse>
  void tolerate(Refuse refuse) {
    if (error_) return;
    refuse();
    if (error_) error_->is_tolerated = true;
  }
  // Neither a warning nor a check that gave up hides an error in the same instruction.
  bool has_error() const { return error_ && !error_->is_tolerated && error_->identity.rule != &rule::left_unchecked; }

  // "%sum", or "this OpStore".
  [[gnu::cold]] std::string subject() const;
  // The opcode, or the extended instruction.
  const Entry& entry() const { return inst.is(trait::extended) ? operation_of(inst) : inst.grammar().opcode(op); }
  std::string_view operation() const { return entry().name; }
  // The grammar's name for an operand.
  std::string role(Operand operand) const;
  // "%count is %int (32-bit signed integer)", or "its result type is …".
  std::string describe(const Value& given) const;
  std::string name(Operand operand) const { return model.name(operand.id()); }
  bool is_result(Operand operand) const { return operand == result.operand; }

  // Said of the result type's error, for its fix.
  void suggest_result(std::string declaration);

 private:
  // An Operand is too large for registers, and its two parts are not.
  Value value(Inst of, uint32_t position);
  TypeShape named_type(Inst of, uint32_t position);
  [[gnu::cold]] Value refuse_as_value(Operand operand, Defined definition);
  [[gnu::cold]] void refuse_as_type(Operand operand);
  void judge_specialization();
  [[gnu::cold]] bool differ(const Value& given, Id type, std::string_view source, Id from, const DiagnosticCode& as);

  const TypeChecks& checks_;
  uint32_t first_argument_ = 0;
  bool is_described_ = false;  // by a signature or a check
  uint64_t read_ = 0;          // a bit for each operand that one of those has taken as a value or as a type
  std::optional<TypeError> error_;
};

// Holds an instruction to the signature in its description, which has one.
void check_signature(Typing& typing, const Description& description);

// The parts of a struct, array, matrix or vector.
struct Parts {
  explicit Parts(Typing& typing, const TypeShape& composite);

  Type type;
  bool exist = false;
  std::optional<uint64_t> count;  // none if it is not fixed
  std::string_view noun;

  Id at(uint64_t index) const { return type.op() == Op::TypeStruct ? type.member_id(index) : type.inner_id(); }
};

}  // namespace spvflow
