#include "analysis/flow/lockstep/built_ins.h"

namespace spvflow::lockstep {
namespace {

Value local_id(Machine& machine, size_t axis) {
  const std::array<uint32_t, 3>& size = machine.run.launch.size;
  if (size[axis] == 1) return {0};
  if (!machine.run.has_lanes()) return machine.values.by_lane([&](Lane lane) { return lane == axis + 1 ? 1 : 0; });
  uint32_t stride = 1;
  for (size_t inner = 0; inner < axis; ++inner) stride *= size[inner];
  return machine.values.by_lane([&](Lane lane) { return lane / stride % size[axis]; });
}

Value workgroup_id(Machine& machine, size_t axis) {
  return machine.values.numbered(Values::operation(static_cast<uint32_t>(Op::Variable), static_cast<uint32_t>(axis)),
                                 {}, {}, [&] { return machine.values.fresh(); });
}

Value global_id(Machine& machine, size_t axis, uint32_t width) {
  const Launch& launch = machine.run.launch;
  // A kernel's ids may start at any offset.
  const Value start =
      launch.stage == stage::kernel || launch.size[axis] == 0
          ? machine.values.fresh()
          : machine.arithmetic.binary(Op::IMul, workgroup_id(machine, axis), {launch.size[axis]}, width);
  return machine.arithmetic.binary(Op::IAdd, start, local_id(machine, axis), width);
}

std::optional<Value> along_axis(Machine& machine, spv::BuiltIn built_in, size_t axis, uint32_t width) {
  const uint32_t length = machine.run.launch.size[axis];
  switch (built_in) {
    case spv::BuiltIn::LocalInvocationId: return local_id(machine, axis);
    case spv::BuiltIn::GlobalInvocationId: return global_id(machine, axis, width);
    case spv::BuiltIn::WorkgroupId: return workgroup_id(machine, axis);
    case spv::BuiltIn::WorkgroupSize: return length == 0 ? machine.values.fresh() : Value{length};
    default: return std::nullopt;
  }
}

std::optional<Value> scalar_built_in(Machine& machine, spv::BuiltIn built_in) {
  Values& values = machine.values;
  if (!machine.run.has_lanes()) {
    const bool is_row = machine.run.launch.size[1] == 1 && machine.run.launch.size[2] == 1;
    return built_in == spv::BuiltIn::LocalInvocationIndex && is_row ? std::optional(local_id(machine, 0))
                                                                    : std::nullopt;
  }
  constexpr Lane size = assumed_subgroup_size;
  switch (built_in) {
    case spv::BuiltIn::LocalInvocationIndex: return values.by_lane([](Lane lane) { return lane; });
    case spv::BuiltIn::SubgroupLocalInvocationId: return values.by_lane([](Lane lane) { return lane % size; });
    case spv::BuiltIn::SubgroupId: return values.by_lane([](Lane lane) { return lane / size; });
    case spv::BuiltIn::SubgroupSize: return Value{size};
    case spv::BuiltIn::NumSubgroups: return Value{(values.lanes() + size - 1) / size};
    default: return std::nullopt;
  }
}

}  // namespace

Assumptions assumptions_of(spv::BuiltIn built_in) {
  using enum spv::BuiltIn;
  return is_one_of(built_in, SubgroupLocalInvocationId, SubgroupId, SubgroupSize, NumSubgroups) ? assumes::subgroup_size
                                                                                                : 0;
}

bool read_built_in(Machine& machine, spv::BuiltIn built_in, Output result) {
  constexpr uint32_t narrowest_id = 16;
  const uint32_t width = result.shape->width;
  if (width < narrowest_id || (result.slots.size() != 1 && result.slots.size() != 3)) return false;
  for (size_t axis = 0; axis < result.slots.size(); ++axis) {
    const std::optional<Value> value =
        result.slots.size() == 1 ? scalar_built_in(machine, built_in) : along_axis(machine, built_in, axis, width);
    if (!value) return false;
    result.slots[axis] = *value;
  }
  return true;
}

}  // namespace spvflow::lockstep
