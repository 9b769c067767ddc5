// One walk down the dominator tree, which keeps the contents of each variable as a fact, as SSA construction would.

#include "analysis/flow/divergence/tracing.h"

#include "analysis/flow/divergence/control.h"
#include "analysis/flow/divergence/coordinates.h"
#include "analysis/flow/divergence/transfer_functions.h"
#include "analysis/flow/holes.h"

namespace spvflow::divergence {
namespace {

// Unlike a vector's components, its parts often have nothing to do with each other.
bool is_mixed(Type type) { return type.op() == Op::TypeStruct || type.is_array(); }

// OpUnreachable is never run, unless the call before it kills. A loop that never ends counts as an exit.
std::vector<BlockId> exits_of(const Flow& flow, const Storage& storage) {
  std::vector<BlockId> exits(flow.infinite_loops().begin(), flow.infinite_loops().end());
  for (const BlockId block : flow.blocks())
    if (const Exit exit = flow.node(block).exit;
        flow.reachable(block) && (exit == Exit::Leave || (exit == Exit::Unreachable && storage.calls_may_kill())))
      exits.push_back(block);
  return exits;
}

class Tracer {
 public:
  Tracer(const Module& module, const Function& function, std::span<const BlockId> order, const Globals& globals,
         const EffectsOf& effects_of, Dependences& graph, WorkBudget& budget)
      : module_(module),
        function_(function),
        model_(function.model()),
        globals_(globals),
        effects_of_(effects_of),
        graph_(graph),
        budget_(budget),
        loops_(function.flow(), order),
        storage_(function, order, globals, effects_of, budget),
        exits_(exits_of(function.flow(), storage_)),
        control_(function, loops_, order, exits_, graph, budget),
        contents_(storage_.cell_count()),
        first_meeting_(function.size()) {}

  void run(std::span<const BlockId> order) {
    graph_.blocks.resize(function_.size());
    open_ports();
    for (const BlockId block : order) open_meetings(block);
    walk(order);
    if (budget_.is_spent()) return;
    for (const Function::PlacedPhi& placed : function_.phis()) link_phi(placed);
    close_ports();
  }

 private:
  // A fact for the whole, and one for each member where they are known apart.
  struct Value {
    FactId whole;
    std::vector<FactId> members;
  };
  struct Return {
    BlockId block;
    std::vector<FactId> outputs;  // as in the graph
  };

  // Facts

  FactId add(Fact fact, std::span<const FactId> causes) {
    if (fact.source.differs == differs::never && std::ranges::none_of(causes, &FactId::operator bool)) return {};
    const FactId added = graph_.facts.add(fact);
    for (const FactId cause : causes) {
      if (!cause) continue;
      graph_.link(cause, added);
      // An inner loop has the lower number, and none the highest.
      graph_.facts[added].loop = std::min(graph_.facts[added].loop, graph_.facts[cause].loop);
    }
    return added;
  }
  FactId add(Fact fact, std::initializer_list<FactId> causes = {}) { return add(fact, std::span(causes)); }
  FactId weakened(FactId fact) { return add({.passes = differs::possibly}, {fact}); }
  FactId unknown(Inst inst) { return add({FactKind::Value, inst, {}, here(), {differs::for_all_we_know}}); }
  LoopId here() const { return loops_.innermost(block_); }

  // Values

  FactId fact_of(Id id) {
    if (const FactId* local = graph_.values.find(id)) return control_.seen_from(block_, *local);
    if (const Definition& found = module_.definition(id); found.reliable() && !found.section().is_function()) return {};
    return add({.kind = FactKind::Value, .subject = id, .source = {differs::for_all_we_know}});
  }

  Value value_of(Id id) {
    Value value{fact_of(id)};
    if (const std::vector<FactId>* members = members_.find(id))
      for (const FactId member : *members) value.members.push_back(control_.seen_from(block_, member));
    return value;
  }

  Value joined(std::vector<FactId> members) {
    if (members.size() == 1) return {members[0]};
    const FactId whole = add({}, members);
    return {whole, std::move(members)};
  }

