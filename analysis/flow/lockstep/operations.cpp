#include "analysis/flow/lockstep/operations.h"

#include <spirv/unified1/OpenCL.std.h>

#include "analysis/flow/divergence/storage.h"
#include "analysis/flow/divergence/transfer_functions.h"

namespace spvflow::lockstep {
namespace {

// The integer functions of the extended sets that choose among their arguments.
struct Limiting {
  enum class Kind : uint8_t { Min, Max, Clamp };

  Kind kind;
  Op less;
};

std::optional<Limiting> limiting_of(Extended extended) {
  using enum Limiting::Kind;
  struct Row {
    uint32_t glsl;
    uint32_t opencl;
    Limiting limiting;
  };
  constexpr std::array<Row, 6> rows{{{GLSLstd450UMin, OpenCLLIB::UMin, {Min, Op::ULessThan}},
                                     {GLSLstd450SMin, OpenCLLIB::SMin, {Min, Op::SLessThan}},
                                     {GLSLstd450UMax, OpenCLLIB::UMax, {Max, Op::ULessThan}},
                                     {GLSLstd450SMax, OpenCLLIB::SMax, {Max, Op::SLessThan}},
                                     {GLSLstd450UClamp, OpenCLLIB::UClamp, {Clamp, Op::ULessThan}},
                                     {GLSLstd450SClamp, OpenCLLIB::SClamp, {Clamp, Op::SLessThan}}}};
  const SetName set = extended.inst.set().name;
  if (set != SetName::Glsl && set != SetName::OpenCl) return std::nullopt;
  const auto row =
      std::ranges::find(rows, extended.instruction().number(), set == SetName::Glsl ? &Row::glsl : &Row::opencl);
  return row == rows.end() ? std::nullopt : std::optional(row->limiting);
}

// One run of one instruction. Each function that gives a bool says whether it could set the result.
class Operation {
 public:
  Operation(Machine& machine, Memory& memory, Inst inst, Output result)
      : machine_(machine), arithmetic_(machine.arithmetic), memory_(memory), inst_(inst), result_(result) {}

  void run() {
    switch (inst_.op()) {
      case Op::Load: return memory_.load(Load{inst_}.pointer(), result_);
      case Op::Store: return memory_.store({inst_, 0}, input(1));
      case Op::CopyMemory: return memory_.copy(inst_);
      case Op::Variable: return memory_.add_variable(inst_, result_);
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
      case Op::PtrAccessChain:
      case Op::InBoundsPtrAccessChain: return memory_.derive(inst_, result_);
      case Op::CopyObject:
      case Op::CopyLogical: return machine_.copy(input(1).slots, result_.slots);
      case Op::ArrayLength: return machine_.fill(result_.slots, memory_.is_uniform(input(1)[0]));
      case Op::Undef: std::ranges::fill(result_.slots, undefined_value); return;
      case Op::ControlBarrier: return synchronize(Event::Kind::Barrier);
      case Op::ControlBarrierArriveEXT: return synchronize(Event::Kind::Arrive);
      case Op::ControlBarrierWaitEXT: return synchronize(Event::Kind::Wait);
      case Op::MemoryBarrier: machine_.add_event(Event::Kind::MemoryBarrier); return;
      case Op::MemoryNamedBarrier: machine_.add_event(Event::Kind::Gap); return;
      default:
        if (!(result_.shape->is_split() && (rearrange() || (result_.shape->width != 0 && compute())))) approximate();
    }
  }

 private:
  Input input(uint32_t operand) { return machine_.input(inst_.id(operand)); }

  template <class OfComponent>
  bool set_each(OfComponent of_component) {
    for (size_t i = 0; i < result_.slots.size(); ++i) result_.slots[i] = of_component(i);
    return true;
  }

  // A scope that is not known is taken to be the workgroup.
  void synchronize(Event::Kind kind) {
    const Value scope = input(0)[0];
    if (scope == Value{static_cast<int64_t>(spv::Scope::Invocation)}) return;
    machine_.add_event(scope == Value{static_cast<int64_t>(spv::Scope::Subgroup)} ? Event::Kind::SubgroupBarrier
                                                                                  : kind);
  }

  // What the literal indices from this operand on lead to.
  std::optional<Shape::Member> part_of(const Shape& whole, uint32_t first_index) const {
    Shape::Member reached{&whole, 0};
    for (const Operand index : operands_from(inst_, first_index)) {
      const std::optional<Shape::Member> part = reached.shape->part(index.number().value_or(UINT32_MAX));
      if (!part) return std::nullopt;
      reached = {part->shape, reached.offset + part->offset};
    }
    return reached;
  }

  bool rearrange() {
    switch (inst_.op()) {
      case Op::CompositeExtract: {
        const Input whole = input(1);
        const std::optional<Shape::Member> part = part_of(*whole.shape, 2);
        if (part) machine_.read_part(whole, *part, result_.slots);
        return part.has_value();
      }
      case Op::CompositeInsert: {
        const std::optional<Shape::Member> part = part_of(*result_.shape, 3);
        machine_.copy(input(2).slots, result_.slots);
        if (part) machine_.write_part(result_, *part, input(1).slots);
        return part.has_value();
      }
      case Op::CompositeConstruct: {
        int64_t offset = 0;
        for (const Id id : inst_.operand_ids()) {
          const Input part = machine_.input(id);
          machine_.write_part(result_, {part.shape, offset}, part.slots);
          offset = std::min(offset + part.shape->size, Shape::most_split + 1);
        }
        return offset == result_.shape->size;
      }
      case Op::VectorShuffle:
        return set_each([this, first = input(1), second = input(2)](size_t i) {
          const uint32_t chosen = inst_.number(3 + i).value_or(UINT32_MAX);
          if (chosen == UINT32_MAX) return undefined_value;
          return chosen < first.slots.size() ? first[chosen] : second[chosen - first.slots.size()];
        });
      case Op::Select:
        return set_each([this, condition = input(1), yes = input(2), no = input(3)](size_t i) {
          return arithmetic_.select(condition[i], yes[i], no[i]);
        });
      default: return false;
    }
  }

