#include "rules/types/type_errors.h"

#include <bit>
#include <set>

#include "rules/core/fixer.h"
#include "rules/core/retyping.h"
#include "rules/core/type_words.h"
#include "rules/types/definitions.h"

namespace spvflow {
namespace {

// The opcodes that do the same to this kind of scalar, likeliest first.
std::vector<Op> counterparts(Op op, Scalars of_operands) {
  // For floats, signed integers, unsigned integers and bools. OpNop stands where there is none.
  static constexpr auto families = std::to_array<std::array<Op, 4>>(
      {{Op::FAdd, Op::IAdd, Op::IAdd, Op::Nop},
       {Op::FSub, Op::ISub, Op::ISub, Op::Nop},
       {Op::FMul, Op::IMul, Op::IMul, Op::Nop},
       {Op::FDiv, Op::SDiv, Op::UDiv, Op::Nop},
       {Op::FRem, Op::SRem, Op::UMod, Op::Nop},
       {Op::FMod, Op::SMod, Op::UMod, Op::Nop},
       {Op::FNegate, Op::SNegate, Op::SNegate, Op::Nop},
       {Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual},
       {Op::FUnordEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual},
       {Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual},
       {Op::FOrdNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual},
       {Op::FOrdLessThan, Op::SLessThan, Op::ULessThan, Op::Nop},
       {Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan, Op::Nop},
       {Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual, Op::Nop},
       {Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual, Op::Nop},
       {Op::Nop, Op::BitwiseAnd, Op::BitwiseAnd, Op::LogicalAnd},
       {Op::Nop, Op::BitwiseOr, Op::BitwiseOr, Op::LogicalOr},
       {Op::Nop, Op::BitwiseXor, Op::BitwiseXor, Op::LogicalNotEqual},
       {Op::Nop, Op::Not, Op::Not, Op::LogicalNot},
       {Op::ConvertFToS, Op::ConvertSToF, Op::ConvertUToF, Op::Nop},
       {Op::ConvertFToU, Op::ConvertSToF, Op::ConvertUToF, Op::Nop}});
  std::vector<Op> found;
  for (const auto& family : families)
    if (of_operands != 0 && std::ranges::count(family, op) > 0)
      if (const Op other = family.at(static_cast<size_t>(std::countr_zero(of_operands)));
          other != op && other != Op::Nop)
        found.push_back(other);
  return found;
}

// Likewise for an instruction of GLSL.std.450. Empty if there is none.
std::string_view glsl_counterpart(Extended extended, Scalars of_operands) {
  static constexpr auto families =
      std::to_array<std::array<GLSLstd450, 3>>({{GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin},
                                                {GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax},
                                                {GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp},
                                                {GLSLstd450FAbs, GLSLstd450SAbs, GLSLstd450SAbs},
                                                {GLSLstd450FSign, GLSLstd450SSign, GLSLstd450SSign}});
  for (const auto& family : families)
    // Either kind of integer may be given to the instructions of the other.
    if ((of_operands & scalar::numbers) != 0 && std::ranges::count(family, extended.as_glsl()) > 0 &&
        (extended.as_glsl() == family[0]) != (of_operands == scalar::floats))
      return extended.inst.set().instructions.name_of(family.at(static_cast<size_t>(std::countr_zero(of_operands))));
  return "";
}

// The opcode that does the same to operands of this type, if the instruction is right with it.
Op counterpart_that_fits(Typing& typing, Inst inst) {
  constexpr std::array products = {Op::FMul,
                                   Op::VectorTimesScalar,
                                   Op::MatrixTimesScalar,
                                   Op::VectorTimesMatrix,
                                   Op::MatrixTimesVector,
                                   Op::MatrixTimesMatrix};
  std::vector<Op> others = counterparts(inst.op(), typing.model.type_of(inst.id(1)).info().scalar);
  if (std::ranges::count(products, inst.op()) > 0 && typing.shape(inst.type()).modelled &&
      typing.value({inst, 1}).modelled && typing.value({inst, 2}).modelled)
    others.insert(others.end(), products.begin(), products.end());
  if (inst.op() == Op::ConstantComposite) others.push_back(Op::SpecConstantComposite);
  for (const Op other : others)
    if (!typing.judge(inst, other, inst.type())) return other;
  return Op::Unrecognized;
}

// The word that names the operation, and another that suits its operands. Empty if there is none.
std::pair<Span, std::string_view> fitting_operation(Typing& typing, Inst inst) {
  typing.judge(inst, inst.op(), inst.type());
  if (!inst.is(trait::extended)) {
    const Op other = counterpart_that_fits(typing, inst);
    return {opcode_span(inst), other == Op::Unrecognized ? "" : name_of(other)};
  }
  const Operand name = Extended{inst}.instruction();
  const auto has_result_type = [&](Operand argument) { return typing.value(argument).id == inst.type(); };
  const bool all_agree = std::ranges::all_of(typing.operands_after(0), has_result_type);
  return {Span(name), all_agree ? glsl_counterpart({inst}, typing.result.scalar) : ""};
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

// Each declared type that the instruction is right with; the verification keeps those that its uses agree to.
void offer_result_types(Fixer& fixer, const Target& target, const TypeChecks& checks, Inst inst,
                        const std::string& wanted) {
  constexpr size_t most_offered = 4;
  Typing typing(fixer.function().model(), target, checks);
  std::vector<Id> fitting;
  for (const Inst type : fixer.module().sections().front()->code) {
    if (type == inst) break;
    fixer.spend(1);
    if (type.is(trait::type) && typing.shape(type.result()).modelled && !typing.judge(inst, inst.op(), type.result()))
      fitting.push_back(type.result());
  }
  const Id of_operand = typing.model.definition(inst.id(first_argument_of(inst))).type_id();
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
  finding.poisons(variable.inst.result());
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
  finding.poisons(header.result());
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
  finding.blames({Cause::Kind::TypeOfVariable, variable});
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

bool has_fitting_operation(Typing& typing, Inst inst) { return !fitting_operation(typing, inst).second.empty(); }

void report_type_error(const Context& context, Typing& typing, Inst inst, const TypeError& error) {
  if (error.is_tolerated) return context.report(error.identity, error.at, "{}", error.message).tolerate();
  const bool of_result = error.at && error.at.position == 0 && error.at.inst.is(trait::has_type);
  const bool is_mismatch = error.identity.rule == &rule::type_mismatch;
  const auto operation = is_mismatch || inst.op() == Op::ConstantComposite
                             ? fitting_operation(typing, inst)
                             : std::pair(opcode_span(inst), std::string_view());
  const bool of_opcode = !operation.second.empty();
  Finding& finding =
      context.report(error.identity, error.at && !of_opcode ? Span(error.at) : operation.first, "{}", error.message);
  finding.versions = error.versions;
  std::set<Id> noted;
  for (const Id id : error.named)
    if (id && noted.insert(id).second)
      finding.note_definition(id, fmt::format("{} is {} here", context.name(id),
                                              context.model.definition(id).is(trait::type) ? "declared" : "defined"));
  if (of_opcode) {
    finding.fix([operation](Fixer& fixer) {
      fixer.offer(fmt::format("Use {}", operation.second), Safety::Unsafe)
          .replace(operation.first, std::string(operation.second));
    });
  } else if (of_result) {
    // A phi above may use it.
    finding.poisons(error.at.inst.result()).explains_earlier = error.at.inst.is(trait::needs_block);
    if (error.at.inst == inst && typing.has_checks(inst))
      finding.fix([target = context.target, &checks = context.type_checks, inst, wanted = error.wanted_result](
                      Fixer& fixer) { offer_result_types(fixer, target, checks, inst, wanted); });
  } else if (error.identity.rule == &rule::bad_storage_class && inst.is(trait::variable)) {
    offer_storage_class(finding, context, {inst});
  } else if (inst.is(trait::type)) {
    finding.poisons(inst.result());
  } else if (error.at && error.at.id() && !context.model.definition(error.at.id()).is(trait::constant | trait::type) &&
             is_mismatch && inst.op() != Op::Function) {
    // One value of the wrong type is one slip, however often it is used.
    finding.once_for({Cause::Kind::TypeOfValue, error.at.id()});
    if (context.model.definition(error.at.id()).op() == Op::Undef)
      offer_retyping(finding, error.at.id(), types_beside(context.model, error.at, error.wanted_operand));
  }
  if (inst.op() == Op::Function) blame_header(finding, inst);
  if (is_mismatch && (inst.op() == Op::Load || inst.op() == Op::Store)) doubt_variable(finding, context, inst);
}

}  // namespace spvflow
