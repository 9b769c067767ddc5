// Holds an instruction to the signature in its description.

#include "rules/core/typing.h"

namespace spvflow {
namespace {

// Those that an extension lets stand for a scalar, a vector, a struct or a typed pointer.
bool is_beyond(const TypePattern& pattern, const Value& given) {
  if (!given.id || given.modelled || pattern.form == TypePattern::Form::Any) return false;
  const Op op = given.type.op();
  const auto declared = pattern.form == TypePattern::Form::Declared ? static_cast<Op>(pattern.number) : Op::Nop;
  if (op == Op::TypeUntypedPointerKHR) return declared == Op::TypePointer;
  return declared != op && !given.type.holds(holding::opaque);
}

const DiagnosticCode wrong_scalars{rule::type_mismatch, "wrong-scalars"};
const DiagnosticCode disagreement{rule::type_mismatch, "disagreement"};

void match(Typing& typing, const TypePattern& pattern, Term& term, std::string_view verb) {
  const Value& given = term.value;
  if (matches(typing.model, pattern, given.type, term.bindings)) return;
  if (verb.empty()) {
    typing.want(given, in_words(pattern));
    return;
  }
  typing.fail(
      {wrong_scalars,
       given.operand,
       fmt::format("{} {} {}, but {}", typing.subject(), verb, scalars_in_words(pattern), typing.describe(given)),
       {given.id}});
}

void refuse_pair(Typing& typing, const Term& blamed, const Term& other, std::string_view between) {
  typing.fail({disagreement,
               blamed.value.operand,
               fmt::format("{} needs {} for {}, but {} and {}", typing.operation(),
                           agreement_in_words(blamed.bindings, other.bindings), between, typing.describe(blamed.value),
                           typing.describe(other.value)),
               {other.value.operand.id(), blamed.value.id, other.value.id}});
}

void check_agreement(Typing& typing, const Term& result, std::span<const Term> arguments) {
  const auto is_tied = [&](const Term& one) { return one.bindings.shared_with(result.bindings) != 0; };
  const auto is_loose = [&](const Term& one) { return one.bindings.conflicts_with(result.bindings); };
  if (const auto loose = std::ranges::find_if(arguments, is_loose); loose != arguments.end()) {
    // Where no operand agrees with the result, the result is the odd one out.
    const bool all = std::ranges::count_if(arguments, is_loose) == std::ranges::count_if(arguments, is_tied);
    return refuse_pair(typing, all ? result : *loose, all ? *loose : result, "its result and operand");
  }
  for (size_t later = 1; later < arguments.size(); ++later)
    for (const Term& earlier : arguments.first(later))
      if (arguments[later].bindings.conflicts_with(earlier.bindings))
        return refuse_pair(typing, arguments[later], earlier,
                           arguments.size() == 2 ? "both operands" : "two of its operands");
}

// The fix can declare the type of a comparison's result.
void suggest_bools(Typing& typing, const TypePattern& result, const Value& first) {
  const bool may_be_vector = result.form == TypePattern::Form::ScalarOrVector;
  if ((may_be_vector ? result.parts()[0] : result).scalars == scalar::bools)
    typing.suggest_result(may_be_vector && first.count > 1 ? fmt::format("OpTypeVector %bool {}", first.count)
                                                           : "OpTypeBool");
}

// The quick way, for an instruction that is right. False if it may not be.
bool plainly_fits(Typing& typing, const Signature& signature) {
  Bindings bindings;
  const auto fits = [&](const TypePattern& pattern, Type type) {
    return type.info().is_modelled && matches(typing.model, pattern, type, bindings);
  };
  if (typing.result.operand && !fits(signature.result, typing.result.type)) return false;
  // Most operands repeat the pattern and the type of the one before, or of the result.
  const TypePattern* last_pattern = &signature.result;
  Id last_type = typing.result.id;
  for (uint32_t i = 0; i < typing.argument_count(); ++i) {
    const TypePattern* pattern = signature.parameter(i);
    if (!pattern) break;
    const Operand operand = typing.operand(i);
    const Defined definition = typing.model.definition(operand.id());
    if (!definition.sound() || definition.op() == Op::Function) return false;
    const bool repeats = last_type && definition.type_id() == last_type && *pattern == *last_pattern;
    if (!repeats && !fits(*pattern, typing.model.type(definition.type_id()))) return false;
    last_pattern = pattern;
    last_type = definition.type_id();
    typing.mark_read(operand);
  }
  return true;
}

// Where spirv-val has no check of a scope, it lets even a string be one.
Value argument_at(Typing& typing, Operand operand) {
  if (operand.kind() != WordKind::Scope || typing.model.definition(operand.id()).op() != Op::String)
    return typing.value(operand);
  typing.tolerate([&] { typing.value(operand); });
  return {{}, operand};
}

[[gnu::noinline]] void find_misfit(Typing& typing, const Description& description) {
  const Signature& signature = *description.signature;
  std::vector<Term> arguments;
  for (uint32_t i = 0; i < typing.argument_count() && signature.parameter(i); ++i) {
    const Value& argument = arguments.emplace_back(Term{argument_at(typing, typing.operand(i))}).value;
    typing.has_unmodelled_argument = !argument.modelled;
    if (!is_beyond(*signature.parameter(i), argument)) continue;
    // The core's instructions have a check of their own for such operands.
    if (Term alone{typing.result}; typing.inst.is(trait::extended) && typing.result.modelled)
      match(typing, signature.result, alone, "");
    return;
  }
  Term result{typing.result};
  if (is_beyond(signature.result, result.value)) return;
  for (size_t i = 0; i < arguments.size(); ++i) match(typing, *signature.parameter(i), arguments[i], description.verb);
  match(typing, signature.result, result, "");
  if (!typing.has_error()) check_agreement(typing, result, arguments);
  if (typing.has_error() && !arguments.empty()) suggest_bools(typing, signature.result, arguments[0].value);
}

}  // namespace

void check_signature(Typing& typing, const Description& description) {
  if (!plainly_fits(typing, *description.signature)) find_misfit(typing, description);
}

}  // namespace spvflow