  // A fact for each of so many members.
  std::vector<FactId> spread(const Value& value, size_t count, Type type) {
    if (count > 1 && value.members.size() == count) return value.members;
    std::vector<FactId> members(count, count > 1 && is_mixed(type) ? weakened(value.whole) : value.whole);
    return members;
  }

  // Another function's id has no type here, or the dependences would rest on that function's text.
  Type type_of(Id id) const {
    const Definition& found = module_.definition(id);
    return found && (&found.section() == &function_.section() || !found.section().is_function()) ? model_.type_of(id)
                                                                                                 : Type();
  }

  void define(Inst inst, Value value) {
    const Id id = inst.result();
    if (const Questions passes = globals_.decorated_limit(id); passes != differs::certainly) {
      value = {add({.passes = passes}, {value.whole})};
    } else if (model_.has_decoration(id, spv::Decoration::NonUniform)) {
      value = {
          add({}, {value.whole, add({FactKind::Value, inst, {}, here(), {differs::possibly, Reason::Decorated}})})};
    }
    graph_.values.set(id, value.whole);
    if (!value.members.empty()) members_.set(id, std::move(value.members));
  }

  // Gives each of a value's facts the instruction's name.
  void define_as(Inst inst, Value value) {
    const auto named = [&](FactId fact) { return coordinates_.copied(fact, add({FactKind::Value, inst}, {fact})); };
    value.whole = named(value.whole);
    for (FactId& member : value.members) member = named(member);
    define(inst, std::move(value));
  }

  // Memory

  FactId content(CellId cell) { return control_.seen_from(block_, contents_[cell]); }
  void set(CellId cell, FactId fact) { undo_.emplace_back(cell, std::exchange(contents_[cell], fact)); }

  const TrackedVariable* followed(const Address* address) const {
    const TrackedVariable* variable = address && address->variable ? &storage_.variables()[address->variable] : nullptr;
    return variable && !variable->escapes ? variable : nullptr;
  }

  Type member_type(Type composite, uint32_t index) const {
    return composite.op() == Op::TypeStruct ? model_.type(composite.member_id(index)) : composite.inner();
  }

  Value read(Inst inst, Id pointer) {
    const Address* address = storage_.address(pointer);
    const FactId where = fact_of(pointer);
    const TrackedVariable* variable = followed(address);
    if (!variable) return read_shared(inst, pointer, where);
    const CellRange cells_at = storage_.cells_at(*address);
    const bool is_one_of_many =
        !cells_at.is_exact && is_mixed(variable->held) &&
        (!variable->is_split() || cells_at.cells > 1 || is_mixed(member_type(variable->held, *address->member)));
    std::vector<FactId> members;
    for (uint32_t i = 0; i < cells_at.cells; ++i) {
      const FactId held = content(cells_at.cell(i));
      members.push_back(add({FactKind::Read, inst, variable->id}, {is_one_of_many ? weakened(held) : held, where}));
      if (cells_at.is_exact) coordinates_.copied(held, members.back());
    }
    Value value = joined(std::move(members));
    if (!cells_at.is_exact) value.members.clear();
    return value;
  }

  Value read_shared(Inst inst, Id pointer, FactId where) {
    const Address* address = storage_.address(pointer);
    const auto from = [&](Source source) {
      const bool changes = source.reason == Reason::SharedMemory || source.reason == Reason::NotFollowed;
      const LoopId loop = changes && source.differs != differs::never ? here() : LoopId();
      return add({FactKind::Read, inst, address ? address->root : pointer, loop, source}, {where});
    };
    const Globals::Memory* memory = address ? globals_.find(address->root) : nullptr;
    if (!memory) {
      const Type type = type_of(pointer);
      return {from(type.is_pointer() ? globals_.any_in(type.storage_class()) : Source{differs::for_all_we_know})};
    }
    const auto from_member = [&](size_t member) {
      const FactId fact = from(memory->members[member]);
      if (member < memory->coordinates.size()) coordinates_.set(fact, memory->coordinates[member]);
      return fact;
    };
    if (address->member && *address->member < memory->members.size()) return {from_member(*address->member)};
    Value value{from(memory->whole)};
    if (memory->coordinates.size() == 1) coordinates_.set(value.whole, memory->coordinates[0]);
    if (address->depth == 0 && memory->members.size() <= most_tracked_members)
      for (size_t i = 0; i < memory->members.size(); ++i) value.members.push_back(from_member(i));
    return value;
  }

