#include "analysis/flow/unset_reads.h"

#include <set>

#include "analysis/flow/divergence/storage.h"

namespace spvflow {
namespace {

// Compilers write part of a vector by loading it, changing that part, and storing all of it.
bool starts_partial_write(Inst load) {
  constexpr int farthest = 8;
  Inst user = load.next();
  for (int step = 0; user && step < farthest; ++step, ++user)
    if (const auto uses = std::ranges::count(user.used_ids(), load.result()); uses > 0)
      return uses == 1 &&
             (user.op() == Op::VectorShuffle || (user.op() == Op::CompositeInsert && user.id(2) == load.result()));
  return false;
}

// Whether the instruction only writes the place that this operand stands for. Compilers pass such an argument as they
// would one that is also read, and so load it first.
bool is_only_written(const Model& model, Operand use) {
  using enum spv::StorageClass;
  const Inst user = use.inst;
  // The object gives the elements that lie outside the tensor, if any do.
  if (user.op() == Op::CooperativeMatrixLoadTensorNV) return use.position == 2;
  const Type target = user.op() == Op::Store && use.position == 1 ? model.type_of(user.id(0)) : Type();
  return target.is_pointer() &&
         is_one_of(target.storage_class(), RayPayloadKHR, CallableDataKHR, HitObjectAttributeNV, HitObjectAttributeEXT);
}

// The ids whose values some instruction of the function reads.
IdMap<bool> values_read_in(const Function& function) {
  const Model& model = function.model();
  // An argument that a call writes is copied to a variable of its own, and back.
  std::set<std::pair<Id, Id>> copies;  // from one pointer to another
  IdMap<bool> passed;
  const auto source_of = [&](Id value) {
    const Inst load = model.definition(value).inst();
    return load && load.op() == Op::Load ? Load{load}.pointer().id() : Id();
  };
  for (const Inst inst : function.section().code) {
    if (inst.op() == Op::Store && source_of(inst.id(1))) copies.emplace(source_of(inst.id(1)), inst.id(0));
    if (inst.op() == Op::FunctionCall)
      for (const Id id : inst.operand_ids()) passed.set(id, true);
  }
  IdMap<bool> read;
  for (const Inst inst : function.section().code) {
    if (divergence::is_non_semantic(model, inst)) continue;
    if (inst.op() == Op::Store && inst.id(0) && passed.find(inst.id(0)) &&
        copies.contains({inst.id(0), source_of(inst.id(1))}))
      continue;
    for (const Operand use : operands_of(inst))
      if (use.id() && !is_only_written(model, use)) read.set(use.id(), true);
  }
  return read;
}

// One pass that settles nearly every load, because a store dominates it.
struct Accesses {
  struct Local {
    Inst variable;
    BlockId stored_in;  // the store that is likeliest to dominate what follows
  };
  struct Access {
    uint32_t local;
    BlockId block;
    Inst load;  // none for a store
  };

  explicit Accesses(const Function& scanned) : function(scanned) {
    for (const BlockId block : function.flow().order()) {
      if (!function.flow().reachable(block)) continue;
      for (const Inst inst : function.block(block).after_label())
        if (!inst.is(trait::computes | trait::merge | trait::line)) note(inst, block);
      if (unsettled == 0) break;
    }
  }

  void note(Inst inst, BlockId block) {
    const Op op = inst.sound() ? inst.op() : Op::Unrecognized;
    if (!inst.known()) {
      is_in_doubt = true;
    } else if (op == Op::Variable) {
      if (const Variable variable{inst}; variable.initializer()) return store(variable.initializer().id(), block);
      pointers.set(inst.result(), static_cast<uint32_t>(locals.size()));
      locals.push_back({inst});
      ++unsettled;
    } else if (op == Op::Load) {
      if (const uint32_t* local = pointers.find(Load{inst}.pointer().id());
          local && !is_stored(*local, block) && !starts_partial_write(inst)) {
        accesses.push_back({*local, block, inst});
        has_suspects = true;
      }
    } else if (divergence::is_access_chain(op) || op == Op::CopyObject) {
      if (const uint32_t* local = pointers.find(inst.id(1)); local && !is_stored(*local, block))
        pointers.set(inst.result(), *local);
    } else if (op != Op::Branch && op != Op::BranchConditional) {
      for (const Id id : inst.operand_ids())
        if (pointers.find(id) && !divergence::is_non_semantic(function.model(), inst)) store(id, block);
    }
  }

  bool is_stored(uint32_t local, BlockId block) const {
    return locals[local].stored_in && function.flow().dominators().dominates(locals[local].stored_in, block);
  }

  // A store that another dominates changes no answer, so it is left out.
  void store(Id pointer, BlockId block) {
    const uint32_t* local = pointers.find(pointer);
    if (!local || is_stored(*local, block)) return;
    locals[*local].stored_in = block;
    accesses.push_back({*local, block, {}});
    if (block == Graph::entry) --unsettled;
  }

  const Function& function;
  std::vector<Local> locals;
  IdMap<uint32_t> pointers;
  std::vector<Access> accesses;
  size_t unsettled = 0;
  bool has_suspects = false;
  bool is_in_doubt = false;  // a hole or an unreadable line may be a store
};

// Walks back from loads, as far as the nearest stores.
class UnsetSearch {
 public:
  explicit UnsetSearch(const Function& function)
      : function_(function), flow_(function.flow()), marks_(function.size()), budget_(32 * function.size() + 100'000) {
    for (uint32_t position = 0; const BlockId block : flow_.order()) marks_[block].position = position++;
  }

