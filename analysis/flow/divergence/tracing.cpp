// Builds a function's dependences in one walk down its dominator tree, in the manner of SSA construction.

#include "analysis/flow/divergence/tracing.h"

#include "analysis/flow/divergence/descriptor_facts.h"
#include "analysis/flow/divergence/operation_facts.h"
#include "analysis/flow/divergence/port_facts.h"
#include "analysis/flow/holes.h"

namespace spvflow::divergence {
namespace {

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
      : function_(function),
        globals_(globals),
        effects_of_(effects_of),
        graph_(graph),
        budget_(budget),
        loops_(function.flow(), order),
        storage_(function, order, globals, effects_of, budget),
        exits_(exits_of(function.flow(), storage_)),
        control_(function, loops_, order, exits_, graph, budget),
        values_(module, function, globals, loops_, control_, graph),
        memory_(function.model(), globals, storage_, values_),
        operations_(function.model(), values_, memory_),
        ports_(function, storage_, control_, graph, values_, memory_),
        descriptors_(function.model(), globals, storage_, values_, graph),
        first_variable_phi_(function.size()),
        ends_after_barrier_(function.size()) {}

  void run(std::span<const BlockId> order) {
    graph_.blocks.resize(function_.size());
    ports_.add_inputs();
    for (const BlockId block : order) add_variable_phis(block);
    walk(order);
    if (budget_.is_spent()) return;
    for (const Function::PlacedPhi& placed : function_.phis()) link_phi(placed);
    ports_.add_outputs(exits_);
  }

 private:
  void add_variable_phis(BlockId block) {
    first_variable_phi_[block] = FactId(graph_.facts.size());
    for (const CellId cell : storage_.phi_cells_at(block)) {
      const FactId phi = graph_.facts.add({.loop = loops_.innermost(block)});
      // A kill already depends on the branches that lead to its call.
      if (cell == Storage::active_set) continue;
      graph_.facts[phi] = {FactKind::VariablePhi, function_.block(block).label, storage_.name_of(cell),
                           loops_.innermost(block)};
      graph_.link(control_.way_in(block), phi);
    }
  }

  void follow_barriers(Inst inst) {
    if (inst.op() == Op::ControlBarrier || inst.op() == Op::ControlBarrierWaitEXT) {
      if (beyond_scope(function_.model(), inst.id(0)) == differs::never) memory_.is_after_barrier = true;
    } else if (memory_.is_after_barrier && !inst.is(trait::computes)) {
      const Operand written =
          inst.op() == Op::Store || inst.op() == Op::CopyMemory ? Operand{inst, 0} : atomic_pointer_of(inst);
      if (written && points_into_workgroup(values_.type_of(written.id()))) memory_.is_after_barrier = false;
    }
  }

  void visit(Inst inst) {
    if (inst.is(trait::convergent) && inst.sound()) graph_.convergent_ops.push_back({inst, ports_.active_set()});
    if (!inst.known() || !inst.sound()) return values_.define(inst, {values_.unknown(inst)});
    follow_barriers(inst);
    if (globals_.has_descriptor_arrays()) descriptors_.visit(inst);
    switch (inst.op()) {
      case Op::Phi:
        phis_.set(inst.result(), graph_.facts.add({FactKind::Value, inst, {}, values_.loop()}));
        return values_.define(inst, {inst.result() ? *phis_.find(inst.result()) : FactId()});
      case Op::Variable:
        values_.define(inst, {});
        if (const Operand initializer = Variable{inst}.initializer())
          memory_.write(inst, inst.result(), values_.value_of(initializer.id()));
        return;
      case Op::Load: return values_.define(inst, memory_.read(inst, Load{inst}.pointer().id()));
      case Op::Store: return memory_.write(inst, inst.id(0), values_.value_of(inst.id(1)));
      case Op::CopyMemory: return memory_.write(inst, inst.id(0), memory_.read(inst, inst.id(1)));
      case Op::CopyLogical:
      case Op::CopyObject: return values_.define_as(inst, values_.value_of(inst.id(1)));
      case Op::CompositeConstruct: return operations_.construct(inst);
      case Op::CompositeExtract: return operations_.extract(inst);
      case Op::CompositeInsert: return operations_.insert(inst);
      case Op::VectorShuffle: return operations_.shuffle(inst);
      case Op::FunctionCall:
        if (const Effects* effects = effects_of_(Call{inst}.callee().id()))
          return ports_.add_call({inst}, *effects, globals_);
        return values_.define(inst, {values_.unknown(inst)});
      default:
        if (inst.result() && !is_non_semantic(function_.model(), inst)) operations_.compute(inst);
    }
  }

