#include "analysis/flow/divergence/divergence.h"

#include <queue>
#include <unordered_set>

#include "analysis/base/cancellation.h"
#include "analysis/flow/divergence/tracing.h"

namespace spvflow::divergence {
namespace {

// The facts that inherit divergence from each fact, for one question.
class Dependents {
 public:
  Dependents(const Dependences& graph, std::span<const Dependences::Link> more, Question question)
      : first_(graph.facts.size(), none) {
    for (const auto links : {std::span(graph.links), more})
      for (const Dependences::Link& link : links | std::views::reverse)
        if (includes(graph.facts[link.effect].passes, question))
          entries_.push_back({link.effect, std::exchange(first_[link.cause], static_cast<uint32_t>(entries_.size()))});
  }

  template <class Visit>
  void each(FactId cause, Visit visit) const {
    for (uint32_t at = first_[cause]; at != none; at = entries_[at].next) visit(entries_[at].effect);
  }

 private:
  static constexpr uint32_t none = UINT32_MAX;
  struct Entry {
    FactId effect;
    uint32_t next;
  };

  Table<FactId, uint32_t> first_;
  std::vector<Entry> entries_;
};

FactId fact_at(std::span<const PortFact> port_facts, Port port) {
  const auto found = std::ranges::find(port_facts, port, &PortFact::port);
  return found == port_facts.end() ? FactId() : found->fact;
}

}  // namespace

struct Divergence::Answer {
  struct Cause {
    FactId previous;  // the nearest that is no junction; none at a source
    FactId origin;    // none if the fact does not differ
  };
  struct CallerInput {
    Port port;
    Unit* caller;
    FactId fact;
  };

  Table<FactId, Ports> ports;  // empty until the function is summarized
  std::vector<Ports> summary;  // those of the outputs
  uint64_t changed_at = 0;     // when the summary last changed, as a count of the summaries made
  uint64_t made_at = 0;

  Ports divergent_inputs;  // the input ports through which divergence does come
  std::vector<CallerInput> caller_inputs;
  Table<FactId, Cause> causes;  // empty until a chain is asked for
  Ports inputs_of_causes;
};

struct Divergence::Unit {
  struct Callee {
    Id id;
    Unit* unit = nullptr;            // none if it has no body, or the call is recursive
    std::optional<Effects> assumed;  // when the caller was traced
  };

  explicit Unit(const Section& own) : section(&own), stamps(own.stamps_issued) {
    for (const Inst inst : own.code.having(trait::calls))
      if (const Id id = Call{inst}.callee().id(); id && !callee_index.find(id)) {
        callee_index.set(id, callees.size());
        callees.push_back({id});
      }
  }

  const Section* section;
  uint32_t stamps;              // the section's count of stamps, which a local edit raises
  std::vector<Callee> callees;  // in text order, since the numbers of ids depend on past edits
  IdMap<size_t> callee_index;
  std::optional<Dependences> graph;
  Dependences outdated;
  std::array<Answer, Question::count> answers;

  // These hold for one state of the module.
  enum class Visit : uint8_t { Due, Open, Done } visit = Visit::Due;
  bool is_live = false;   // an entry point reaches it
  bool is_alone = false;  // only entry points whose workgroup is one invocation do
  Ports unknown;          // the input ports that an unknown caller may make divergent

  // A long function is traced again at each keystroke, and fresh pages would take a fifth of that time.
  void take_memory_of(Unit& before_edit) {
    if (before_edit.graph) outdated = std::move(*before_edit.graph);
    for (size_t i = 0; i < answers.size(); ++i) {
      answers[i].ports = std::move(before_edit.answers[i].ports);
      answers[i].ports.clear();
    }
  }

