#include "analysis/flow/lockstep/schedule.h"

#include "analysis/flow/divergence/storage.h"
#include "analysis/flow/natural_loops.h"

namespace spvflow::lockstep {
namespace {

class Scheduler {
 public:
  Scheduler(const Function& function, std::span<const BlockId> order, const Shapes& shapes)
      : function_(function),
        model_(function.model()),
        shapes_(shapes),
        loops_(function.flow(), order),
        positions_(function.size()) {
    schedule.slots.reserve(function.section().instruction_count() * 3 / 4);
    place(order);
    find_carried(order);
    add_parameters();
    for (const BlockId block : order) add_block(block);
    find_rejoins();
  }

  Schedule schedule;
  bool is_damaged = false;

 private:
  static std::optional<uint32_t> number_of(LoopId loop) { return loop ? std::optional(loop.value) : std::nullopt; }

  // In reverse postorder, with each loop in the place of its header.
  void place(std::span<const BlockId> order) {
    Table<LoopId, BlockList<BlockId>> bodies(loops_.size());
    BlockList<BlockId> outside;
    const auto is_header = [&](BlockId block) {
      return loops_.innermost(block) && loops_.header(loops_.innermost(block)) == block;
    };
    for (const BlockId block : order) {
      const LoopId around = is_header(block) ? loops_.parent(loops_.innermost(block)) : loops_.innermost(block);
      (around ? bodies[around] : outside).push_back(block);
    }
    schedule.loops.resize(loops_.size());
    schedule.stops.reserve(order.size() + loops_.size() + 1);
    const auto add_stop = [&](LoopId loop) {
      schedule.stops.push_back({.loop = number_of(loop)});
      return schedule.end();
    };
    for (std::vector<std::pair<LoopId, size_t>> open{{LoopId(), 0}}; !open.empty();) {
      const LoopId loop = open.back().first;
      const BlockList<BlockId>& body = loop ? bodies[loop] : outside;
      if (open.back().second == body.size()) {
        const Position end = add_stop(loop);
        if (loop)
          schedule.loops[loop.value] = {positions_[loops_.header(loop)], end, number_of(loops_.parent(loop)),
                                        static_cast<uint32_t>(open.size() - 1)};
        open.pop_back();
        continue;
      }
      const BlockId block = body[open.back().second++];
      positions_[block] = add_stop(loops_.innermost(block));
      if (is_header(block)) open.emplace_back(loops_.innermost(block), 0);
    }
  }

  void find_carried(std::span<const BlockId> order) {
    if (loops_.size() == 0) return;
    for (const BlockId block : order)
      for (const Inst inst : function_.block(block).after_label())
        for (const Operand use : operands_of(inst)) {
          const BlockId home = use.id() ? model_.definition(use.id()).block() : BlockId();
          if (!home || home.value >= function_.size() || !loops_.innermost(home)) continue;
          const BlockId needing = inst.op() == Op::Phi ? function_.block_needing(use) : block;
          if (needing && !loops_.contains(loops_.innermost(home), needing)) carried_.set(use.id(), true);
        }
  }

  Slot allocate(Id type, bool is_carried) {
    const Shape& shape = shapes_.of(type);
    uint32_t& count = is_carried ? schedule.cells : schedule.registers;
    return {&shape, std::exchange(count, count + shape.slots()), is_carried};
  }

  Slot define(Inst inst) {
    if (!inst.result()) return {};
    const Slot slot = allocate(inst.type(), inst.op() == Op::Phi || carried_.find(inst.result()));
    schedule.slots.set(inst.result(), slot);
    if (inst.op() == Op::Variable && slot.shape->element)
      schedule.variables.set(inst.result(), allocate(slot.shape->element->id, true).first);
    return slot;
  }

  void add_parameters() {
    schedule.returned = allocate(function_.declaration().type(), true);
    for (const Inst inst : InstRange{function_.declaration(), function_.block(Graph::entry).label}) {
      is_damaged = is_damaged || !inst.known() || !inst.sound();
      if (inst.op() == Op::FunctionParameter) schedule.parameters.push_back({inst, define(inst)});
    }
  }