  void write(Inst inst, Id pointer, const Value& value) {
    const Address* address = storage_.address(pointer);
    const TrackedVariable* variable = followed(address);
    if (!variable) return;
    const CellRange cells_at = storage_.cells_at(*address);
    const FactId where = cells_at.is_exact ? FactId() : fact_of(pointer);
    const bool is_one_of_many = !cells_at.is_exact && cells_at.cells > 1 && variable->held.is_array();
    const std::vector<FactId> stored =
        cells_at.is_exact ? spread(value, cells_at.cells, variable->held)
                          : std::vector(cells_at.cells, is_one_of_many ? weakened(value.whole) : value.whole);
    for (uint32_t i = 0; i < cells_at.cells; ++i) {
      const FactId written = add({FactKind::Write, inst, variable->id}, {stored[i], where});
      set(cells_at.cell(i),
          cells_at.is_exact ? coordinates_.copied(stored[i], written) : add({}, {written, content(cells_at.cell(i))}));
    }
  }

  // Instructions

  // One fact for a scalar.
  std::vector<FactId> components_of(Id id) {
    const Type type = type_of(id);
    return spread(value_of(id), type.op() == Op::TypeVector ? tracked_members(type) : 1, type);
  }

  void shuffle(Inst inst) {
    std::vector<FactId> given = components_of(inst.id(1));
    std::ranges::copy(components_of(inst.id(2)), std::back_inserter(given));
    const auto count = [&](Id id) { return type_of(id).op() == Op::TypeVector ? type_of(id).count() : 0; };
    if (given.size() != count(inst.id(1)) + count(inst.id(2))) return compute(inst);
    std::vector<FactId> chosen;
    for (const Operand index : operands_from(inst, 3))
      chosen.push_back(index.number() < given.size() ? given[index.number().value_or(0)] : FactId());
    define_as(inst, joined(std::move(chosen)));
  }

  void insert(Inst inst) {
    const Type type = model_.type(inst.type());
    std::vector<FactId> members = spread(value_of(inst.id(2)), tracked_members(type), type);
    const uint32_t index = inst.number(3).value_or(UINT32_MAX);
    if (members.size() == 1 || index >= members.size()) return compute(inst);
    members[index] = inst.operand_count() == 4 ? fact_of(inst.id(1)) : add({}, {members[index], fact_of(inst.id(1))});
    define_as(inst, joined(std::move(members)));
  }

  // Of a scalar constant, or of one component of a vector.
  std::optional<uint64_t> number_in(Id id, size_t component) const {
    const Constant constant = model_.constant(id);
    if (constant.op() != Op::ConstantComposite) return constant.bits();
    return component < constant.member_count() ? model_.constant(constant.member_id(component)).bits() : std::nullopt;
  }

  // False, with nothing defined, unless every operand is a scalar or as long as the result.
  bool compute_components(Inst inst) {
    const Type type = model_.type(inst.type());
    const size_t count = type.op() == Op::TypeVector ? tracked_members(type) : 1;
    if (count == 1 && !type.is_integer()) return false;
    std::vector<std::vector<FactId>> operands;
    for (const Operand operand : operands_from(inst, inst.is(trait::extended) ? Extended::first_argument : 1)) {
      const size_t length = operands.emplace_back(components_of(operand.id())).size();
      if (length != 1 && length != count) return false;
    }
    std::vector<FactId> results;
    for (size_t i = 0; i < count; ++i) {
      std::vector<FactId> causes;
      for (const std::vector<FactId>& operand : operands) causes.push_back(operand[operand.size() == 1 ? 0 : i]);
      const bool cancels =
          causes.size() == 2 && coordinates_.cancels(inst.op(), causes[0], causes[1], number_in(inst.id(2), i));
      results.push_back(cancels ? FactId() : add({FactKind::Value, inst}, causes));
      if (inst.op() == Op::Bitcast && operands[0].size() == count) coordinates_.copied(causes[0], results.back());
    }
    Value value = joined(std::move(results));
    define(inst, std::move(value));
    return true;
  }