  bool compute() {
    const Op op = inst_.op();
    if (op == Op::GroupNonUniformElect) return elect();
    if (op == Op::ExtInst) return limit();
    const Input a = input(1);
    const uint32_t width = a.shape->width;
    if (width == 0 || !a.shape->is_split()) return false;
    if (Arithmetic::knows(op) && (op != Op::BitCount || width == result_.shape->width)) {
      const Value zero;
      const Input b = inst_.operand_count() > 2 ? input(2) : Input{a.shape, {&zero, 1}};
      return set_each([&](size_t i) { return arithmetic_.binary(op, a[i], b[i], width); });
    }
    switch (op) {
      case Op::UConvert:
      case Op::SConvert:
        return set_each([&](size_t i) { return arithmetic_.convert(op, a[i], width, result_.shape->width); });
      case Op::Bitcast: return width == result_.shape->width && set_each([&](size_t i) { return a[i]; });
      case Op::VectorExtractDynamic: {
        const Value index = input(2)[0];
        return index.is_constant() && set_each([&](size_t /*only*/) { return a[static_cast<size_t>(index.base)]; });
      }
      case Op::Any:
      case Op::All: {
        Value folded = a[0];
        for (const Value& next : a.slots.subspan(1))
          folded = arithmetic_.binary(op == Op::Any ? Op::LogicalOr : Op::LogicalAnd, folded, next, width);
        return set_each([&](size_t /*only*/) { return folded; });
      }
      case Op::BitFieldUExtract: {
        const Value count = input(3)[0];
        if (!count.is_constant() || count.base < 1 || count.base >= width) return false;
        const Value mask{static_cast<int64_t>(zero_extended(-1, static_cast<uint32_t>(count.base)))};
        return set_each([&](size_t i) {
          return arithmetic_.binary(Op::BitwiseAnd, arithmetic_.binary(Op::ShiftRightLogical, a[i], input(2)[0], width),
                                    mask, width);
        });
      }
      default: return false;
    }
  }

  bool limit() {
    const std::optional<Limiting> limiting = limiting_of({inst_});
    if (!limiting) return false;
    const auto is_less = [&](Value a, Value b) {
      return arithmetic_.binary(limiting->less, a, b, result_.shape->width);
    };
    const auto least = [&](Value a, Value b) { return arithmetic_.select(is_less(a, b), a, b); };
    const auto most = [&](Value a, Value b) { return arithmetic_.select(is_less(a, b), b, a); };
    constexpr uint32_t first = Extended::first_argument;
    return set_each([&](size_t i) {
      const Value a = input(first)[i];
      const Value b = input(first + 1)[i];
      if (limiting->kind == Limiting::Kind::Min) return least(a, b);
      return limiting->kind == Limiting::Kind::Max ? most(a, b) : least(most(a, b), input(first + 2)[i]);
    });
  }

  // The first active lane of each subgroup.
  bool elect() {
    if (!machine_.run.has_lanes() || machine_.guards.varies(machine_.path.guard)) return false;
    machine_.run.assumptions |= assumes::subgroup_size;
    const LaneBits& active = machine_.values.bits(machine_.path.lanes);
    Lane next_subgroup = 0;
    const Value elected = machine_.values.by_lane([&](Lane lane) {
      if (!active[lane] || lane / assumed_subgroup_size < next_subgroup) return 0;
      next_subgroup = lane / assumed_subgroup_size + 1;
      return 1;
    });
    return set_each([&](size_t /*only*/) { return elected; });
  }

  // Works out only whether the result is the same for all lanes.
  void approximate() {
    bool is_uniform = true;
    if (inst_.is(trait::computes)) {
      for (const Id id : inst_.operand_ids()) is_uniform = is_uniform && machine_.input(id).is_uniform();
      if (!inst_.is(trait::vendor_tagged)) return machine_.fill(result_.slots, is_uniform);
    } else if (const Operand pointer = divergence::atomic_pointer_of(inst_)) {
      memory_.access_atomically(pointer);
      return machine_.fill(result_.slots, false);
    }
    for (const Id id : inst_.operand_ids()) {
      const Input operand = machine_.input(id);
      const bool is_pointer = operand.shape->storage != spv::StorageClass::Max;
      if (is_pointer) memory_.spoil(operand);
      is_uniform = is_uniform && !is_pointer && operand.is_uniform();
    }
    // The rest of a workgroup may wait inside a collective instruction.
    if (inst_.op() == Op::GroupWaitEvents) machine_.add_event(Event::Kind::Gap);
    if (result_.slots.empty()) return;
    const divergence::TransferFunction transfer = divergence::transfer_function_of(machine_.program.model, inst_);
    const bool is_shared = transfer.passes == divergence::differs::never && !transfer.lane;
    machine_.fill(result_.slots, transfer.source.differs == divergence::differs::never && (is_uniform || is_shared));
  }

  Machine& machine_;
  Arithmetic& arithmetic_;
  Memory& memory_;
  Inst inst_;
  Output result_;
};

}  // namespace

void execute(Machine& machine, Memory& memory, Inst inst, Output result) {
  Operation(machine, memory, inst, result).run();
}

}  // namespace spvflow::lockstep