  Unit* callee(Id id) const {
    const size_t* index = callee_index.find(id);
    return index ? callees[*index].unit : nullptr;
  }
};

Divergence::Divergence() = default;
Divergence::Divergence(Divergence&&) noexcept = default;
Divergence& Divergence::operator=(Divergence&&) noexcept = default;
Divergence::~Divergence() = default;

// Which of an id's several definitions counts depends on other functions, so nothing is cached while any id has
// several.
bool Divergence::declarations_changed(const Module& module) {
  std::vector<uint64_t> serials;
  for (const auto& section : module.sections())
    if (!section->is_function() || section->place.is_first || (section->traits & (trait::type | trait::constant)) ||
        module.definitions().any_contested())
      serials.insert(serials.end(), {section->serial, section->stamps_issued});
  return std::exchange(declarations_, serials) != serials;
}

void Divergence::refresh(const Module& module, const Function* at_hand) {
  module_ = &module;
  solved_ = {};
  if (declarations_changed(module)) {
    units_.clear();
    globals_.emplace(module);
  }
  auto old = std::exchange(units_, {});
  units_.reserve(module.sections().size());
  order_.clear();
  for (const auto& section : module.sections()) {
    if (!section->is_function() || std::ranges::all_of(section->chunks, std::logical_not(), &Chunk::labels)) continue;
    std::unique_ptr<Unit>& unit = units_[section->serial];
    const auto kept = old.find(section->serial);
    const bool is_current = kept != old.end() && kept->second->stamps == section->stamps_issued;
    unit = is_current ? std::move(kept->second) : std::make_unique<Unit>(*section);
    if (!is_current && kept != old.end()) unit->take_memory_of(*kept->second);
    order_.push_back(unit.get());
  }
  old.clear();
  order_units();
  for (Unit* unit : order_)
    if (!is_cancelled()) retrace(*unit, at_hand);
  is_whole_ = !is_cancelled();
}

Divergence::Unit* Divergence::unit_of(const Section& section) const {
  const auto found = units_.find(section.serial);
  return found == units_.end() ? nullptr : found->second.get();
}

Divergence::Unit* Divergence::unit_named(Id function) const {
  const Definition& definition = module_->definition(function);
  return definition.op == Op::Function && definition.reliable() ? unit_of(definition.section()) : nullptr;
}

// Sorts the functions so that callees come before their callers.
void Divergence::order_units() {
  const std::vector<Unit*> in_text = std::exchange(order_, {});
  for (Unit* unit : in_text) {
    unit->visit = Unit::Visit::Due;
    unit->unknown.reset();
  }
  enum class Root : uint8_t { EntryPoint, LoneEntryPoint, Other };
  const auto walk_from = [&](Unit* root, Root kind) {
    std::vector<std::pair<Unit*, size_t>> stack;
    const auto enter = [&](Unit* unit) {
      if (!unit || unit->visit != Unit::Visit::Due) return;
      unit->visit = Unit::Visit::Open;
      unit->is_live = kind != Root::Other;
      unit->is_alone = kind == Root::LoneEntryPoint;
      stack.emplace_back(unit, 0);
    };
    for (enter(root); !stack.empty();) {
      Unit& caller = *stack.back().first;
      if (stack.back().second == caller.callees.size()) {
        caller.visit = Unit::Visit::Done;
        order_.push_back(&caller);
        stack.pop_back();
        continue;
      }
      Unit::Callee& callee = caller.callees[stack.back().second++];
      callee.unit = unit_named(callee.id);
      if (callee.unit && callee.unit->visit == Unit::Visit::Open) std::exchange(callee.unit, nullptr)->unknown.set();
      enter(callee.unit);
    }
  };
  for (const Id entry : globals_->entry_points()) walk_from(unit_named(entry), Root::EntryPoint);
  for (const Id entry : globals_->lone_entry_points()) walk_from(unit_named(entry), Root::LoneEntryPoint);
  for (Unit* unit : in_text) walk_from(unit, Root::Other);

  // A function that nothing calls is assumed to be called in uniform control flow, with unknown arguments.
  std::unordered_set<const Unit*> called;
  for (const Unit* unit : order_)
    for (const Unit::Callee& callee : unit->callees)
      if (!unit->is_live) called.insert(callee.unit);
  for (Unit* unit : order_)
    if (!unit->is_live && !called.contains(unit)) unit->unknown |= ~Ports().set(port::active_set);
}

void Divergence::retrace(Unit& unit, const Function* at_hand) {
  bool is_stale = !unit.graph;
  for (Unit::Callee& callee : unit.callees) {
    const auto effects = callee.unit ? std::optional(callee.unit->graph->effects) : std::nullopt;
    is_stale = std::exchange(callee.assumed, effects) != effects || is_stale;
  }
  if (is_stale) {
    ++functions_traced_;
    std::optional<Function> own;
    const Function& function =
        at_hand && &at_hand->section() == unit.section ? *at_hand : own.emplace(*module_, *unit.section);
    const Model::Untracked untracked(function.model());
    const auto effects_of = [&](Id id) {
      const Unit* callee = unit.callee(id);
      return callee ? &callee->graph->effects : nullptr;
    };
    unit.graph = trace(*module_, function, *globals_, effects_of, std::exchange(unit.outdated, {}));
    for (Answer& answer : unit.answers) answer.ports.clear();
    if (is_cancelled()) return unit.graph.reset();
  }
  if (unit.graph->opaque)
    for (const Unit::Callee& callee : unit.callees)
      if (callee.unit) callee.unit->unknown.set();
}

// The links from each call's inputs to its outputs. Also appends to `sources` the facts that are sources of divergence,
// here or in a callee.
std::vector<Dependences::Link> Divergence::links_through_calls(const Unit& unit, Question question,
                                                               std::vector<FactId>& sources) const {
  const Dependences& graph = *unit.graph;
  for (const FactId fact : graph.facts.indices())
    if (includes(graph.facts[fact].source.differs, question)) sources.push_back(fact);
  std::vector<Dependences::Link> links;
  for (const Dependences::Call& call : graph.calls) {
    const Unit& callee = *unit.callee(call.callee);
    for (const PortFact& output : call.outputs) {
      const Ports& through = callee.answers[question.index()].ports[fact_at(callee.graph->outputs, output.port)];
      if (through[port::own]) sources.push_back(output.fact);
      for (const PortFact& input : call.inputs)
        if (through[input.port]) links.push_back({input.fact, output.fact});
    }
  }
  return links;
}

void Divergence::summarize(Unit& unit, Question question) {
  Answer& answer = unit.answers[question.index()];
  if (!answer.ports.empty() && std::ranges::none_of(unit.callees, [&](const Unit::Callee& callee) {
        return callee.unit && callee.unit->answers[question.index()].changed_at > answer.made_at;
      }))
    return;
  const Dependences& graph = *unit.graph;
  std::vector<FactId> pending;
  const Dependents dependents(graph, links_through_calls(unit, question, pending), question);
  answer.ports.assign(graph.facts.size(), {});
  answer.causes.clear();
  for (const FactId source : pending) answer.ports[source].set(port::own);
  for (const PortFact& input : graph.inputs) answer.ports[pending.emplace_back(input.fact)].set(input.port);
  // Causes mostly come before their effects, so in this order few facts are taken twice.
  std::priority_queue due(std::greater<>(), std::move(pending));
  while (!due.empty()) {
    const FactId cause = due.top();
    while (!due.empty() && due.top() == cause) due.pop();
    dependents.each(cause, [&](FactId effect) {
      if ((answer.ports[cause] & ~answer.ports[effect]).none()) return;
      answer.ports[effect] |= answer.ports[cause];
      due.push(effect);
    });
  }
  std::vector<Ports> summary;
  for (const PortFact& output : graph.outputs) summary.push_back(answer.ports[output.fact]);
  answer.made_at = ++summaries_made_;
  if (std::exchange(answer.summary, summary) != summary) answer.changed_at = answer.made_at;
}

void Divergence::propagate_to_callees(Unit& unit, Question question) const {
  const Answer& own = unit.answers[question.index()];
  for (const Dependences::Call& call : unit.graph->calls) {
    Unit& callee = *unit.callee(call.callee);
    if (unit.is_alone || (callee.is_live && !unit.is_live)) continue;
    Answer& answer = callee.answers[question.index()];
    for (const PortFact& input : call.inputs)
      if (!answer.divergent_inputs[input.port] && (own.ports[input.fact] & own.divergent_inputs).any()) {
        answer.divergent_inputs.set(input.port);
        answer.caller_inputs.push_back({input.port, &unit, input.fact});
      }
  }
}

void Divergence::solve(Question question) {
  if (std::exchange(solved_[question.index()], true)) return;
  for (Unit* unit : order_) {
    summarize(*unit, question);
    Answer& answer = unit->answers[question.index()];
    answer.divergent_inputs = Ports(question.evidence == Evidence::Unknown ? unit->unknown : Ports()).set(port::own);
    answer.caller_inputs.clear();
  }
  for (Unit* unit : order_ | std::views::reverse) propagate_to_callees(*unit, question);
}

Subject Divergence::block(const Section& section, BlockId block) const {
  if (!is_whole_) return {};
  const Dependences& graph = *unit_of(section)->graph;
  return {&section, block.value < graph.blocks.size() ? graph.blocks[block] : graph.opaque};
}

Subject Divergence::branch(const Section& section, BlockId block) const {
  if (!is_whole_) return {};
  const Dependences& graph = *unit_of(section)->graph;
  return {&section, graph.opaque ? graph.opaque : graph.branches[block]};
}

std::optional<Subject> Divergence::value(const Section& section, Id id) const {
  const Unit* unit = unit_of(section);
  if (!unit || !is_whole_) return std::nullopt;
  const FactId* fact = unit->graph->opaque ? &unit->graph->opaque : unit->graph->values.find(id);
  return fact ? std::optional(Subject{&section, *fact}) : std::nullopt;
}

std::vector<std::pair<Inst, Subject>> Divergence::convergent_ops() const {
  std::vector<std::pair<Inst, Subject>> all;
  if (!is_whole_) return all;
  for (const Unit* unit : order_)
    for (const Dependences::ConvergentOp& op : unit->graph->convergent_ops)
      all.emplace_back(op.inst, Subject{unit->section, op.active_set});
  return all;
}

std::vector<std::pair<Operand, Subject>> Divergence::undecorated_resources() const {
  std::vector<std::pair<Operand, Subject>> all;
  if (!is_whole_) return all;
  for (const Unit* unit : order_)
    for (const Dependences::Resource& resource : unit->graph->undecorated_resources)
      all.emplace_back(resource.operand, Subject{unit->section, resource.descriptor});
  return all;
}

std::vector<const Section*> Divergence::functions_past_bound() const {
  std::vector<const Section*> all;
  if (!is_whole_) return all;
  for (const Unit* unit : order_)
    if (unit->graph->is_past_bound) all.push_back(unit->section);
  return all;
}

bool Divergence::differs(Subject subject, Question question) {
  if (!subject.fact || unit_of(*subject.section)->is_alone) return false;
  solve(question);
  const Answer& answer = unit_of(*subject.section)->answers[question.index()];
  return (answer.ports[subject.fact] & answer.divergent_inputs).any();
}

std::optional<Verdict> Divergence::verdict(Subject subject) {
  if (!differs(subject, {Scope::Workgroup, Evidence::Unknown})) return std::nullopt;
  Verdict verdict{std::nullopt, Evidence::Unknown};
  for (const Scope scope : {Scope::Quad, Scope::Primitive, Scope::Subgroup})
    if (!differs(subject, {scope, Evidence::Unknown})) verdict.together = scope;
  for (const Evidence evidence : {Evidence::Possible, Evidence::Certain})
    if (differs(subject, {verdict.narrowest(), evidence})) verdict.evidence = evidence;
  return verdict;
}

// Breadth first, so that chains are short. The function's own sources come first: a chain that enters from a caller's
// call must end at one of them.
const Divergence::Answer& Divergence::explained(Unit& unit, Question question) const {
  Answer& answer = unit.answers[question.index()];
  if (!answer.causes.empty() && answer.inputs_of_causes == answer.divergent_inputs) return answer;
  const Dependences& graph = *unit.graph;
  std::vector<FactId> queue;
  const Dependents dependents(graph, links_through_calls(unit, question, queue), question);
  answer.causes.assign(graph.facts.size(), {});
  answer.inputs_of_causes = answer.divergent_inputs;
  const auto spread = [&] {
    for (const FactId source : queue) answer.causes[source] = {{}, source};
    for (size_t i = 0; i < queue.size(); ++i) {
      const FactId cause = queue[i];
      const FactId shown = graph.facts[cause].kind == FactKind::Junction ? answer.causes[cause].previous : cause;
      dependents.each(cause, [&](FactId effect) {
        if (!answer.causes[effect].origin)
          answer.causes[queue.emplace_back(effect)] = {shown, answer.causes[cause].origin};
      });
    }
    queue.clear();
  };
  spread();
  for (const PortFact& input : graph.inputs)
    if (answer.divergent_inputs[input.port]) queue.push_back(input.fact);
  spread();
  return answer;
}

std::vector<const Fact*> Divergence::chain(Subject subject, Question question) {
  // Limits, so that each finding is cheap however long its chain is.
  constexpr size_t most_steps_in_a_function = 24;
  constexpr size_t most_functions = 64;
  solve(question);
  std::vector<const Fact*> chain;
  Unit* unit = unit_of(*subject.section);
  FactId at = subject.fact;
  for (size_t functions = 0; functions < most_functions; ++functions) {
    const Answer& answer = explained(*unit, question);
    const auto& facts = unit->graph->facts;
    const FactId origin = answer.causes[at].origin;
    for (size_t steps = 0; at != origin && steps < most_steps_in_a_function; at = answer.causes[at].previous, ++steps)
      if (facts[at].kind != FactKind::Junction) chain.push_back(&facts[at]);
    if (at != origin) chain.push_back(nullptr);
    const Fact& source = facts[origin];
    const auto input = std::ranges::find(answer.caller_inputs, source.port, &Answer::CallerInput::port);
    chain.push_back(&source);
    if (source.kind == FactKind::Parameter && input != answer.caller_inputs.end()) {
      unit = input->caller;
      at = input->fact;
    } else if (source.kind == FactKind::CallOutput) {
      unit = unit->callee(source.subject);
      at = fact_at(unit->graph->outputs, source.port);
    } else {
      break;
    }
  }
  return chain;
}

}  // namespace spvflow::divergence