  void construct(Inst inst) {
    std::vector<FactId> parts;
    const Type type = model_.type(inst.type());
    for (const Operand part : operands_from(inst, 1))
      std::ranges::copy(type.op() == Op::TypeVector ? components_of(part.id()) : std::vector{fact_of(part.id())},
                        std::back_inserter(parts));
    Value value = joined(std::move(parts));
    if (value.members.size() > most_tracked_members ||
        (type.op() == Op::TypeVector && type.count() != value.members.size()))
      value.members.clear();
    define_as(inst, std::move(value));
  }

  void extract(Inst inst) {
    const Value from = value_of(inst.id(1));
    const uint32_t index = inst.number(2).value_or(UINT32_MAX);
    const bool is_apart = index < from.members.size();
    const FactId part = is_apart ? from.members[index] : from.whole;
    const bool is_one_of_many = is_mixed(type_of(inst.id(1))) && (!is_apart || inst.operand_count() > 3);
    define_as(inst, {is_one_of_many ? weakened(part) : part});
  }

  void compute(Inst inst) {
    if (is_componentwise(model_, inst) && compute_components(inst)) return;
    const TransferFunction transfer = transfer_function_of(model_, inst);
    if (transfer.moved && !fact_of(transfer.moved)) return define(inst, {});
    std::vector<FactId> operands;
    std::vector<Id> pointers;
    for (const Id id : inst.operand_ids()) {
      const bool is_accessed = inst.op() == Op::ExtInst && type_of(id).is_pointer();
      operands.push_back(is_accessed ? read(inst, id).whole : fact_of(id));
      if (is_accessed) pointers.push_back(id);
    }
    FactId result = add(
        {FactKind::Value, inst, {}, transfer.is_pure ? LoopId() : here(), transfer.source, transfer.passes}, operands);
    if (transfer.lane && result) result = add({}, {result, add({FactKind::Value, inst}, {fact_of(transfer.lane)})});
    for (const Id pointer : pointers) write(inst, pointer, {result});
    // The members of a sum with its carry, and the like, all rest on the operands.
    const Type type = model_.type(inst.type());
    const bool is_pair = type.op() == Op::TypeStruct && type.member_count() == 2 && inst.op() != Op::Select &&
                         inst.op() != Op::CopyLogical && inst.op() != Op::CompositeInsert;
    define(inst, {result, std::vector(is_pair ? 2 : 0, result)});
  }

  FactId active_set() { return graph_.either(control_.runs(block_), content(Storage::active_set)); }

  void call(Call call) {
    const Inst inst = call.inst;
    const Id callee = call.callee().id();
    const Effects* effects = effects_of_(callee);
    if (!effects) return define(inst, {unknown(inst)});
    Dependences::Call made{callee};
    std::vector<std::pair<PortRange, Id>> written;
    const auto pass = [&](PortRange ports, Id argument) {
      const bool is_variable = effects->used[ports.first];
      const Type type = type_of(argument);
      const Value passed = is_variable ? read(inst, argument) : value_of(argument);
      for (size_t i = 0; const FactId member : spread(passed, ports.count, is_variable ? type.inner() : type))
        made.inputs.push_back({ports[i++], add({FactKind::Argument, inst, argument}, {member})});
      if (effects->written[ports.first]) written.emplace_back(ports, argument);
    };
    const auto outcome = [&](Port port) {
      const FactId fact = graph_.facts.add(
          {.kind = FactKind::CallOutput, .inst = inst, .subject = callee, .loop = here(), .port = port});
      made.outputs.push_back({port, fact});
      return fact;
    };
    made.inputs.push_back({port::active_set, add({FactKind::Caller, inst, callee}, {active_set()})});
    size_t index = 0;
    for (const Operand argument : call.arguments())
      if (const PortRange ports = effects->parameter(index++); ports.count > 0) pass(ports, argument.id());
    for (Port port = port::first_global; (effects->used >> port).any(); ++port)
      if (effects->used[port]) pass({port, 1}, globals_.variable_at(port));
    std::erase_if(made.inputs, [](const PortFact& input) { return !input.fact; });
    for (const auto& [ports, pointer] : written) {
      std::vector<FactId> members;
      for (size_t i = 0; i < ports.count; ++i) members.push_back(outcome(ports[i]));
      write(inst, pointer, joined(std::move(members)));
    }
    if (effects->kills()) {
      const FactId some_call = add({FactKind::Kill, inst, callee}, {control_.runs(block_)});
      set(Storage::active_set, add({}, {content(Storage::active_set), outcome(port::active_set), some_call}));
    }
    Value result{outcome(port::own)};
    for (size_t i = 0; i < effects->result.count; ++i) result.members.push_back(outcome(effects->result[i]));
    define(inst, std::move(result));
    graph_.calls.push_back(std::move(made));
  }

