#include "rules/types/objections.h"

#include <set>

#include "rules/core/fixer.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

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

}  // namespace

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

}  // namespace spvflow
