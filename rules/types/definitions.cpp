#include "rules/types/definitions.h"

#include "rules/core/retyping.h"
#include "rules/core/type_words.h"
#include "rules/types/type_errors.h"

namespace spvflow {
namespace {

const DiagnosticCode used_as_other_type{rule::type_mismatch, "used-as-other-type"};
const DiagnosticCode refused_by_every_use{rule::type_mismatch, "refused-by-every-use"};

// Whether it takes signed and unsigned integers alike.
bool ignores_signedness(Op op) {
  return (op >= Op::IEqual && op <= Op::SLessThanEqual) || (op >= Op::ShiftRightLogical && op <= Op::Not) ||
         is_one_of(op, Op::SNegate, Op::IAdd, Op::ISub, Op::IMul, Op::SDiv, Op::SRem, Op::SMod, Op::ConvertSToF,
                   Op::ConvertUToF, Op::SConvert, Op::UConvert, Op::Bitcast, Op::AccessChain, Op::InBoundsAccessChain,
                   Op::Switch);
}

bool differ_only_in_signedness(const TypeShape& one, const TypeShape& other) {
  return (one.scalar | other.scalar) == scalar::integers && one.width == other.width && one.count == other.count;
}

// Whether neither the result nor another operand has its type. Otherwise the opcode is the likelier slip.
bool is_odd_one_out(const Model& model, Operand use) {
  const Id type = model.type_of(use.id()).id();
  for (const Id id : use.inst.used_ids())
    if (id == type || (id != use.id() && model.type_of(id).id() == type)) return false;
  return true;
}

}  // namespace

std::vector<Id> types_beside(const Model& model, Operand use, Id wanted) {
  if (wanted) return {wanted};
  constexpr size_t most_types = 3;
  std::vector<Id> types;
  const auto add = [&](Id type) {
    if (type && type != model.type_of(use.id()).id() && types.size() < most_types &&
        std::ranges::count(types, type) == 0)
      types.push_back(type);
  };
  for (const Id id : use.inst.used_ids()) add(model.type_of(id).id());
  add(use.inst.type());
  return types;
}

void DoubtedDefinitions::add(const TypeError& error) {
  if (!error.at || error.is_tolerated || error.identity.rule != &rule::type_mismatch) return;
  // An error of Vulkan's is better left as it is, with its VUID.
  const bool is_vulkans = error.identity.code && !error.identity.code->vuid.empty();
  if (error.wanted_operand ||
      (!is_vulkans && is_odd_one_out(context_.model, error.at) && !has_fitting_operation(typing_, error.at.inst)))
    add(error.at, error.wanted_operand, error.message);
}

void DoubtedDefinitions::add(Operand use, Id wanted, const std::string& objection) {
  if (!context_.model.definition(use.id()).block()) return;
  Doubt& doubt = doubts_.try_emplace(use.id(), Doubt{use, objection}).first->second;
  doubt.uses_differ = doubt.uses_differ || (wanted && doubt.wanted && wanted != doubt.wanted);
  if (wanted) doubt.wanted = wanted;
  ++doubt.objections;
}

void DoubtedDefinitions::add_phi(Phi phi) {
  const Model& model = context_.model;
  const auto differs = [&](Phi::Incoming pair) {
    const Id type = model.definition(pair.value.id()).type_id();
    return type && type != phi.inst.type();
  };
  if (std::ranges::none_of(phi.incoming(), differs) || !model.type(phi.inst.type())) return;
  if (type_of_all_values(model, phi)) {
    if (std::ranges::distance(phi.incoming()) == 1) lone_phis_.push_back(phi);
    return;
  }
  for (const Phi::Incoming pair : phi.incoming())
    if (differs(pair)) add(pair.value, phi.inst.type(), "this OpPhi has type " + model.name(phi.inst.type()));
}

void DoubtedDefinitions::add_return(Inst inst) {
  const Model& model = context_.model;
  const Inst header = context_.function.declaration();
  const Operand value = Terminator{inst}.subject();
  const Id given = model.definition(value.id()).type_id();
  if (!header || !header.sound() || !given || given == header.type()) return;
  // A header that disagrees with its function type is itself in doubt.
  if (const Type wanted = model.type(FunctionHeader{header}.function_type().id()).inner();
      wanted && wanted.id() == header.type() && !wanted.is_void())
    add(value, wanted.id(), fmt::format("{} returns {}", context_.function.name(), model.name(wanted.id())));
}

void DoubtedDefinitions::count_uses() {
  for (const Inst inst : context_.section.code)
    for (const Id id : inst.used_ids()) {
      const auto found = doubts_.find(id);
      if (found == doubts_.end() || id == inst.result()) continue;
      Doubt& doubt = found->second;
      const bool is_indifferent = inst.is(trait::extended)
                                      ? context_.model.set_of({inst}).debug_info
                                      : ignores_signedness(inst.op()) &&
                                            differ_only_in_signedness(typing_.shape(context_.model.type_of(id).id()),
                                                                      typing_.shape(doubt.wanted));
      if (!is_indifferent) ++doubt.uses;
    }
}

// Whether it is right both as it stands and with this type.
bool DoubtedDefinitions::could_have(Inst definition, Id type) {
  return typing_.has_checks(definition) && definition.is(trait::needs_block) &&
         !typing_.judge(definition, definition.op(), definition.type()) &&
         !typing_.judge(definition, definition.op(), type);
}

void DoubtedDefinitions::blame(Inst definition, const Doubt& doubt) {
  const Model& model = context_.model;
  Id meant = doubt.wanted;
  if (definition.op() == Op::Phi) {
    // Against several values, the phi has an error of its own.
    if (std::ranges::distance(Phi{definition}.incoming()) != 1) return;
    meant = type_of_all_values(model, {definition});
    if (!meant || meant == definition.type() || (doubt.wanted && doubt.wanted != meant)) return;
  } else if (definition.op() != Op::Undef && (!meant || !could_have(definition, meant))) {
    return;
  }
  const std::string name = model.name(definition.result());
  const std::string given = type_in_words(model, definition.type());
  Finding& finding = meant ? context_.report(used_as_other_type, result_type_of(definition),
                                             "{} is given the type {}, but is used only as {}", name, given,
                                             type_in_words(model, meant))
                           : context_.report(refused_by_every_use, result_type_of(definition),
                                             "{} is given the type {}, which none of its uses takes", name, given);
  finding.may_follow_from({Cause::Kind::Definition, definition.result()});
  blame_result_type(finding.note(doubt.first_use, doubt.objection), definition,
                    types_beside(model, doubt.first_use, meant));
}

void DoubtedDefinitions::report() {
  // A phi whose uses are content speaks against its one value.
  for (const Phi phi : lone_phis_)
    if (!doubts_.contains(phi.inst.result()))
      add((*phi.incoming().begin()).value, phi.inst.type(), "this OpPhi has type " + context_.name(phi.inst.type()));
  if (doubts_.empty()) return;
  count_uses();
  for (const auto& [id, doubt] : doubts_)
    if (const Defined definition = context_.model.definition(id);
        !doubt.uses_differ && definition.is_here() && definition.sound() &&
        (doubt.objections >= doubt.uses || definition.op() == Op::Phi))
      blame(definition.inst(), doubt);
}

}  // namespace spvflow