  void visit(Inst inst) {
    if (inst.is(trait::convergent) && inst.sound()) graph_.convergent_ops.push_back({inst, active_set()});
    if (!inst.known() || !inst.sound()) return define(inst, {unknown(inst)});
    switch (inst.op()) {
      case Op::Phi:
        phis_.set(inst.result(), graph_.facts.add({FactKind::Value, inst, {}, here()}));
        return define(inst, {inst.result() ? *phis_.find(inst.result()) : FactId()});
      case Op::Variable:
        define(inst, {});
        if (const Operand initializer = Variable{inst}.initializer())
          write(inst, inst.result(), value_of(initializer.id()));
        return;
      case Op::Load: return define(inst, read(inst, Load{inst}.pointer().id()));
      case Op::Store: return write(inst, inst.id(0), value_of(inst.id(1)));
      case Op::CopyMemory: return write(inst, inst.id(0), read(inst, inst.id(1)));
      case Op::CopyObject: return define_as(inst, value_of(inst.id(1)));
      case Op::CompositeConstruct: return construct(inst);
      case Op::CompositeExtract: return extract(inst);
      case Op::CompositeInsert: return insert(inst);
      case Op::VectorShuffle: return shuffle(inst);
      case Op::FunctionCall: return call({inst});
      default:
        if (inst.result() && !is_non_semantic(model_, inst)) compute(inst);
    }
  }

  // Blocks

  void open_meetings(BlockId block) {
    first_meeting_[block] = FactId(graph_.facts.size());
    for (const CellId cell : storage_.phi_cells_at(block)) {
      const FactId meeting = graph_.facts.add({.loop = loops_.innermost(block)});
      // Who is killed already depends on who comes to the call.
      if (cell == Storage::active_set) continue;
      graph_.facts[meeting] = {FactKind::VariablePhi, function_.block(block).label, storage_.name_of(cell),
                               loops_.innermost(block)};
      graph_.link(control_.way_in(block), meeting);
    }
  }

  void visit(BlockId block) {
    block_ = block;
    for (FactId fact = first_meeting_[block]; const CellId cell : storage_.phi_cells_at(block))
      set(cell, FactId(fact.value++));
    graph_.blocks[block] = active_set();
    const Inst terminator = function_.block(block).terminator;
    for (const Inst inst : InstRange{function_.block(block).label.next(), terminator}) visit(inst);
    const Id subject = Terminator{terminator}.subject().id();
    if (graph_.branches[block]) graph_.link(fact_of(subject), graph_.branches[block]);
    if (Terminator{terminator}.is_return()) {
      Return& made = returns_.emplace_back(Return{block, {subject ? fact_of(subject) : FactId()}});
      if (const size_t count = graph_.effects.result.count; count > 0)
        std::ranges::copy(spread(subject ? value_of(subject) : Value(), count, result_type()),
                          std::back_inserter(made.outputs));
      for (const CellId cell : leaving_) made.outputs.push_back(content(cell));
    }
    for (const BlockId target : function_.flow().distinct_targets(block))
      for (FactId fact = first_meeting_[target]; const CellId cell : storage_.phi_cells_at(target))
        graph_.link(control_.seen_from(target, contents_[cell]), FactId(fact.value++));
  }

