#include "analysis/flow/divergence/globals.h"

#include <numeric>

namespace spvflow::divergence {
namespace {

using GroupSize = std::array<uint32_t, 3>;
constexpr GroupSize one_invocation{1, 1, 1};

bool is_flat(const Model& model, Id id, std::optional<uint32_t> member) {
  using enum spv::Decoration;
  const auto all = std::ranges::equal_range(model.decorations(id), member, {}, &Decoration::member);
  return std::ranges::any_of(
      all, [](const Decoration& one) { return is_one_of(one.kind, Flat, PerPrimitiveEXT, PerVertexKHR); });
}

Questions built_in_differs(spv::BuiltIn built_in, Stages stages, uint8_t wide_axes) {
  using enum spv::BuiltIn;
  if (built_in == SubgroupSize && (stages & stage::kernel)) return differs::between_subgroups;
  if (is_one_of(built_in, NumWorkgroups, WorkgroupSize, WorkgroupId, WorkDim, GlobalSize, EnqueuedWorkgroupSize,
                GlobalOffset, SubgroupSize, SubgroupMaxSize, NumSubgroups, NumEnqueuedSubgroups, BaseVertex,
                BaseInstance, DrawIndex, DeviceIndex, PatchVertices, LaunchSizeKHR, MeshViewCountNV, MeshViewIndicesNV,
                WarpsPerSMNV, SMCountNV, CoreCountARM, CoreMaxIDARM, WarpMaxIDARM))
    return differs::never;
  if (is_one_of(built_in, SubgroupId, WarpIDNV, SMIDNV, CoreIDARM, WarpIDARM)) return differs::between_subgroups;
  if (is_one_of(built_in, FrontFacing, PrimitiveId, Layer, ViewportIndex, ViewIndex, ShadingRateKHR, FragSizeEXT,
                FragInvocationCountEXT)) {
    // A patch or a mesh workgroup works on one primitive and one view.
    if (stages != 0 && !(stages & ~(stage::tessellation_control | stage::workgroups))) return differs::never;
    if (!(stages & ~stage::fragment)) return differs::between_primitives;
  }
  if (is_one_of(built_in, SampleId, SamplePosition)) return differs::between_quads;
  if (stages == stage::tessellation_control && is_one_of(built_in, Position, PointSize, ClipDistance, CullDistance))
    return differs::never;
  if (wide_axes == 0 &&
      is_one_of(built_in, LocalInvocationIndex, LocalInvocationId, GlobalInvocationId, GlobalLinearId))
    return differs::never;
  return differs::certainly;
}

uint32_t known_length(std::optional<uint64_t> length) {
  return length && *length <= UINT32_MAX ? static_cast<uint32_t>(*length) : 0;
}

template <class LengthAlong>
GroupSize size_from(LengthAlong length) {
  return {known_length(length(0U)), known_length(length(1U)), known_length(length(2U))};
}

// A bit for each axis along which a workgroup may have several invocations.
uint8_t wide_axes_of(const GroupSize& size) {
  return static_cast<uint8_t>((size[0] == 1 ? 0 : 1) | (size[1] == 1 ? 0 : 2) | (size[2] == 1 ? 0 : 4));
}

std::vector<Coordinate> coordinates_in(std::optional<uint32_t> built_in, Stages stages, GroupSize size) {
  const auto is = [&](spv::BuiltIn named) { return built_in == static_cast<uint32_t>(named); };
  if (is(spv::BuiltIn::LocalInvocationIndex) && size[1] == 1 && size[2] == 1)
    return {{Coordinate::Within::Workgroup, 0, size[0]}};
  if (!is(spv::BuiltIn::LocalInvocationId) && !is(spv::BuiltIn::GlobalInvocationId)) return {};
  // A kernel's ids may start at any offset.
  if (stages & stage::kernel) size = {};
  const auto within =
      is(spv::BuiltIn::LocalInvocationId) ? Coordinate::Within::Workgroup : Coordinate::Within::Dispatch;
  return {{within, 0, size[0]}, {within, 1, size[1]}, {within, 2, size[2]}};
}

Globals::Memory made_of(std::vector<Source> members) {
  Globals::Memory memory;
  for (const Source& member : members)
    if ((member.differs & ~memory.whole.differs) != 0)
      memory.whole = {static_cast<Questions>(member.differs | memory.whole.differs), member.reason};
  if (std::ranges::any_of(members, [&](const Source& member) { return member.differs != memory.whole.differs; }))
    memory.members = std::move(members);
  return memory;
}

// `of_member` judges each member of a block, which may be one of an array.
template <class OfMember>
Globals::Memory read_block(Type held, OfMember of_member) {
  const Type block = held.without_arrays();
  // Each variable is read by itself, and many may have one type.
  constexpr size_t widest_block = 256;
  if (block.member_count() > widest_block) return {{differs::for_all_we_know}};
  std::vector<Source> members;
  for (uint32_t member = 0; member < block.member_count(); ++member) members.push_back(of_member(block.id(), member));
  Globals::Memory memory = made_of(std::move(members));
  if (held != block) memory.members.clear();
  return memory;
}

}  // namespace

Questions beyond_scope(const Model& model, Id scope) {
  const std::optional<uint64_t> named = model.constant(scope).bits();
  if (!named || named == static_cast<uint64_t>(spv::Scope::Invocation)) return differs::certainly;
  return named == static_cast<uint64_t>(spv::Scope::Subgroup) ? differs::between_subgroups : differs::never;
}

uint32_t descriptor_dimensions_of(Type pointer) {
  using enum spv::StorageClass;
  if (pointer.op() != Op::TypePointer || !is_one_of(pointer.storage_class(), UniformConstant, Uniform, StorageBuffer))
    return 0;
  const Type held = pointer.inner();
  // UniformConstant also holds a kernel's constants, and OpenGL's plain uniforms.
  if (pointer.storage_class() == UniformConstant && !held.holds(holding::opaque)) return 0;
  return held.info().dimensions;
}

Globals::Globals(const Module& module) {
  const Section& declarations = *module.sections().front();
  if (declarations.is_function()) return;
  const Model model(module, declarations);
  read_entry_points(declarations, model);
  for (const Inst inst : declarations.code.having(trait::variable | trait::annotation)) {
    if (!inst.sound()) continue;
    if (inst.is(trait::variable)) {
      Memory memory = read_variable(model, inst);
      memory.descriptor_dimensions = descriptor_dimensions_of(model.type(inst.type()));
      has_descriptor_arrays_ = has_descriptor_arrays_ || memory.descriptor_dimensions > 0;
      variables_.set(inst.result(), std::move(memory));
    }
    const Decorate decorate{inst};
    if (inst.op() == Op::Decorate && names(decorate.decoration(), spv::Decoration::Uniform))
      decorated_limits_.set(decorate.target().id(), differs::between_subgroups);
    if (inst.op() == Op::DecorateId && names(decorate.decoration(), spv::Decoration::UniformId))
      decorated_limits_.set(decorate.target().id(), beyond_scope(model, decorate.argument(0).id()));
  }
}

void Globals::read_entry_points(const Section& declarations, const Model& model) {
  std::vector<EntryPoint> entries;
  IdMap<GroupSize> sizes;
  IdMap<bool> derives_by_quad;
  std::optional<GroupSize> overriding;
  for (const Inst inst : declarations.code.having(trait::setting | trait::constant)) {
    if (!inst.sound()) continue;
    if (inst.op() == Op::EntryPoint) entries.push_back({inst});
    if (inst.op() == Op::ExecutionMode && names(ExecutionMode{inst}.mode(), spv::ExecutionMode::QuadDerivativesKHR))
      derives_by_quad.set(ExecutionMode{inst}.entry_point().id(), true);
    if (const ExecutionMode mode{inst};
        (inst.op() == Op::ExecutionMode && names(mode.mode(), spv::ExecutionMode::LocalSize)) ||
        (inst.op() == Op::ExecutionModeId && names(mode.mode(), spv::ExecutionMode::LocalSizeId)))
      sizes.set(mode.entry_point().id(), size_from([&](uint32_t axis) -> std::optional<uint64_t> {
                  const Operand size = mode.arguments()[axis];
                  if (size.id()) return model.constant(size.id()).bits();
                  return size.number();
                }));
    if (inst.is(trait::constant) && model.decoration_value(inst.result(), spv::Decoration::BuiltIn) ==
                                        static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
      overriding = size_from(
          [&](uint32_t axis) { return model.constant(model.constant(inst.result()).member_id(axis)).bits(); });
  }
  for (const EntryPoint& entry : entries) {
    const Stages stage = stage_of(entry);
    const GroupSize* declared = sizes.find(entry.function().id());
    const bool has_workgroups = (stage & (stage::workgroups | stage::kernel)) != 0;
    const GroupSize size = has_workgroups ? overriding.value_or(declared ? *declared : GroupSize()) : GroupSize();
    (size == one_invocation ? lone_entry_points_ : entry_points_).push_back(entry.function().id());
    stages_ |= stage;
    if (stage == stage::fragment && !derives_by_quad.find(entry.function().id())) derives_by_primitive_ = true;
    for (const Operand variable : entry.interface()) {
      Users& users = users_[variable.id().value];
      users.stages |= stage;
      users.size =
          size_from([&](uint32_t axis) { return std::lcm<uint64_t, uint64_t>(users.size.at(axis), size.at(axis)); });
    }
  }
}

Globals::Memory Globals::read_input(const Model& model, Id variable, Type held) const {
  const auto listed = users_.find(variable.value);
  const Users users = listed == users_.end() ? Users{stages_, {}} : listed->second;
  const uint8_t wide_axes = wide_axes_of(users.size);
  const auto judge = [&](Id id, std::optional<uint32_t> member, uint8_t axes) -> Source {
    if (const std::optional<uint32_t> built_in = model.decoration_value(id, spv::Decoration::BuiltIn, member))
      return {built_in_differs(static_cast<spv::BuiltIn>(*built_in), users.stages, axes), Reason::BuiltIn};
    // All invocations of a patch see the same array of its vertices.
    if (users.stages == stage::tessellation_control) return {};
    if (is_flat(model, id, member) || is_flat(model, variable, {}))
      return {differs::between_primitives, Reason::FlatInput};
    // A template may have its decorations in a hole.
    if (model.facts().fidelity == Fidelity::Partial) return {differs::for_all_we_know};
    return {differs::certainly, Reason::Input};
  };
  if (held.without_arrays().op() == Op::TypeStruct)
    return read_block(held, [&](Id block, uint32_t member) { return judge(block, member, wide_axes); });
  Memory memory{judge(variable, {}, wide_axes)};
  std::vector<Coordinate> coordinates =
      coordinates_in(model.decoration_value(variable, spv::Decoration::BuiltIn), users.stages, users.size);
  if (coordinates.size() != (held.op() == Op::TypeVector ? held.count() : 1)) return memory;
  if (coordinates.size() > 1)
    for (const Coordinate& along : coordinates)
      memory.members.push_back(judge(variable, {}, wide_axes & (1U << along.axis)));
  // A quad lies within one layer of its workgroup, if a layer has whole quads.
  constexpr uint64_t quad = 4;
  if (memory.members.size() == 3 && uint64_t{users.size[0]} * users.size[1] % quad == 0)
    memory.members[2].differs &= differs::between_quads;
  memory.coordinates = std::move(coordinates);
  return memory;
}

Globals::Memory Globals::read_variable(const Model& model, Inst variable) {
  const Type pointer = model.type(variable.type());
  if (!pointer.is_pointer()) return {{differs::for_all_we_know}};
  const spv::StorageClass storage = pointer.storage_class();
  const Type held = pointer.op() == Op::TypePointer ? pointer.inner() : Type();
  const Id id = variable.result();
  if (storage == spv::StorageClass::Input) return read_input(model, id, held);
  if (is_own(storage) && own_.size() < port::count - port::first_global) {
    own_.push_back(id);
    return {any_in(storage), {}, static_cast<Port>(port::first_global + own_.size() - 1)};
  }
  if (is_own(storage)) return {any_in(storage)};
  const Type block = held.without_arrays();
  if (model.has_decoration(id, spv::Decoration::NonWritable) || model.has_decoration(id, spv::Decoration::Constant) ||
      (storage == spv::StorageClass::Uniform && !model.has_decoration(block.id(), spv::Decoration::BufferBlock)))
    return {};
  const Source writable = any_in(storage);
  if (block.op() != Op::TypeStruct) return {writable};
  return read_block(held, [&](Id type, uint32_t member) {
    return model.has_decoration(type, spv::Decoration::NonWritable, member) ? Source() : writable;
  });
}

bool Globals::is_own(spv::StorageClass storage) const {
  return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private ||
         (storage == spv::StorageClass::Output && !(stages_ & (stage::tessellation_control | stage::workgroups)));
}

Source Globals::any_in(spv::StorageClass storage) const {
  if (is_own(storage) || storage == spv::StorageClass::Input) return {differs::for_all_we_know};
  if (storage == spv::StorageClass::UniformConstant || storage == spv::StorageClass::PushConstant) return {};
  using enum spv::StorageClass;
  if (storage == TaskPayloadWorkgroupEXT && !(stages_ & stage::task)) return {};
  if (is_one_of(storage, RayPayloadKHR, IncomingRayPayloadKHR, CallableDataKHR, IncomingCallableDataKHR,
                HitAttributeKHR, HitObjectAttributeNV, HitObjectAttributeEXT))
    return {differs::certainly, Reason::Input};
  return {differs::possibly, Reason::SharedMemory};
}

Questions Globals::decorated_limit(Id value) const {
  const Questions* promise = decorated_limits_.find(value);
  return promise ? *promise : differs::certainly;
}

}  // namespace spvflow::divergence
