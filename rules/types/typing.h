#pragma once

#include <fmt/format.h>

#include <array>

#include "analysis/model/signature.h"
#include "rules/core/context.h"

// The check of one instruction's types. It reports nothing itself, so that a fix can try it with another result type
// or opcode.
namespace spvflow {

namespace rule {
extern const Rule wrong_kind_of_id;
extern const Rule type_mismatch;
extern const Rule operand_count_mismatch;
extern const Rule index_out_of_range;
extern const Rule bad_storage_class;
extern const Rule bad_memory_operand;
extern const Rule bad_pointer_use;
extern const Rule bad_image_use;
extern const Rule bad_type_declaration;
}  // namespace rule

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
  std::string words() const;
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
  const Rule* rule;
  Operand at;  // absent for the opcode
  std::string message;
  std::vector<Id> named;  // ids whose definitions are worth a note
  Versions versions = every_version;
  std::string wanted_result;  // the declaration of the right result type, such as "OpTypeBool", where it may be missing
  Id wanted_operand;          // the type that the operand lacks, where just one will do
};

class Typing {
 public:
  using Check = void (*)(Typing&);

  Typing(const Model& of, const Target& under) : model(of), facts(of.facts()), target(under) {}

  // The first thing wrong with `checked`, were it to have this opcode and result type.
  std::optional<TypeError>& judge(Check check, Inst checked, Op as, Id result_type);

  const Model& model;
  const Facts& facts;
  const Target& target;
  Inst inst;
  Op op = Op::Unrecognized;
  Value result;
  std::vector<Term> terms;  // room that check_signature uses again for each instruction

  TypeShape shape(Id id) const {
    const Type type = model.type(id);
    const TypeInfo& info = type.info();
    // Further instructions may continue a long struct.
    const bool modelled = info.op == Op::TypeVector
                              ? info.count > 1
                              : info.op <= Op::TypePipe && (info.op != Op::TypeStruct || !facts.has_long_composites);
    return {type, info.id, info.component, info.width, info.count, info.scalar, modelled};
  }
  // Fails if the operand is an id that has no value. One that is absent has no type.
  Value value(Operand operand);
  // Fails if the operand is an id that is no type.
  TypeShape named_type(Operand operand);

  // Arguments are the operands after the result type, and after an extended instruction's name.
  uint32_t argument_count() const { return static_cast<uint32_t>(inst.operand_count()) - first_argument_; }
  Operand operand(uint32_t argument) const { return {inst, first_argument_ + argument}; }
  auto operands_after(uint32_t arguments) const { return operands_from(inst, first_argument_ + arguments); }
  template <size_t Count>
  std::array<Value, Count> arguments() {
    std::array<Value, Count> values;
    for (uint32_t i = 0; i < Count; ++i) values[i] = value(operand(i));
    return values;
  }

  // Each is false if the type is wrong, and then fails, or if nothing is known of it.
  bool need(const Value& given, TypeForm form) {
    return given.modelled && (form.admits(given) || want(given, form.words()));
  }
  bool need(const Value& given, Op kind, std::string_view words) {
    return given.modelled && (given.type.op() == kind || want(given, words));
  }
  // `source`, followed by the name of `from`, says where `type` comes from: "the type of".
  bool need_type(const Value& given, Id type, std::string_view source, Id from = {}) {
    return given.id && (given.id == type || differ(given, type, source, from));
  }

  // Each fails, unless that has been done already, and is false.
  bool want(const Value& given, std::string_view words, Id because_of = {});
  template <class... Args>
  bool refuse(const Rule& rule, Operand at, fmt::format_string<Args...> message, Args&&... args) {
    return fail({&rule, at, fmt::format(message, std::forward<Args>(args)...)});
  }
  bool fail(TypeError error);
  bool has_error() const;

  // "%sum", or "this OpStore".
  std::string subject() const;
  // The opcode, or the extended instruction.
  const Entry& entry() const { return inst.is(trait::extended) ? operation_of(inst) : inst.grammar().opcode(op); }
  std::string_view operation() const { return entry().name; }
  // "%count is %int (32-bit signed integer)", or "its result type is …".
  std::string describe(const Value& given) const;
  std::string name(Operand operand) const { return model.name(operand.id()); }
  bool is_result(Operand operand) const { return operand == result.operand; }

  // Said of the result type's error, for its fix.
  void suggest_result(std::string declaration);

 private:
  bool differ(const Value& given, Id type, std::string_view source, Id from);
  std::string role(Operand operand) const;

  uint32_t first_argument_ = 0;
  std::optional<TypeError> error_;
};

// A check for what a signature cannot say, and the opcodes that it is for.
struct TypingRow {
  std::vector<Op> opcodes;
  Typing::Check check;
};

// Null for an opcode that has none.
Typing::Check check_for(const Entry& opcode);
// The check of an opcode of which nothing is known but that it has a result type.
void check_result_type_only(Typing& typing);

std::vector<TypingRow> composite_rows();
std::vector<TypingRow> constant_rows();
std::vector<TypingRow> declaration_rows();
std::vector<TypingRow> function_rows();
std::vector<TypingRow> image_rows();
std::vector<TypingRow> image_type_rows();
std::vector<TypingRow> matrix_rows();
std::vector<TypingRow> memory_rows();
std::vector<TypingRow> pointer_rows();
std::vector<TypingRow> synchronization_rows();
std::vector<TypingRow> arithmetic_rows();

// Holds an instruction to the signature in its description, if it has one.
void check_signature(Typing& typing);

// The parts of a struct, array, matrix or vector.
struct Parts {
  explicit Parts(Typing& typing, const TypeShape& composite);

  Type type;
  bool exist = false;
  std::optional<uint64_t> count;  // none if it is not fixed
  std::string_view noun;

  Id at(uint64_t index) const { return type.op() == Op::TypeStruct ? type.member_id(index) : type.inner_id(); }
};

void check_memory_scope(Typing& typing, Operand scope);
// For a pointer that is chosen, compared or stepped.
void check_varying_pointer(Typing& typing, const Value& pointer);
void check_pointer_argument(Typing& typing, const Value& argument);
// Refuses a write to memory that can only be read.
void check_writable(Typing& typing, const Value& pointer);
// Each constituent is one part of the result.
void check_constituents(Typing& typing);

}  // namespace spvflow