  // The accesses are those of one variable, in the order of the flow.
  std::optional<UnsetRead> judge(Inst variable, std::span<const Accesses::Access> accesses) {
    ++variable_;
    first_store_ = UINT32_MAX;
    for (const Accesses::Access& access : accesses)
      if (!access.load) {
        marks_[access.block].set_for = variable_;
        first_store_ = std::min(first_store_, marks_[access.block].position);
      }
    std::optional<UnsetRead> best;
    BlockId last;
    for (const Accesses::Access& access : accesses) {
      if (!access.load || std::exchange(last, access.block) == access.block) continue;
      std::optional<UnsetRead> found = search({access.load, variable, true, {}}, access.block);
      if (found && found->is_certain) return found;
      if (!best) best = std::move(found);
    }
    return best;
  }

  bool is_spent() const { return budget_ == 0; }

 private:
  struct Mark {
    uint32_t position = 0;
    uint32_t set_for = 0;  // the variable that is surely set at the block's end
    uint32_t seen_in = 0;
    BlockId leads_to;
  };

  std::optional<UnsetRead> search(UnsetRead read, BlockId from) {
    marks_[from].seen_in = ++search_;
    marks_[from].leads_to = {};
    BlockId start;
    std::vector<BlockId> queue{from};
    for (size_t i = 0; i < queue.size() && (!start || read.is_certain); ++i) {
      const BlockId block = queue[i];
      if (comes_before_every_store(block)) {
        start = start ? start : block;
        continue;
      }
      for (const BlockId before : flow_.predecessors(block)) {
        if (budget_ == 0) return std::nullopt;
        --budget_;
        Mark& mark = marks_[before];
        if (!can_take({before, block}) || std::exchange(mark.seen_in, search_) == search_) continue;
        mark.leads_to = block;
        read.is_certain = read.is_certain && mark.set_for != variable_;
        if (mark.set_for != variable_) queue.push_back(before);
      }
    }
    if (!start) {
      for (const BlockId block : queue) marks_[block].set_for = variable_;
      return std::nullopt;
    }
    for (BlockId block = start; block; block = marks_[block].leads_to) read.path.push_back(block);
    return read;
  }

  bool comes_before_every_store(BlockId block) const {
    if (block == Graph::entry || first_store_ == UINT32_MAX) return true;
    const ConstructId inside = flow_.innermost(block);
    return marks_[block].position < first_store_ && function_.model().facts().shader &&
           (!inside || !flow_.construct(inside).loop);
  }

  // Compilers write `while (true)` as a branch on a constant.
  bool can_take(Edge edge) const {
    if (!flow_.reachable(edge.from)) return false;
    if (flow_.node(edge.from).exit != Exit::Conditional) return true;
    const std::optional<uint64_t> known =
        function_.model().constant(function_.terminator(edge.from).subject().id()).bits();
    return !known || flow_.targets(edge.from)[*known != 0 ? 0 : 1] == edge.to;
  }

  const Function& function_;
  const Flow& flow_;
  BlockTable<Mark> marks_;
  size_t budget_;  // of edges: many variables that each need a long search would make the cost quadratic
  uint32_t variable_ = 0;
  uint32_t search_ = 0;
  uint32_t first_store_ = 0;
};

UnsetReads search_each(const Accesses& scan) {
  UnsetSearch search(scan.function);
  UnsetReads found;
  for (auto first = scan.accesses.begin(); first != scan.accesses.end();) {
    const uint32_t local = first->local;
    const auto last = std::ranges::upper_bound(first, scan.accesses.end(), local, {}, &Accesses::Access::local);
    if (std::optional<UnsetRead> read = search.judge(scan.locals[local].variable, {first, last}))
      found.reads.push_back(std::move(*read));
    if (search.is_spent() && !found.first_unchecked) found.first_unchecked = scan.locals[local].variable;
    first = last;
  }
  return found;
}

}  // namespace

UnsetReads find_unset_reads(const Function& function) {
  if (!(function.section().traits & trait::variable) || !function.is_readable()) return {};
  Accesses scan(function);
  if (!scan.has_suspects || scan.is_in_doubt) return {};
  std::ranges::stable_sort(scan.accesses, {}, &Accesses::Access::local);
  UnsetReads found = search_each(scan);
  if (found.reads.empty()) return found;
  // Few functions come this far, so only these pay for a look at every use.
  const IdMap<bool> read = values_read_in(function);
  const auto is_no_read = [&](const Accesses::Access& access) {
    return access.load && !(access.load.result() && read.find(access.load.result()));
  };
  return std::erase_if(scan.accesses, is_no_read) == 0 ? found : search_each(scan);
}

ValueUse use_of_loaded_value(const Model& model, Inst load) {
  constexpr size_t most_followed = 64;
  std::vector<Id> computed{load.result()};
  bool is_used = false;
  bool is_in_block = true;
  for (Inst inst = load.next(); inst && (is_in_block || !is_used); ++inst) {
    is_in_block = is_in_block && !inst.is(trait::terminator) && computed.size() < most_followed;
    const IdRange used = inst.operand_ids();
    if (std::ranges::find_first_of(used, computed) == used.end() || divergence::is_non_semantic(model, inst)) continue;
    is_used = true;
    if (!is_in_block) break;
    if (inst.op() == Op::Store && model.type_of(inst.id(0)).storage_class() != spv::StorageClass::Function)
      return ValueUse::Stored;
    if (inst.result() && inst.op() != Op::Select) computed.push_back(inst.result());
  }
  return is_used ? ValueUse::Some : ValueUse::None;
}

}  // namespace spvflow
