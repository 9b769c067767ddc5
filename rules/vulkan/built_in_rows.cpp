#include "rules/vulkan/built_in_rows.h"

#include <fmt/format.h>

#include <array>

namespace spvflow {
namespace {

constexpr BuiltInType a_bool{Op::TypeBool, 1};
constexpr BuiltInType integers(uint32_t count) { return {Op::TypeInt, count}; }
constexpr BuiltInType floats(uint32_t count) { return {Op::TypeFloat, count}; }

// Most have three VUIDs in a row: for the stages, the storage class and the type.
constexpr BuiltInRow input(spv::BuiltIn built_in, BuiltInType type, Stages stages, uint32_t first) {
  return {built_in, type, stages, 0, {first, 0, first + 1, first + 2}};
}
constexpr BuiltInRow output(spv::BuiltIn built_in, BuiltInType type, Stages stages, uint32_t first) {
  return {built_in, type, 0, stages, {first, first + 1, 0, first + 2}};
}
constexpr BuiltInRow input_everywhere(spv::BuiltIn built_in, BuiltInType type, uint32_t first) {
  return {built_in, type, stage::all, 0, {0, 0, first, first + 1}};
}

constexpr Stages after_vertex = stage::tessellation | stage::geometry;
constexpr Stages before_rasterization = stage::vertex | after_vertex | stage::meshes;
constexpr Stages choose_layers = before_rasterization & ~stage::tessellation_control;
constexpr Stages hits = stage::intersection | stage::any_hit | stage::closest_hit;
constexpr Stages tasks_and_meshes = stage::workgroups & ~stage::compute;
constexpr uint32_t any_length = BuiltInType::array;

constexpr auto built_in_rows = [] {
  using enum spv::BuiltIn;
  return std::to_array<BuiltInRow>({
      {Position, floats(4), after_vertex, before_rasterization, {4318, 4319, 0, 4321}},
      {PointSize, floats(1), after_vertex, before_rasterization, {4314, 4315, 0, 4317}, stage::meshes},
      {ClipDistance,
       floats(any_length),
       after_vertex | stage::fragment,
       before_rasterization,
       {4187, 4188, 4189, 4191}},
      {CullDistance,
       floats(any_length),
       after_vertex | stage::fragment,
       before_rasterization,
       {4196, 4197, 4198, 4200}},
      {PrimitiveId,
       integers(1),
       after_vertex | stage::fragment | hits,
       stage::geometry | stage::meshes,
       {4330, 4336, 4334, 4337},
       stage::mesh_nv},
      {Layer, integers(1), stage::fragment, choose_layers, {4272, 4274, 4275, 4276}},
      {ViewportIndex, integers(1), stage::fragment, choose_layers, {4404, 4406, 4407, 4408}},
      {TessLevelOuter,
       floats(any_length),
       stage::tessellation_evaluation,
       stage::tessellation_control,
       {4390, 4391, 4392, 4393}},
      {TessLevelInner,
       floats(any_length),
       stage::tessellation_evaluation,
       stage::tessellation_control,
       {4394, 4395, 4396, 4397}},
      {SampleMask, integers(any_length), stage::fragment, stage::fragment, {4357, 0, 0, 4359}},
      input(VertexIndex, integers(1), stage::vertex, 4398),
      input(InstanceIndex, integers(1), stage::vertex, 4263),
      input(BaseVertex, integers(1), stage::vertex, 4184),
      input(BaseInstance, integers(1), stage::vertex, 4181),
      input(DrawIndex, integers(1), stage::vertex | tasks_and_meshes, 4207),
      input(InvocationId, integers(1), stage::tessellation_control | stage::geometry, 4257),
      input(PatchVertices, integers(1), stage::tessellation, 4308),
      input(TessCoord, floats(3), stage::tessellation_evaluation, 4387),
      input(ViewIndex, integers(1), stage::all & ~stage::compute, 4401),
      input(FragCoord, floats(4), stage::fragment, 4210),
      input(PointCoord, floats(2), stage::fragment, 4311),
      input(FrontFacing, a_bool, stage::fragment, 4229),
      input(HelperInvocation, a_bool, stage::fragment, 4239),
      input(SampleId, integers(1), stage::fragment, 4354),
      input(SamplePosition, floats(2), stage::fragment, 4360),
      input(ShadingRateKHR, integers(1), stage::fragment, 4490),
      input(FullyCoveredEXT, a_bool, stage::fragment, 4232),
      input(BaryCoordKHR, floats(3), stage::fragment, 4154),
      input(BaryCoordNoPerspKHR, floats(3), stage::fragment, 4160),
      input(FragSizeEXT, integers(2), stage::fragment, 4220),
      input(FragInvocationCountEXT, integers(1), stage::fragment, 4217),
      output(FragDepth, floats(1), stage::fragment, 4213),
      output(PrimitiveShadingRateKHR, integers(1), stage::vertex | stage::geometry | stage::meshes, 4484),
      input(GlobalInvocationId, integers(3), stage::workgroups, 4236),
      input(LocalInvocationId, integers(3), stage::workgroups, 4281),
      input(LocalInvocationIndex, integers(1), stage::workgroups, 4284),
      input(WorkgroupId, integers(3), stage::workgroups, 4422),
      input(NumWorkgroups, integers(3), stage::workgroups, 4296),
      input(NumSubgroups, integers(1), stage::workgroups, 4293),
      input(SubgroupId, integers(1), stage::workgroups, 4367),
      input_everywhere(DeviceIndex, integers(1), 4205),
      input_everywhere(SubgroupSize, integers(1), 4382),
      input_everywhere(SubgroupLocalInvocationId, integers(1), 4380),
      input_everywhere(SubgroupEqMask, integers(4), 4370),
      input_everywhere(SubgroupGeMask, integers(4), 4372),
      input_everywhere(SubgroupGtMask, integers(4), 4374),
      input_everywhere(SubgroupLeMask, integers(4), 4376),
      input_everywhere(SubgroupLtMask, integers(4), 4378),
      input(LaunchIdKHR, integers(3), stage::rays, 4266),
      input(LaunchSizeKHR, integers(3), stage::rays, 4269),
      input(InstanceId, integers(1), hits, 4254),
      input(InstanceCustomIndexKHR, integers(1), hits, 4251),
      input(RayGeometryIndexKHR, integers(1), hits, 4345),
      input(ObjectRayOriginKHR, floats(3), hits, 4302),
      input(ObjectRayDirectionKHR, floats(3), hits, 4299),
      input(WorldRayOriginKHR, floats(3), hits | stage::miss, 4431),
      input(WorldRayDirectionKHR, floats(3), hits | stage::miss, 4428),
      input(RayTminKHR, floats(1), hits | stage::miss, 4351),
      input(RayTmaxKHR, floats(1), hits | stage::miss, 4348),
      input(IncomingRayFlagsKHR, integers(1), hits | stage::miss, 4248),
      input(CullMaskKHR, integers(1), hits | stage::miss, 6735),
      input(HitKindKHR, integers(1), stage::any_hit | stage::closest_hit, 4242),
  });
}();

}  // namespace

std::string BuiltInType::words() const {
  std::string noun = scalar == Op::TypeInt ? "32-bit integer" : "32-bit float";
  if (scalar == Op::TypeBool) noun = "bool";
  if (count == array) return fmt::format("an array of {}s", noun);
  return count == 1 ? "a " + noun : fmt::format("a vector of {} {}s", count, noun);
}

bool BuiltInRow::suits(Type given) const {
  const bool is_array = given.is_array();
  given = given.without_arrays();
  const bool is_vector = given.op() == Op::TypeVector;
  const Type scalar = is_vector ? given.inner() : given;
  if (!scalar || given.op() > Op::TypePipe || given.op() == Op::TypeStruct) return true;
  if (type.count == BuiltInType::array ? !is_array : is_array && !may_be_arrayed()) return false;
  return scalar.op() == type.scalar && (is_vector ? given.count() : 1) == std::max(type.count, 1U) &&
         (scalar.is_bool() || scalar.number()->width == 32);
}

std::string BuiltInRow::vuid(uint32_t number) const { return fmt::format("VUID-{0}-{0}-{1:05}", name(), number); }

const BuiltInRow* built_in_row(std::optional<uint32_t> built_in) {
  if (!built_in) return nullptr;
  const auto found = std::ranges::find(built_in_rows, static_cast<spv::BuiltIn>(*built_in), &BuiltInRow::built_in);
  return found == built_in_rows.end() ? nullptr : &*found;
}

}  // namespace spvflow