  bool is_idle(Inst inst) const {
    if (inst.is(trait::computes)) return true;
    if (inst.is(trait::convergent | trait::calls)) return false;
    if (divergence::is_access_chain(inst.op())) {
      const Shape* part = shapes_.of(model_.definition(inst.id(1)).type_id()).element;
      for (const Operand index : operands_from(inst, 2)) {
        if (!part) break;
        const std::optional<uint64_t> number = model_.constant(index.id()).bits();
        if (!number && part->length) return false;
        const std::optional<Shape::Member> inner = part->part(number.value_or(0));
        part = inner ? inner->shape : nullptr;
      }
    }
    return std::ranges::none_of(inst.operand_ids(), [&](Id id) {
      return shapes_.of(model_.definition(id).type_id()).storage == spv::StorageClass::Workgroup;
    });
  }

  void add_block(BlockId id) {
    const Block& block = function_.block(id);
    Schedule::Stop& stop = schedule.stops[positions_[id]];
    stop.label = block.label;
    stop.merge = block.merge;
    stop.terminator = block.terminator;
    is_damaged = is_damaged || !block.terminator.sound();
    if (&block.label.code() == &block.terminator.code())
      stop.steps.reserve(block.terminator.index() - block.label.index() - 1);
    for (const Inst inst : InstRange{block.label.next(), block.terminator}) {
      is_damaged = is_damaged || !inst.known() || !inst.sound() || inst.pending();
      if (is_damaged) return;
      if (inst.is(trait::merge) || divergence::is_non_semantic(model_, inst)) continue;
      (inst.op() == Op::Phi ? stop.phis : stop.steps).push_back({inst, define(inst)});
      if (stop.loop && schedule.loops[*stop.loop].is_idle && !is_idle(inst))
        for (auto loop = stop.loop; loop && schedule.loops[*loop].is_idle; loop = schedule.loops[*loop].parent)
          schedule.loops[*loop].is_idle = false;
    }
    for (const BlockId target : function_.flow().targets(id)) {
      const bool goes_back = positions_[target] <= positions_[id];
      stop.targets.push_back(
          {goes_back ? schedule.loops[loops_.innermost(target).value].end : positions_[target], positions_[target]});
    }
  }

  // Immediate post-dominators, where the end of a loop leads to all its exits. A stop that only leads to OpUnreachable
  // has none.
  void find_rejoins() {
    std::vector<SmallVector<Position, 2>> next(schedule.stops.size());
    for (Position from = 0; from < schedule.end(); ++from) {
      const Schedule::Stop& stop = schedule.stops[from];
      if (stop.label && stop.targets.empty() && stop.terminator.op() != Op::Unreachable)
        next[from].push_back(schedule.end());
      for (const Schedule::Target& target : stop.targets) {
        next[from].push_back(target.position);
        for (auto loop = stop.loop; loop && schedule.loops[*loop].end < target.position;
             loop = schedule.loops[*loop].parent)
          next[schedule.loops[*loop].end].push_back(target.position);
      }
    }
    constexpr Position nowhere = 0;
    for (Position from = schedule.end(); from-- > 0;) {
      Position common = !schedule.stops[from].label && next[from].empty() ? schedule.end() : nowhere;
      for (Position other : next[from]) {
        if (other != schedule.end() && schedule.stops[other].rejoin == nowhere) continue;
        if (common == nowhere) common = other;
        while (common != other) {
          Position& earlier = common < other ? common : other;
          earlier = schedule.stops[earlier].rejoin;
        }
      }
      schedule.stops[from].rejoin = common;
    }
  }

  const Function& function_;
  const Model& model_;
  const Shapes& shapes_;
  const NaturalLoops loops_;
  BlockTable<Position> positions_;
  IdMap<bool> carried_;
};

}  // namespace

std::variant<Schedule, Obstacle> schedule_of(const Module& module, const Section& section, const Shapes& shapes) {
  const Function function(module, section);
  const Model::Untracked untracked(function.model());
  const Flow& flow = function.flow();
  if (!function.is_readable() || function.size() == 0 || !function.is_regular() || !flow.complete() ||
      !flow.predecessors(Graph::entry).empty())
    return Obstacle::Damage;
  if (!NaturalLoops::suffice_for(flow)) return Obstacle::Irreducible;
  const std::vector<BlockId> order = flow.reverse_postorder();
  Scheduler scheduler(function, order, shapes);
  if (scheduler.is_damaged) return Obstacle::Damage;
  return std::move(scheduler.schedule);
}

}  // namespace spvflow::lockstep