  void visit(BlockId block) {
    values_.block = block;
    for (FactId fact = first_variable_phi_[block]; const CellId cell : storage_.phi_cells_at(block))
      memory_.set(cell, FactId(fact.value++));
    graph_.blocks[block] = ports_.active_set();
    const Inst terminator = function_.block(block).terminator;
    memory_.is_after_barrier =
        block != Graph::entry && ends_after_barrier_[function_.flow().dominators().parent(block)];
    for (const Inst inst : InstRange{function_.block(block).label.next(), terminator}) visit(inst);
    ends_after_barrier_[block] = memory_.is_after_barrier;
    const Id subject = Terminator{terminator}.subject().id();
    if (graph_.branches[block]) graph_.link(values_.fact_of(subject), graph_.branches[block]);
    if (Terminator{terminator}.is_return()) ports_.add_return(subject);
    for (const BlockId target : function_.flow().distinct_targets(block))
      for (FactId fact = first_variable_phi_[target]; const CellId cell : storage_.phi_cells_at(target))
        graph_.link(control_.seen_from(target, memory_.stored(cell)), FactId(fact.value++));
  }

  void walk(std::span<const BlockId> order) {
    BlockTable<BlockId> first_child(function_.size());
    BlockTable<BlockId> sibling(function_.size());
    for (const BlockId block : order.subspan(1) | std::views::reverse)
      sibling[block] = std::exchange(first_child[function_.flow().dominators().parent(block)], block);
    // Each block to visit, with the state of memory at the end of its immediate dominator.
    for (std::vector<std::pair<BlockId, size_t>> pending{{Graph::entry, memory_.checkpoint()}};
         !pending.empty() && !budget_.is_spent();) {
      const auto [block, checkpoint] = pending.back();
      pending.pop_back();
      memory_.roll_back(checkpoint);
      const size_t facts_before = graph_.facts.size();
      visit(block);
      budget_.spend(graph_.facts.size() - facts_before);
      if (sibling[block]) pending.emplace_back(sibling[block], checkpoint);
      if (first_child[block]) pending.emplace_back(first_child[block], memory_.checkpoint());
    }
  }

  void link_phi(const Function::PlacedPhi& placed) {
    const FactId* fact = phis_.find(placed.phi.inst.result());
    if (!fact) return;
    values_.block = placed.block;
    Id first;
    bool is_a_choice = false;
    for (const Phi::Incoming pair : placed.phi.incoming()) {
      const BlockId parent = function_.labelled(pair.parent.id());
      if (parent && !function_.flow().reachable(parent)) continue;
      graph_.link(values_.fact_of(pair.value.id()), *fact);
      is_a_choice = is_a_choice || (first && first != pair.value.id());
      first = pair.value.id();
    }
    if (is_a_choice) graph_.link(control_.way_in(values_.block), *fact);
  }

  const Function& function_;
  const Globals& globals_;
  const EffectsOf& effects_of_;
  Dependences& graph_;
  WorkBudget& budget_;
  const NaturalLoops loops_;
  const Storage storage_;
  const std::vector<BlockId> exits_;
  Control control_;
  ValueFacts values_;
  MemoryFacts memory_;
  OperationFacts operations_;
  PortFacts ports_;
  DescriptorFacts descriptors_;
  BlockTable<FactId> first_variable_phi_;  // a block's are numbered in a row
  BlockTable<bool> ends_after_barrier_;
  IdMap<FactId> phis_;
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
size_t steps_allowed(size_t instructions) { return 64 * instructions + 100'000; }

// An empty graph in the memory of the two large tables of an old one.
Dependences emptied(Dependences old) {
  Dependences graph{std::move(old.facts), std::move(old.links)};
  graph.facts.clear();
  graph.links.clear();
  return graph;
}

}  // namespace

Dependences trace(const Module& module, const Function& function, const Globals& globals, const EffectsOf& effects_of,
                  Dependences outdated) {
  const Flow& flow = function.flow();
  const auto is_unread = [](const Node& node) { return node.exit == Exit::Unknown; };
  bool is_past_bound = false;
  if (function.is_readable() && !Holes(function).any() && flow.predecessors(Graph::entry).empty() &&
      std::ranges::none_of(flow.graph().nodes, is_unread) && NaturalLoops::suffice_for(flow)) {
    const std::vector<BlockId> order = flow.reverse_postorder();
    Dependences graph = emptied(std::move(outdated));
    const size_t instructions = function.section().instruction_count();
    graph.facts.reserve(instructions);
    graph.links.reserve(2 * instructions);
    graph.values.reserve(instructions / 2);
    WorkBudget budget(steps_allowed(instructions));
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