  void walk(std::span<const BlockId> order) {
    BlockTable<BlockId> first_child(function_.size());
    BlockTable<BlockId> sibling(function_.size());
    for (const BlockId block : order.subspan(1) | std::views::reverse)
      sibling[block] = std::exchange(first_child[function_.flow().dominators().parent(block)], block);
    // Each block to visit, with the number of changes that its dominators made.
    for (std::vector<std::pair<BlockId, size_t>> pending{{Graph::entry, undo_.size()}};
         !pending.empty() && !budget_.is_spent();) {
      const auto [block, kept] = pending.back();
      pending.pop_back();
      for (; undo_.size() > kept; undo_.pop_back()) contents_[undo_.back().first] = undo_.back().second;
      const size_t facts_before = graph_.facts.size();
      visit(block);
      budget_.spend(graph_.facts.size() - facts_before);
      if (sibling[block]) pending.emplace_back(sibling[block], kept);
      if (first_child[block]) pending.emplace_back(first_child[block], undo_.size());
    }
  }

  void link_phi(const Function::PlacedPhi& placed) {
    const FactId* fact = phis_.find(placed.phi.inst.result());
    if (!fact) return;
    block_ = placed.block;
    Id first;
    bool is_a_choice = false;
    for (const Phi::Incoming pair : placed.phi.incoming()) {
      const BlockId parent = function_.labelled(pair.parent.id());
      if (parent && !function_.flow().reachable(parent)) continue;
      graph_.link(fact_of(pair.value.id()), *fact);
      is_a_choice = is_a_choice || (first && first != pair.value.id());
      first = pair.value.id();
    }
    if (is_a_choice) graph_.link(control_.way_in(block_), *fact);
  }

  // Ports

  Type result_type() const { return function_.declaration() ? model_.type(function_.declaration().type()) : Type(); }

  FactId input(Port port, Id subject) {
    const FactId fact = graph_.facts.add({.kind = FactKind::Parameter, .subject = subject, .port = port});
    graph_.inputs.push_back({port, fact});
    return fact;
  }

  void open_ports() {
    block_ = Graph::entry;
    contents_[Storage::active_set] = input(port::active_set, function_.section().function_id());
    graph_.outputs.push_back({port::own});
    if (const uint32_t members = tracked_members(result_type()); members > 1)
      graph_.effects.result = {port::first_of_result, static_cast<uint8_t>(members)};
    for (size_t i = 0; i < graph_.effects.result.count; ++i) graph_.outputs.push_back({graph_.effects.result[i]});
    for (const TrackedVariable& variable : storage_.variables())
      if (variable.ports.count > 0) open_holder(variable);
    if (storage_.calls_may_kill()) leaving_.push_back(Storage::active_set);
    for (const auto& [inst, ports] : storage_.parameters()) {
      graph_.effects.parameters.push_back(ports);
      // Where a pointer to a variable points is the caller's affair.
      std::vector<FactId> members;
      for (size_t i = 0; i < ports.count && !graph_.effects.used[ports.first]; ++i)
        members.push_back(input(ports[i], inst.result()));
      define(inst, ports.count == 0 ? Value{unknown(inst)} : joined(std::move(members)));
    }
  }

  void open_holder(const TrackedVariable& variable) {
    const bool is_written = variable.is_written && !variable.escapes;
    graph_.effects.used.set(variable.ports.first);
    graph_.effects.escaped.set(variable.ports.first, variable.escapes);
    graph_.effects.written.set(variable.ports.first, is_written);
    for (uint32_t i = 0; i < variable.cells; ++i) {
      contents_[variable.cell(i)] = input(variable.ports[i], variable.id);
      if (!is_written) continue;
      graph_.outputs.push_back({variable.ports[i]});
      leaving_.push_back(variable.cell(i));
    }
  }

  // The returns meet as the edges of a phi do.
  void close_ports() {
    FactId taken;
    if (returns_.size() > 1) {
      taken = graph_.facts.add({FactKind::ReturnTaken, function_.declaration()});
      for (const Return& some : returns_) graph_.link(control_.runs(some.block), taken);
    }
    for (size_t i = 0; i < graph_.outputs.size(); ++i) {
      const FactId output = graph_.outputs[i].fact = graph_.facts.add({});
      for (const Return& some : returns_) graph_.link(some.outputs[i], output);
      // None is any of the values that all agree on, so only one fact at every return is surely one value.
      const auto is_another = [&](const Return& some) {
        return !some.outputs[i] || some.outputs[i] != returns_[0].outputs[i];
      };
      if (std::ranges::any_of(returns_, is_another)) graph_.link(taken, output);
    }
    close_company();
  }

