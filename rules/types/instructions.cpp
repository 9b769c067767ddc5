// One pass over a section, which hands each instruction to the check of its opcode.

#include <map>
#include <set>

#include "analysis/model/distinct.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/types/objections.h"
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

Typing::Check check_for(Op op) {
  static const std::vector<Typing::Check> table = [] {
    std::vector<Typing::Check> made(grammar::most_opcodes);
    for (const auto& [name, known] : grammar::opcode_names())
      if (has(known, trait::has_type) && !has(known, trait::typed_literal | trait::extended))
        made[static_cast<size_t>(known)] = check_result_type_only;
    for (const auto& [name, known] : grammar::opcode_names())
      if (has_signature(known)) made[static_cast<size_t>(known)] = check_signature;
    for (const auto rows : {composite_rows(), constant_rows(), declaration_rows(), function_rows(), image_rows(),
                            image_type_rows(), matrix_rows(), memory_rows(), pointer_rows(), synchronization_rows()})
      for (const TypingRow& row : rows)
        for (const std::string_view name : words_of(row.opcodes))
          made[static_cast<size_t>(opcode_called(name))] = row.check;
    made[static_cast<size_t>(Op::Unrecognized)] = nullptr;
    made[static_cast<size_t>(Op::Phi)] = nullptr;
    return made;
  }();
  return table[static_cast<size_t>(op)];
}

namespace {

class TypeCheck {
 public:
  explicit TypeCheck(const Context& context) : context_(context), typing_(context.model, context.target) {}

  void run() {
    if (forms_decide(context_.section, context_.model)) {
      for (const Chunk* chunk : context_.portion.chunks)
        if (std::ranges::any_of(chunk->distinct, [&](uint16_t index) { return objects_to({chunk, index}); }))
          for (size_t index = 0; index < chunk->size(); ++index) gather({chunk, index});
    } else {
      for (const InstRange run : context_.portion.runs)
        for (const Inst inst : run) gather(inst);
    }
    blame_definitions();
    for (const auto& [inst, objection] : objections_)
      report_objection(context_, typing_, check_of(inst), inst, objection);
  }

 private:
  Typing::Check check_of(Inst inst) {
    if (!inst.sound()) return nullptr;
    if (inst.op() != Op::ExtInst) return check_for(inst.op());
    if (const Id named = Extended{inst}.set().id(); std::exchange(set_, named) != named)
      is_glsl_ = context_.model.import_name(set_) == "GLSL.std.450";
    return is_glsl_ ? check_glsl_signature : nullptr;
  }

  bool objects_to(Inst inst) {
    const Typing::Check check = check_of(inst);
    return check && typing_.judge(check, inst, inst.op(), inst.type());
  }

  void gather(Inst inst) {
    if (const Typing::Check check = check_of(inst))
      if (std::optional<Objection>& objection = typing_.judge(check, inst, inst.op(), inst.type()))
        objections_.emplace_back(inst, std::move(*objection));
  }

  // A value that could as well have the type that every one of its uses wants is wrong where it is defined.
  void blame_definitions() {
    struct Demand {
      size_t first;  // of the objections
      int agreeing_uses = 0;
    };
    std::map<Id, Demand> demands;
    for (size_t i = 0; i < objections_.size(); ++i)
      if (const Objection& objection = objections_[i].second;
          objection.wanted_operand && context_.model.definition(objection.at.id()).block())
        if (Demand& demand = demands.try_emplace(objection.at.id(), Demand{i}).first->second;
            objections_[demand.first].second.wanted_operand == objection.wanted_operand)
          --demand.agreeing_uses;
    if (demands.empty()) return;
    for (const Inst inst : context_.section.code)
      for (const Token& token : inst.operands())
        if (const auto demand = demands.find(token.id()); demand != demands.end()) ++demand->second.agreeing_uses;
    for (const auto& [id, demand] : demands)
      if (demand.agreeing_uses == 0)
        blame_definition(context_.model.definition(id).inst(), objections_[demand.first].second);
  }

  void blame_definition(Inst definition, const Objection& of_use) {
    const Typing::Check check = check_of(definition);
    const Id wanted = of_use.wanted_operand;
    if (!check || check == check_result_type_only || !definition.is(trait::needs_block) || objects_to(definition) ||
        typing_.judge(check, definition, definition.op(), wanted))
      return;
    const std::string name = context_.name(definition.result());
    context_
        .report(rule::type_mismatch, result_type_of(definition).span(),
                "{} is given the type {}, but is used only as {}", name,
                type_in_words(context_.model, definition.type()), type_in_words(context_.model, wanted))
        .note(of_use.at.span(), of_use.message)
        .fix([definition, name, type = context_.name(wanted)](Fixer& fixer) {
          fixer.offer(fmt::format("Give {} the type {}", name, type), Safety::Unsafe)
              .replace(result_type_of(definition), type);
        })
        .doubts = definition.result();
  }

  const Context& context_;
  Typing typing_;
  std::vector<std::pair<Inst, Objection>> objections_;
  Id set_;
  bool is_glsl_ = false;
};

void check_instruction_types(const Context& context) {
  if (context.facts.fidelity == Fidelity::Exact) TypeCheck(context).run();
}

}  // namespace

extern const Topic instruction_types_topic{
    .rules = {&rule::wrong_kind_of_id, &rule::type_mismatch, &rule::operand_count_mismatch, &rule::index_out_of_range,
              &rule::bad_storage_class, &rule::bad_memory_operand, &rule::bad_pointer_use, &rule::bad_image_use,
              &rule::bad_type_declaration},
    .check_code = check_instruction_types};

}  // namespace spvflow
