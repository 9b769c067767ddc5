// One pass over a section, which hands each instruction to the check of its opcode.

#include <map>
#include <set>

#include "analysis/model/distinct.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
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

namespace {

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

// The opcode that does the same to operands of this type, if the instruction is right with it.
Op counterpart_that_fits(Typing& typing, Inst inst) {
  constexpr std::array products = {Op::FMul,
                                   Op::VectorTimesScalar,
                                   Op::MatrixTimesScalar,
                                   Op::VectorTimesMatrix,
                                   Op::MatrixTimesVector,
                                   Op::MatrixTimesMatrix};
  std::vector<Op> others;
  if (has_signature(inst.op())) others = counterparts(inst.op(), typing.value({inst, 1}).scalar);
  if (std::ranges::count(products, inst.op()) > 0 && typing.shape(inst.type()).modelled &&
      typing.value({inst, 1}).modelled && typing.value({inst, 2}).modelled)
    others.insert(others.end(), products.begin(), products.end());
  if (inst.op() == Op::ConstantComposite) others.push_back(Op::SpecConstantComposite);
  for (const Op other : others)
    if (!typing.judge(check_for(other), inst, other, inst.type())) return other;
  return Op::Unrecognized;
}

// The word that names the operation, and another that suits its operands. Empty if there is none.
std::pair<Span, std::string_view> fitting_operation(Typing& typing, Typing::Check check, Inst inst) {
  typing.judge(check, inst, inst.op(), inst.type());
  if (check != check_glsl_signature) {
    const Op other = counterpart_that_fits(typing, inst);
    return {inst.opcode_span(), other == Op::Unrecognized ? "" : name_of(other)};
  }
  const Operand name = Extended{inst}.instruction();
  const auto has_result_type = [&](Operand argument) { return typing.value(argument).id == inst.type(); };
  const bool all_agree = std::ranges::all_of(typing.operands_after(0), has_result_type);
  return {name.span(), all_agree ? glsl_counterpart(name.text(), typing.result.scalar) : ""};
}

std::string declared_type(Patch& patch, std::string declaration) {
  constexpr std::string_view bools = "OpTypeVector %bool";
  if (declaration.starts_with(bools))
    declaration.replace(0, bools.size(), "OpTypeVector " + patch.declared("OpTypeBool", "%bool"));
  std::string_view hint = "%vector";
  if (declaration == "OpTypeBool") hint = "%bool";
  if (declaration.starts_with("OpTypePointer")) hint = "%pointer";
  return patch.declared(declaration, std::string(hint));
}

// Each declared type that the instruction is right with; the proof keeps those that its uses agree to.
void offer_result_types(Fixer& fixer, const Target& target, Typing::Check check, Inst inst, const std::string& wanted) {
  constexpr size_t most_offered = 4;
  Typing typing(fixer.function().model(), target);
  std::vector<Id> fitting;
  for (const Inst type : fixer.module().sections().front()->code) {
    if (type == inst) break;
    fixer.spend(1);
    if (type.is(trait::type) && typing.shape(type.result()).modelled &&
        !typing.judge(check, inst, inst.op(), type.result()))
      fitting.push_back(type.result());
  }
  const Id of_operand =
      typing.model.definition(inst.id(inst.is(trait::extended) ? Extended::first_argument : 1)).type_id();
  std::ranges::stable_partition(fitting, [&](Id type) { return type == of_operand; });
  for (const Id type : fitting | std::views::take(most_offered))
    fixer
        .offer(fmt::format("Give {} the type {}", typing.model.name(inst.result()), typing.model.name(type)),
               Safety::Unsafe)
        .replace(result_type_of(inst), typing.model.name(type));
  if (!fitting.empty() || wanted.empty()) return;
  Patch& patch = fixer.offer(fmt::format("Declare {} as the type of {}", wanted, typing.model.name(inst.result())),
                             Safety::Unsafe);
  patch.replace(result_type_of(inst), declared_type(patch, wanted));
}

void offer_storage_class(Finding& finding, const Context& context, Variable variable) {
  const Type pointer = context.model.type(variable.inst.type());
  finding.doubts = variable.inst.result();
  if (!pointer.is_pointer() || names(variable.storage_class(), pointer.storage_class())) return;
  finding.fix([variable, name = std::string(pointer.storage_class_name())](Fixer& fixer) {
    fixer.offer("Write " + name, Safety::Unsafe).replace(variable.storage_class(), name);
  });
}

// The function type that its result and its parameters make.
void offer_function_type(Fixer& fixer, Inst header) {
  const Model& model = fixer.function().model();
  std::string declaration = "OpTypeFunction " + model.name(header.type());
  for (Inst next = header.next(); next && (next.op() == Op::FunctionParameter || next.is(trait::line));
       next = next.next())
    if (next.op() == Op::FunctionParameter) declaration += " " + model.name(next.type());
  Patch& patch =
      fixer.offer(fmt::format("Give {} the type {}", model.name(header.result()), declaration), Safety::Unsafe);
  patch.replace(FunctionHeader{header}.function_type(), patch.declared(declaration, "%function"));
}

// Calls are judged by a header, so they wait for a faulty one.
void blame_header(Finding& finding, Inst header) {
  finding.doubts = header.result();
  finding.explains_earlier = true;
  finding.fix([header, others = std::move(finding.offer_fixes)](Fixer& fixer) {
    if (others) others(fixer);
    offer_function_type(fixer, header);
  });
}

// Where a load or store is at odds with its variable, the variable may be what is wrong.
void doubt_variable(Finding& finding, const Context& context, Inst access) {
  const Id variable = access.id(access.op() == Op::Load ? 1 : 0);
  if (context.model.definition(variable).op() != Op::Variable) return;
  finding.causes.push_back(type_of_variable(context.model, variable));
  finding.explains_earlier = true;
  const Id used = access.op() == Op::Load ? access.type() : context.model.type_of(access.id(1)).id();
  finding.fix([variable, used, others = std::move(finding.offer_fixes)](Fixer& fixer) {
    if (others) others(fixer);
    const Model& model = fixer.function().model();
    const Inst declared = fixer.module().definition(variable).inst();
    const Type pointer = model.type(declared.type());
    if (!pointer.is_pointer()) return;
    for (const Inst type : fixer.module().sections().front()->code) {
      if (type == declared) break;
      fixer.spend(1);
      if (const Type other = model.type(type.result()); other.op() == Op::TypePointer && other.inner_id() == used &&
                                                        other.storage_class() == pointer.storage_class()) {
        fixer.offer(fmt::format("Give {} the type {}", model.name(variable), model.name(other.id())), Safety::Unsafe)
            .replace(result_type_of(declared), model.name(other.id()));
        return;
      }
    }
  });
}

void report_objection(const Context& context, Typing& typing, Typing::Check check, Inst inst,
                      const Objection& objection) {
  const bool of_result = objection.at && objection.at.position == 0 && objection.at.inst.is(trait::has_type);
  const bool is_mismatch = objection.rule == &rule::type_mismatch;
  const auto operation = is_mismatch || inst.op() == Op::ConstantComposite
                             ? fitting_operation(typing, check, inst)
                             : std::pair(inst.opcode_span(), std::string_view());
  const bool of_opcode = !operation.second.empty();
  Finding& finding = context.report(*objection.rule, objection.at && !of_opcode ? objection.at.span() : operation.first,
                                    "{}", objection.message);
  finding.versions = objection.versions;
  std::set<Id> noted;
  for (const Id id : objection.named)
    if (id && noted.insert(id).second)
      finding.note_definition(id, fmt::format("{} is {} here", context.name(id),
                                              context.model.definition(id).is(trait::type) ? "declared" : "defined"));
  if (of_opcode) {
    finding.fix([operation](Fixer& fixer) {
      fixer.offer(fmt::format("Use {}", operation.second), Safety::Unsafe)
          .replace(operation.first, std::string(operation.second));
    });
  } else if (of_result) {
    finding.doubts = objection.at.inst.result();
    if (objection.at.inst == inst && check != check_result_type_only)
      finding.fix([target = context.target, check, inst, wanted = objection.wanted_result](Fixer& fixer) {
        offer_result_types(fixer, target, check, inst, wanted);
      });
  } else if (objection.rule == &rule::bad_storage_class && inst.is(trait::variable)) {
    offer_storage_class(finding, context, {inst});
  } else if (inst.is(trait::type)) {
    finding.doubts = inst.result();
  } else if (objection.at && objection.at.id() &&
             !context.model.definition(objection.at.id()).is(trait::constant | trait::type) && is_mismatch &&
             inst.op() != Op::Function) {
    // One value of the wrong type is one slip, however often it is used.
    finding.echoes = finding.causes = {"the type of " + context.name(objection.at.id())};
  }
  if (inst.op() == Op::Function) blame_header(finding, inst);
  if (is_mismatch && (inst.op() == Op::Load || inst.op() == Op::Store)) doubt_variable(finding, context, inst);
}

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