  void close_company() {
    const FactId survivors = graph_.facts.add({});
    bool kills = storage_.calls_may_kill();
    if (kills)
      for (const Return& some : returns_) graph_.link(some.outputs.back(), survivors);
    for (const BlockId block : exits_)
      if (const Inst ending = function_.block(block).terminator; !Terminator{ending}.is_return()) {
        const bool is_kill = function_.flow().node(block).exit == Exit::Leave;
        graph_.link(add({is_kill ? FactKind::Kill : FactKind::Junction, ending}, {control_.runs(block)}), survivors);
        kills = true;
      }
    graph_.effects.written.set(port::active_set, kills);
    if (kills) graph_.outputs.push_back({port::active_set, survivors});
  }

  const Module& module_;
  const Function& function_;
  const Model& model_;
  const Globals& globals_;
  const EffectsOf& effects_of_;
  Dependences& graph_;
  WorkBudget& budget_;
  const NaturalLoops loops_;
  const Storage storage_;
  const std::vector<BlockId> exits_;
  Control control_;

  BlockId block_;
  Table<CellId, FactId> contents_;
  std::vector<std::pair<CellId, FactId>> undo_;
  BlockTable<FactId> first_meeting_;
  IdMap<std::vector<FactId>> members_;
  Coordinates coordinates_;
  IdMap<FactId> phis_;
  std::vector<CellId> leaving_;  // the cells that a return hands back
  std::vector<Return> returns_;
};

Dependences opaque_dependences(const Function& function, const Globals& globals, const EffectsOf& effects_of) {
  Dependences graph;
  graph.opaque = graph.facts.add({FactKind::Opaque, function.declaration(), {}, {}, {differs::for_all_we_know}});
  graph.inputs = {{port::active_set, graph.facts.add({.kind = FactKind::Parameter,
                                                      .subject = function.section().function_id(),
                                                      .port = port::active_set})}};
  graph.blocks = {graph.inputs[0].fact};
  graph.outputs = {{port::own, graph.opaque}, {port::active_set, graph.opaque}};
  graph.effects.used = graph.effects.escaped = globals.ports();
  for (const Inst inst : function.section().code) {
    const Effects* callee = inst.op() == Op::FunctionCall ? effects_of(Call{inst}.callee().id()) : nullptr;
    const bool is_kill = inst.is(trait::terminator) && !Terminator{inst}.is_return() && inst.op() != Op::Unreachable &&
                         Terminator{inst}.target_count() == 0;
    if (is_kill || (callee && callee->kills())) graph.effects.written.set(port::active_set);
  }
  return graph;
}

// Far more than compilers' output needs, which is about ten steps an instruction.
size_t steps_allowed(const Section& section) {
  size_t instructions = 0;
  for (const Chunk* chunk : section.chunks) instructions += chunk->size();
  return 64 * instructions + 100'000;
}

}  // namespace

Dependences trace(const Module& module, const Function& function, const Globals& globals, const EffectsOf& effects_of) {
  const Flow& flow = function.flow();
  const auto is_unread = [](const Node& node) { return node.exit == Exit::Unknown; };
  bool is_past_bound = false;
  if (function.is_readable() && !Holes(function).any() && flow.predecessors(Graph::entry).empty() &&
      std::ranges::none_of(flow.graph().nodes, is_unread) && NaturalLoops::suffice_for(flow)) {
    DepthFirst walk(flow.graph().targets);
    walk.walk_from(Graph::entry);
    const std::vector<BlockId> order(walk.postorder.rbegin(), walk.postorder.rend());
    Dependences graph;
    WorkBudget budget(steps_allowed(function.section()));
    Tracer(module, function, order, globals, effects_of, graph, budget).run(order);
    if (!budget.is_spent()) return graph;
    is_past_bound = true;
  }
  if (is_cancelled()) return {};
  Dependences opaque = opaque_dependences(function, globals, effects_of);
  opaque.is_past_bound = is_past_bound;
  return opaque;
}

}  // namespace spvflow::divergence
