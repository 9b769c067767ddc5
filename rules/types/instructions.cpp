// Hands each instruction to the check of its types.

#include <map>
#include <set>

#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/types/type_errors.h"
#include "rules/types/typing.h"

namespace spvflow {

const Rule rule::wrong_kind_of_id{"wrong-kind-of-id", Severity::Error,
                                  "A type, label or function used as a value, or the other way round.",
                                  "A result type is a type, an operand is a value, and only a function is called.", R"(
%entry = OpLabel
         OpStore %out %int
         OpReturn)"};

const Rule rule::type_mismatch{
    "type-mismatch", Severity::Error, "A result or an operand of a type that its instruction does not take.",
    "SPIR-V converts nothing by itself. A wrong result type is reported where it is defined, and not again where it is used.",
    R"(
%entry = OpLabel
  %sum = OpFAdd %int %n %one
         OpStore %out %sum
         OpReturn)"};

const Rule rule::operand_count_mismatch{
    "operand-count-mismatch", Severity::Error, "A call or a composite with too few or too many operands.",
    "A call has an argument for each parameter, and a composite a constituent for each part.", R"(
  %main = OpFunction %void None %fn
 %entry = OpLabel
  %done = OpFunctionCall %void %helper %one
          OpReturn
          OpFunctionEnd
%helper = OpFunction %void None %fn
 %start = OpLabel
          OpReturn
          OpFunctionEnd)"};

const Rule rule::index_out_of_range{
    "index-out-of-range", Severity::Error, "An index that leads to no part of its composite.",
    "A literal index stays within its composite, and a struct's member is chosen by a constant.", R"(
  %pair = OpTypeVector %int 2
  %ones = OpConstantComposite %pair %one %one
  %main = OpFunction %void None %fn
 %entry = OpLabel
 %third = OpCompositeExtract %int %ones 2
          OpReturn
          OpFunctionEnd)"};

const Rule rule::bad_storage_class{
    "bad-storage-class", Severity::Error, "A variable in the wrong storage class, or a store to read-only memory.",
    "A variable names the storage class that its type points to, which inside a function is Function.", R"(
%entry = OpLabel
 %temp = OpVariable %local Private
         OpReturn)"};

const Rule rule::bad_memory_operand{
    "bad-memory-operand", Severity::Error, "A scope, memory semantics or memory access that is not allowed.",
    "In a shader, scopes and semantics are plain constants. An alignment is a power of two.", R"(
%entry = OpLabel
         OpMemoryBarrier %n %zero
         OpReturn)"};

const Rule rule::bad_image_use{"bad-image-use", Severity::Error,
                               "An image instruction that does not suit its image, or its image operands.",
                               "A storage image is read and written, and a sampled one is fetched from or sampled.", R"(
  %line = OpTypeImage %int 2D 0 0 0 2 R32i
  %pair = OpTypeVector %int 2
  %quad = OpTypeVector %int 4
 %image = OpUndef %line
 %place = OpConstantComposite %pair %one %one
  %main = OpFunction %void None %fn
 %entry = OpLabel
 %texel = OpImageFetch %quad %image %place
          OpReturn
          OpFunctionEnd)"};

const Rule rule::bad_type_declaration{
    "bad-type-declaration", Severity::Error, "A type that cannot exist.",
    "Vectors hold a few scalars, matrices a few vectors of floats, and arrays at least one element.", R"(
 %none = OpTypeArray %int %zero
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn
         OpFunctionEnd)"};

void check_result_type_only(Typing& /*typing*/) {}

Typing::Check check_for(const Entry& opcode) {
  static const std::vector<Typing::Check> by_number = [] {
    std::vector<Typing::Check> made(built_in_grammar.opcode_places.size());
    for (const auto& rows :
         {arithmetic_rows(), composite_rows(), constant_rows(), declaration_rows(), function_rows(), image_rows(),
          image_type_rows(), matrix_rows(), memory_rows(), pointer_rows(), synchronization_rows()})
      for (const TypingRow& row : rows)
        for (const Op op : row.opcodes) made[static_cast<size_t>(op)] = row.check;
    return made;
  }();
  if (opcode.number < by_number.size() && by_number[opcode.number]) return by_number[opcode.number];
  if (signature_of(opcode) || op_of(opcode) == Op::ExtInst) return check_signature;
  const bool has_own_rules = opcode.is(trait::typed_literal | trait::extended) || op_of(opcode) == Op::Phi;
  return opcode.is(trait::has_type) && !has_own_rules ? check_result_type_only : nullptr;
}

namespace {

bool has_types(const Entry& opcode) { return check_for(opcode) != nullptr; }

class TypeChecker : public Checker {
 public:
  explicit TypeChecker(const Context& context) : context_(context), typing_(context.model, context.target) {}

