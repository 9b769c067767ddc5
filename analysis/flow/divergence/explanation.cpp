#include "analysis/flow/divergence/explanation.h"

#include <fmt/format.h>

namespace spvflow::divergence {
namespace {

std::string name_in(const Module& module, Id id) { return id ? module.ids().name(id) : "(unnamed)"; }

std::string describe_variable(const Module& module, const Fact& fact) {
  const std::string name = name_in(module, fact.subject);
  switch (fact.source.reason) {
    case Reason::BuiltIn:
      for (const Decoration& decoration : module.decorations().of(fact.subject))
        if (decoration.kind == spv::Decoration::BuiltIn && decoration.value)
          return fmt::format("{}, the built-in {}", name,
                             enumerant_name(static_cast<spv::BuiltIn>(*decoration.value), module.grammar()));
      return name + ", a block of built-ins";
    case Reason::Input: return name + ", an input of each invocation";
    case Reason::FlatInput: return name + ", an input of each primitive";
    case Reason::SharedMemory: return name + ", memory that invocations can write";
    default: return name + ", whose contents spvflow does not follow";
  }
}

std::string describe_origin(const Module& module, const Fact& fact) {
  const std::string subject = name_in(module, fact.subject);
  if (fact.kind == FactKind::Read) return describe_variable(module, fact);
  if (fact.kind == FactKind::Opaque)
    return name_in(module, fact.inst.result()) + ", whose control flow spvflow cannot follow";
  if (fact.kind == FactKind::Parameter)
    return fact.port == port::active_set ? "the callers of " + subject : subject + ", which a caller sets";
  if (fact.kind == FactKind::CallOutput) return "a call of " + subject;
  if (!fact.inst) return subject + ", whose definition is not known";
  const std::string result = name_in(module, fact.inst.result());
  if (fact.source.reason == Reason::Decorated) return result + ", which is decorated NonUniform";
  if (includes(fact.source.differs, {Scope::Workgroup, Evidence::Possible}))
    return fmt::format("{}, the result of {}", result, name_of(fact.inst));
  return result + ", which spvflow does not follow";
}

bool is_decision(const Fact* fact) {
  return fact && (fact->kind == FactKind::Branch || fact->kind == FactKind::LoopRepeat ||
                  fact->kind == FactKind::Kill || fact->kind == FactKind::EarlyReturn);
}

std::string describe_value(const Module& module, const Fact& fact, const Fact* cause) {
  const std::string name = name_in(module, fact.inst.result());
  if (is_decision(cause)) return name + " depends on the path that each invocation took";
  const Id used = !cause ? Id() : cause->inst ? cause->inst.result() : cause->subject;
  if (!used) return name + " is computed here";
  return fmt::format("{} {} {}", name, fact.inst.op() == Op::Phi ? "may be" : "depends on", name_in(module, used));
}

std::string describe_read(const Module& module, const Fact& fact, const std::string& variable) {
  if (fact.inst.op() != Op::Load) return fmt::format("this reads {}", variable);
  return fmt::format("{} is read from {}", name_in(module, fact.inst.result()), variable);
}

// Empty for a fact that adds nothing to its neighbours.
std::string describe_step(const Module& module, const Fact& fact, const Fact* cause) {
  const std::string subject = name_in(module, fact.subject);
  switch (fact.kind) {
    case FactKind::Value: return describe_value(module, fact, cause);
    case FactKind::Read:
      if (fact.inst.op() == Op::FunctionCall) return "";
      return describe_read(module, fact, subject) +
             (cause && cause->inst && cause->inst.result() == Load{fact.inst}.pointer().id()
                  ? ", at a place that differs"
                  : "");
    case FactKind::Write: return fact.inst.op() == Op::FunctionCall ? "" : subject + " is written here";
    case FactKind::VariablePhi:
      return is_decision(cause)
                 ? fmt::format("what {} holds here depends on the path that each invocation took", subject)
                 : "";
    case FactKind::Branch:
      return fmt::format("invocations go different ways on {}", name_in(module, Terminator{fact.inst}.subject().id()));
    case FactKind::LoopRepeat:
      return fmt::format("invocations do not go round the loop at {} together", name_in(module, fact.inst.result()));
    case FactKind::EarlyReturn: return "some invocations return here";
    case FactKind::Kill:
      return fact.subject ? "some invocations can be killed in " + subject : "some invocations are killed here";
    case FactKind::Caller: return subject + " is called here";
    case FactKind::Argument:
      return fmt::format("{} goes into this call of {}", subject, name_in(module, Call{fact.inst}.callee().id()));
    case FactKind::CallOutput:
      if (fact.port == port::own || fact.port >= port::first_of_result)
        return fmt::format("{} is the result of {}", name_in(module, fact.inst.result()), subject);
      return fact.port == port::active_set ? "not all invocations come back from " + subject
                                           : subject + " writes it in this call";
    case FactKind::ReturnTaken: return "invocations take different returns from " + name_in(module, fact.inst.result());
    default: return "";
  }
}

Span span_of(const Fact& fact) {
  if (fact.kind == FactKind::Branch) return Span(Terminator{fact.inst}.subject());
  return fact.inst.op() == Op::FunctionCall && fact.inst.sound() && fact.kind != FactKind::Value
             ? Span(Call{fact.inst}.callee())
             : head_span(fact.inst);
}

}  // namespace

std::vector<Step> describe_steps(const Module& module, Chain chain, size_t most) {
  std::vector<Step> steps;
  bool is_after_gap = false;
  constexpr std::string_view further = "further back, ";
  for (size_t i = 0; i < chain.size(); ++i) {
    is_after_gap = is_after_gap || !chain[i];
    if (!chain[i] || !chain[i]->inst) continue;
    const Fact& fact = *chain[i];
    std::string text;
    if (i + 1 < chain.size()) {
      text = describe_step(module, fact, chain[i + 1]);
    } else if (fact.kind == FactKind::Read) {
      text = describe_read(module, fact, describe_variable(module, fact));
    } else {
      text = "the difference starts at " + describe_origin(module, fact);
    }
    if (!text.empty())
      steps.push_back({span_of(fact), std::string(std::exchange(is_after_gap, false) ? further : "") + text});
  }
  if (steps.size() > most) {
    steps.erase(steps.begin() + static_cast<ptrdiff_t>(most) - 1, steps.end() - 1);
    if (!steps.back().text.starts_with(further)) steps.back().text.insert(0, further);
  }
  return steps;
}

std::string describe_source(const Module& module, Chain chain) { return describe_origin(module, *chain.back()); }

const Fact* first_of(Chain chain, FactKind kind) {
  const auto found = std::ranges::find_if(chain, [&](const Fact* fact) { return fact && fact->kind == kind; });
  return found == chain.end() ? nullptr : *found;
}

}  // namespace spvflow::divergence
