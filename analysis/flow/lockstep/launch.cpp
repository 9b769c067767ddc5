#include "analysis/flow/lockstep/launch.h"

#include <map>

#include "analysis/flow/id_map.h"

namespace spvflow::lockstep {
namespace {

// What gives the length of each axis: a literal, or the id of a constant.
using Lengths = std::array<Operand, 3>;

Lengths lengths_from(Inst inst, uint32_t first) { return {{{inst, first}, {inst, first + 1}, {inst, first + 2}}}; }

// `defaults` has the largest default of each SpecId. glslang gives a size a constant of its own with the default 1,
// beside the one that the author declared.
void read_size(const Model& model, const Lengths& lengths, const std::map<uint32_t, uint32_t>& defaults,
               Launch& launch) {
  std::array<uint32_t, 3>& fixed = launch.fixed_size;
  for (size_t axis = 0; axis < lengths.size(); ++axis) {
    const Id id = lengths[axis].id();
    const uint64_t length = id ? model.constant(id).bits().value_or(0) : lengths[axis].number().value_or(0);
    launch.size[axis] = fixed[axis] = static_cast<uint32_t>(std::min<uint64_t>(length, UINT32_MAX));
    const std::optional<uint32_t> spec_id = id ? model.decoration_value(id, spv::Decoration::SpecId) : std::nullopt;
    if (spec_id && defaults.contains(*spec_id))
      launch.specializations.push_back({*spec_id, launch.size[axis] = defaults.at(*spec_id)});
  }
  if (launch.invocations() > 0 && launch.size == fixed) {
    launch.known = Launch::Size::Fixed;
  } else if (launch.invocations() > 1) {
    launch.known = Launch::Size::Default;
  } else {
    launch = launch.of_any_size();
  }
}

}  // namespace

uint32_t Launch::invocations() const {
  uint64_t count = 1;
  for (const uint32_t length : size) count = std::min<uint64_t>(count * length, UINT32_MAX);
  return static_cast<uint32_t>(count);
}

std::vector<Launch> launches_in(const Section& declarations, const Model& model) {
  std::vector<Launch> launches;
  IdMap<Lengths> declared;
  std::optional<Lengths> overriding;
  std::map<uint32_t, uint32_t> defaults;
  for (const Inst inst : declarations.code.having(trait::setting | trait::constant)) {
    if (!inst.sound()) continue;
    const ExecutionMode mode{inst};
    if (inst.op() == Op::EntryPoint) {
      launches.push_back({EntryPoint{inst}.function().id(), stage_of(EntryPoint{inst})});
    } else if ((inst.op() == Op::ExecutionMode && names(mode.mode(), spv::ExecutionMode::LocalSize)) ||
               (inst.op() == Op::ExecutionModeId && names(mode.mode(), spv::ExecutionMode::LocalSizeId))) {
      declared.set(mode.entry_point().id(), lengths_from(inst, 2));
    } else if (inst.op() == Op::SpecConstant && model.type(inst.type()).is_integer()) {
      if (const std::optional<uint32_t> spec_id = model.decoration_value(inst.result(), spv::Decoration::SpecId))
        defaults[*spec_id] = std::max(defaults[*spec_id], NumberConstant{inst}.literal().number().value_or(0));
    } else if (is_one_of(inst.op(), Op::ConstantComposite, Op::SpecConstantComposite) &&
               model.decoration_value(inst.result(), spv::Decoration::BuiltIn) ==
                   static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      overriding = lengths_from(inst, 1);
    }
  }
  for (Launch& launch : launches)
    if (const Lengths* lengths = overriding ? &*overriding : declared.find(launch.function);
        lengths && launch.has_workgroups())
      read_size(model, *lengths, defaults, launch);
  return launches;
}

bool declares_workgroups(const Module& module) {
  for (const Inst inst : module.sections().front()->code) {
    if (inst.is(trait::annotation | trait::type | trait::control_flow)) break;
    if (inst.op() == Op::EntryPoint && Launch{.stage = stage_of(EntryPoint{inst})}.has_workgroups()) return true;
  }
  return false;
}

}  // namespace spvflow::lockstep