  void visit(Inst inst) override {
    if (const Typing::Check check = context_.facts.fidelity == Fidelity::Exact ? check_of(inst) : nullptr)
      if (std::optional<TypeError>& error = typing_.judge(check, inst, inst.op(), inst.type()))
        errors_.emplace_back(inst, std::move(*error));
  }

  void finish() override {
    blame_definitions();
    for (const auto& [inst, error] : errors_) report_type_error(context_, typing_, check_of(inst), inst, error);
  }

 private:
  static Typing::Check check_of(Inst inst) {
    if (!inst.sound() || (inst.is(trait::extended) && !signature_of(operation_of(inst)))) return nullptr;
    return check_for(inst.opcode());
  }

  bool has_type_error(Inst inst) {
    const Typing::Check check = check_of(inst);
    return check && typing_.judge(check, inst, inst.op(), inst.type());
  }

  // A value that could as well have the type that every one of its uses wants is wrong where it is defined.
  void blame_definitions() {
    struct Doubt {
      size_t first;  // of the errors
      int agreeing_uses = 0;
    };
    std::map<Id, Doubt> doubts;
    for (size_t i = 0; i < errors_.size(); ++i)
      if (const TypeError& error = errors_[i].second;
          error.wanted_operand && context_.model.definition(error.at.id()).block())
        if (Doubt& doubt = doubts.try_emplace(error.at.id(), Doubt{i}).first->second;
            errors_[doubt.first].second.wanted_operand == error.wanted_operand)
          --doubt.agreeing_uses;
    if (doubts.empty()) return;
    for (const Inst inst : context_.section.code)
      for (const Id id : inst.used_ids())
        if (const auto doubt = doubts.find(id); doubt != doubts.end()) ++doubt->second.agreeing_uses;
    for (const auto& [id, doubt] : doubts)
      if (doubt.agreeing_uses == 0) blame_definition(context_.model.definition(id).inst(), errors_[doubt.first].second);
  }

  void blame_definition(Inst definition, const TypeError& of_use) {
    const Typing::Check check = check_of(definition);
    const Id wanted = of_use.wanted_operand;
    if (!check || check == check_result_type_only || !definition.is(trait::needs_block) || has_type_error(definition) ||
        typing_.judge(check, definition, definition.op(), wanted))
      return;
    const std::string name = context_.name(definition.result());
    context_
        .report(rule::type_mismatch, result_type_of(definition), "{} is given the type {}, but is used only as {}",
                name, type_in_words(context_.model, definition.type()), type_in_words(context_.model, wanted))
        .note(of_use.at, of_use.message)
        .fix([definition, name, type = context_.name(wanted)](Fixer& fixer) {
          fixer.offer(fmt::format("Give {} the type {}", name, type), Safety::Unsafe)
              .replace(result_type_of(definition), type);
        })
        .poisons(definition.result());
  }

  const Context& context_;
  Typing typing_;
  std::vector<std::pair<Inst, TypeError>> errors_;
};

}  // namespace

extern const Topic instruction_types_topic{
    .rules = {&rule::wrong_kind_of_id, &rule::type_mismatch, &rule::operand_count_mismatch, &rule::index_out_of_range,
              &rule::bad_storage_class, &rule::bad_memory_operand, &rule::bad_pointer_use, &rule::bad_image_use,
              &rule::bad_type_declaration},
    .instruction = {on<TypeChecker>(has_types)}};

}  // namespace spvflow
