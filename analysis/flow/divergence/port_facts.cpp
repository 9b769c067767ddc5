#include "analysis/flow/divergence/port_facts.h"

namespace spvflow::divergence {

Type PortFacts::result_type() const {
  return function_.declaration() ? function_.model().type(function_.declaration().type()) : Type();
}

FactId PortFacts::input(Port port, Id subject) {
  const FactId fact = graph_.facts.add({.kind = FactKind::Parameter, .subject = subject, .port = port});
  graph_.inputs.push_back({port, fact});
  return fact;
}

void PortFacts::add_inputs() {
  memory_.set(Storage::active_set, input(port::active_set, function_.section().function_id()));
  graph_.outputs.push_back({port::own});
  if (const uint32_t members = tracked_members(result_type()); members > 1)
    graph_.effects.result = {port::first_of_result, static_cast<uint8_t>(members)};
  for (size_t i = 0; i < graph_.effects.result.count; ++i) graph_.outputs.push_back({graph_.effects.result[i]});
  for (const TrackedVariable& variable : storage_.variables())
    if (variable.ports.count > 0) add_variable_ports(variable);
  if (storage_.calls_may_kill()) output_cells_.push_back(Storage::active_set);
  for (const auto& [inst, ports] : storage_.parameters()) {
    graph_.effects.parameters.push_back(ports);
    // A pointer to a tracked variable has its ports already, for what it points to.
    FactList members;
    for (size_t i = 0; i < ports.count && !graph_.effects.used[ports.first]; ++i)
      members.push_back(input(ports[i], inst.result()));
    values_.define(inst, ports.count == 0 ? Value{values_.unknown(inst)} : values_.joined(std::move(members)));
  }
}

void PortFacts::add_variable_ports(const TrackedVariable& variable) {
  const bool is_written = variable.is_written && !variable.escapes;
  graph_.effects.used.set(variable.ports.first);
  graph_.effects.escaped.set(variable.ports.first, variable.escapes);
  graph_.effects.written.set(variable.ports.first, is_written);
  for (uint32_t i = 0; i < variable.cells; ++i) {
    memory_.set(variable.cell(i), input(variable.ports[i], variable.id));
    if (!is_written) continue;
    graph_.outputs.push_back({variable.ports[i]});
    output_cells_.push_back(variable.cell(i));
  }
}

void PortFacts::add_call(Call call, const Effects& effects, const Globals& globals) {
  const Inst inst = call.inst;
  const Id callee = call.callee().id();
  Dependences::Call made{callee};
  std::vector<std::pair<PortRange, Id>> written;
  const auto pass = [&](PortRange ports, Id argument) {
    const bool is_variable = effects.used[ports.first];
    const Type type = values_.type_of(argument);
    const Value passed = is_variable ? memory_.read(inst, argument) : values_.value_of(argument);
    for (size_t i = 0; const FactId member : values_.spread(passed, ports.count, is_variable ? type.inner() : type))
      made.inputs.push_back({ports[i++], values_.add({FactKind::Argument, inst, argument}, {member})});
    if (effects.written[ports.first]) written.emplace_back(ports, argument);
  };
  const auto output = [&](Port port) {
    const FactId fact = graph_.facts.add(
        {.kind = FactKind::CallOutput, .inst = inst, .subject = callee, .loop = values_.loop(), .port = port});
    made.outputs.push_back({port, fact});
    return fact;
  };
  made.inputs.push_back({port::active_set, values_.add({FactKind::Caller, inst, callee}, {active_set()})});
  size_t index = 0;
  for (const Operand argument : call.arguments())
    if (const PortRange ports = effects.parameter(index++); ports.count > 0) pass(ports, argument.id());
  for (Port port = port::first_global; (effects.used >> port).any(); ++port)
    if (effects.used[port]) pass({port, 1}, globals.variable_at(port));
  std::erase_if(made.inputs, [](const PortFact& input) { return !input.fact; });
  for (const auto& [ports, pointer] : written) {
    FactList members;
    for (size_t i = 0; i < ports.count; ++i) members.push_back(output(ports[i]));
    memory_.write(inst, pointer, values_.joined(std::move(members)));
  }
  if (effects.kills()) {
    const FactId some_call = values_.add({FactKind::Kill, inst, callee}, {values_.block_runs()});
    memory_.set(Storage::active_set,
                values_.add({}, {memory_.content(Storage::active_set), output(port::active_set), some_call}));
  }
  Value result{output(port::own)};
  for (size_t i = 0; i < effects.result.count; ++i) result.members.push_back(output(effects.result[i]));
  values_.define(inst, result);
  graph_.calls.push_back(std::move(made));
}

void PortFacts::add_return(Id value) {
  Return& made = returns_.emplace_back(Return{values_.block, {value ? values_.fact_of(value) : FactId()}});
  if (const size_t count = graph_.effects.result.count; count > 0)
    std::ranges::copy(values_.spread(value ? values_.value_of(value) : Value(), count, result_type()),
                      std::back_inserter(made.outputs));
  for (const CellId cell : output_cells_) made.outputs.push_back(memory_.content(cell));
}

// Each output is like a phi of the returns.
void PortFacts::add_outputs(std::span<const BlockId> exits) {
  FactId taken;
  if (returns_.size() > 1) {
    taken = graph_.facts.add({FactKind::ReturnTaken, function_.declaration()});
    for (const Return& some : returns_) graph_.link(control_.runs(some.block), taken);
  }
  for (size_t i = 0; i < graph_.outputs.size(); ++i) {
    const FactId output = graph_.outputs[i].fact = graph_.facts.add({});
    for (const Return& some : returns_) graph_.link(some.outputs[i], output);
    // Two uniform values may still be unequal, so the return taken matters unless all give the same fact.
    const auto is_another = [&](const Return& some) {
      return !some.outputs[i] || some.outputs[i] != returns_[0].outputs[i];
    };
    if (std::ranges::any_of(returns_, is_another)) graph_.link(taken, output);
  }
  add_active_set_output(exits);
}

void PortFacts::add_active_set_output(std::span<const BlockId> exits) {
  const FactId survivors = graph_.facts.add({});
  bool kills = storage_.calls_may_kill();
  if (kills)
    for (const Return& some : returns_) graph_.link(some.outputs.back(), survivors);
  for (const BlockId block : exits)
    if (const Inst ending = function_.block(block).terminator; !Terminator{ending}.is_return()) {
      const bool is_kill = function_.flow().node(block).exit == Exit::Leave;
      graph_.link(values_.add({is_kill ? FactKind::Kill : FactKind::Junction, ending}, {control_.runs(block)}),
                  survivors);
      kills = true;
    }
  graph_.effects.written.set(port::active_set, kills);
  if (kills) graph_.outputs.push_back({port::active_set, survivors});
}

}  // namespace spvflow::divergence
