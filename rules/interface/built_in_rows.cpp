#include "rules/interface/built_in_rows.h"

#include <fmt/format.h>

#include <array>

#include "analysis/model/model.h"

namespace spvflow {
namespace {
namespace built_in_table {

using Kind = BuiltInRow::Kind;

constexpr BuiltInType a_bool{Op::TypeBool};
constexpr BuiltInType integers(uint32_t count) { return {Op::TypeInt, count}; }
constexpr BuiltInType unsigned_integers(uint32_t count) {
  return {.scalar = Op::TypeInt, .count = count, .is_unsigned = true};
}
constexpr BuiltInType floats(uint32_t count) { return {Op::TypeFloat, count}; }
constexpr BuiltInType transform{.scalar = Op::TypeFloat, .count = 3, .columns = 4};
constexpr BuiltInType array_of(BuiltInType element, uint32_t length = BuiltInType::any_length) {
  element.length = length;
  return element;
}
constexpr BuiltInType arrays_of(BuiltInType element) {
  element.may_nest = true;
  return array_of(element);
}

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
constexpr BuiltInRow indices(spv::BuiltIn built_in, uint32_t corners, uint32_t first) {
  return {built_in,    array_of(integers(corners)), 0, stage::mesh, {first, first + 2, 0, first + 3},
          Kind::Plain, {.size = first + 5}};
}
constexpr BuiltInRow per_view(spv::BuiltIn built_in, BuiltInType element, uint32_t first) {
  return {built_in, arrays_of(element), 0, stage::mesh_nv, {first, first + 1, 0, first + 3, 0, first + 2}};
}
constexpr BuiltInRow variable(BuiltInRow row) {
  row.kind = Kind::Variable;
  return row;
}
constexpr BuiltInRow unchecked(BuiltInRow row) {
  row.kind = Kind::Unchecked;
  return row;
}

constexpr Stages after_vertex = stage::tessellation | stage::geometry;
constexpr Stages before_rasterization = stage::vertex | after_vertex | stage::meshes;
constexpr Stages choose_layers = before_rasterization & ~stage::tessellation_control;
constexpr Stages found_hits = stage::any_hit | stage::closest_hit;
constexpr Stages hits = stage::intersection | found_hits;
constexpr Stages tasks_and_meshes = stage::workgroups & ~stage::compute;
constexpr Stages tiles = stage::fragment | stage::compute;

constexpr auto rows = [] {
  using enum spv::BuiltIn;
  return std::to_array<BuiltInRow>({
      {Position, floats(4), after_vertex, before_rasterization, {4318, 4319, 0, 4321, 4320}, Kind::PerVertex},
      {PointSize,
       floats(1),
       after_vertex,
       before_rasterization,
       {4314, 4315, 0, 4317, 4316},
       Kind::PerVertex,
       {},
       stage::meshes},
      {ClipDistance,
       array_of(floats(1)),
       after_vertex | stage::fragment,
       before_rasterization,
       {4187, 4188, 4189, 4191, 4190},
       Kind::PerVertex},
      {CullDistance,
       array_of(floats(1)),
       after_vertex | stage::fragment,
       before_rasterization,
       {4196, 4197, 4198, 4200, 4199},
       Kind::PerVertex},
      {PrimitiveId,
       integers(1),
       after_vertex | stage::fragment | hits,
       stage::geometry | stage::meshes,
       {4330, 4336, 4334, 4337},
       Kind::PerPrimitive,
       {10595, 10596, 7040},
       stage::mesh_nv},
      {Layer,
       integers(1),
       stage::fragment,
       choose_layers,
       {4272, 4274, 4275, 4276},
       Kind::PerPrimitive,
       {10592, 10593, 7039}},
      {ViewportIndex,
       integers(1),
       stage::fragment,
       choose_layers,
       {4404, 4406, 4407, 4408},
       Kind::PerPrimitive,
       {10601, 10602, 7060}},
      {PrimitiveShadingRateKHR,
       integers(1),
       0,
       stage::vertex | stage::geometry | stage::meshes,
       {4484, 4485, 0, 4486},
       Kind::PerPrimitive,
       {10598, 10599, 7059}},
      {CullPrimitiveEXT, a_bool, 0, stage::mesh, {7034, 7035, 0, 7036}, Kind::PerPrimitive, {7036, 10589, 7038}},
      indices(PrimitivePointIndicesEXT, 1, 7041),
      indices(PrimitiveLineIndicesEXT, 2, 7047),
      indices(PrimitiveTriangleIndicesEXT, 3, 7053),
      {TessLevelOuter,
       array_of(floats(1), 4),
       stage::tessellation_evaluation,
       stage::tessellation_control,
       {4390, 4391, 4392, 4393}},
      {TessLevelInner,
       array_of(floats(1), 2),
       stage::tessellation_evaluation,
       stage::tessellation_control,
       {4394, 4395, 4396, 4397}},
      {SampleMask, array_of(integers(1)), stage::fragment, stage::fragment, {4357, 0, 0, 4359, 4358}},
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
      input(GlobalInvocationId, integers(3), stage::workgroups, 4236),
      input(LocalInvocationId, integers(3), stage::workgroups, 4281),
      input(LocalInvocationIndex, integers(1), stage::workgroups, 4284),
      input(WorkgroupId, integers(3), stage::workgroups, 4422),
      input(NumWorkgroups, integers(3), stage::workgroups, 4296),
      variable(input(NumSubgroups, integers(1), stage::workgroups, 4293)),
      variable(input(SubgroupId, integers(1), stage::workgroups, 4367)),
      input_everywhere(DeviceIndex, integers(1), 4205),
      variable(input_everywhere(SubgroupSize, integers(1), 4382)),
      variable(input_everywhere(SubgroupLocalInvocationId, integers(1), 4380)),
      variable(input_everywhere(SubgroupEqMask, integers(4), 4370)),
      variable(input_everywhere(SubgroupGeMask, integers(4), 4372)),
      variable(input_everywhere(SubgroupGtMask, integers(4), 4374)),
      variable(input_everywhere(SubgroupLeMask, integers(4), 4376)),
      variable(input_everywhere(SubgroupLtMask, integers(4), 4378)),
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
      input(HitTNV, floats(1), found_hits, 4245),
      input(ObjectToWorldKHR, transform, hits, 4305),
      input(WorldToObjectKHR, transform, hits, 4434),
      input(HitTriangleVertexPositionsKHR, array_of(floats(3), 3), found_hits, 8747),
      output(FragStencilRefEXT, {.scalar = Op::TypeInt, .has_any_width = true}, stage::fragment, 4223),
      input(TileOffsetQCOM, unsigned_integers(2), tiles, 10626),
      input(TileDimensionQCOM, unsigned_integers(3), tiles, 10629),
      input(TileApronSizeQCOM, unsigned_integers(2), tiles, 10632),
      input_everywhere(SMCountNV, integers(1), 4363),
      input_everywhere(SMIDNV, integers(1), 4365),
      input_everywhere(WarpsPerSMNV, integers(1), 4418),
      input_everywhere(WarpIDNV, integers(1), 4420),
      input_everywhere(CoreCountARM, integers(1), 7595),
      input_everywhere(CoreMaxIDARM, integers(1), 7597),
      input_everywhere(CoreIDARM, integers(1), 7599),
      input_everywhere(WarpMaxIDARM, integers(1), 7601),
      input_everywhere(WarpIDARM, integers(1), 7603),
      unchecked(input(BaryCoordNoPerspAMD, floats(2), stage::fragment, 4157)),
      // The specification gives this one three components and compilers two, so its type is not held to either.
      unchecked({BaryCoordNoPerspCentroidAMD, floats(2), stage::fragment, 0, {4163, 0, 4164}}),
      unchecked(input(BaryCoordNoPerspSampleAMD, floats(2), stage::fragment, 4166)),
      unchecked(input(BaryCoordPullModelAMD, floats(3), stage::fragment, 4169)),
      unchecked(input(BaryCoordSmoothAMD, floats(2), stage::fragment, 4172)),
      unchecked(input(BaryCoordSmoothCentroidAMD, floats(2), stage::fragment, 4175)),
      unchecked(input(BaryCoordSmoothSampleAMD, floats(2), stage::fragment, 4178)),
      unchecked(input(CurrentRayTimeNV, floats(1), hits | stage::miss, 4942)),
      unchecked(input(HitIsSphereNV, a_bool, found_hits, 10513)),
      unchecked(input(HitIsLSSNV, a_bool, found_hits, 10516)),
      unchecked(input(HitSpherePositionNV, floats(3), found_hits, 10519)),
      unchecked(input(HitSphereRadiusNV, floats(1), found_hits, 10522)),
      unchecked(input(HitLSSPositionsNV, array_of(floats(3), 2), found_hits, 10525)),
      unchecked(input(HitLSSRadiiNV, array_of(floats(1), 2), found_hits, 10528)),
      unchecked(input(ClusterIDNV, integers(1), found_hits, 10531)),
      unchecked(input(MeshViewCountNV, integers(1), stage::mesh_nv | stage::task_nv, 4287)),
      unchecked(input(MeshViewIndicesNV, array_of(integers(1)), stage::mesh_nv | stage::task_nv, 4290)),
      unchecked(output(PrimitiveCountNV, integers(1), stage::mesh_nv, 4327)),
      unchecked(output(PrimitiveIndicesNV, array_of(integers(1)), stage::mesh_nv, 4338)),
      unchecked(output(TaskCountNV, integers(1), stage::task_nv, 4384)),
      unchecked(per_view(ClipDistancePerViewNV, floats(1), 4192)),
      unchecked(per_view(CullDistancePerViewNV, floats(1), 4201)),
      unchecked(per_view(LayerPerViewNV, integers(1), 4277)),
      unchecked({PositionPerViewNV,
                 arrays_of(floats(4)),
                 after_vertex,
                 before_rasterization & ~stage::mesh,
                 {4322, 4323, 0, 4325, 4324}}),
      unchecked(output(ViewportMaskNV, arrays_of(integers(1)), choose_layers & ~stage::mesh, 4409)),
      unchecked(output(ViewportMaskPerViewNV, arrays_of(integers(1)), before_rasterization & ~stage::mesh, 4412)),
      unchecked(input_everywhere(ShaderIndexAMDX, integers(1), 9175)),
  });
}();

}  // namespace built_in_table
}  // namespace

std::string BuiltInType::words() const {
  std::string noun = scalar == Op::TypeInt ? "32-bit integer" : "32-bit float";
  if (is_unsigned) noun = "32-bit unsigned integer";
  if (has_any_width) return "an integer";
  if (scalar == Op::TypeBool) noun = "bool";
  const std::string plural = count == 1 ? noun + "s" : fmt::format("vectors of {} {}s", count, noun);
  if (columns != 0) return fmt::format("a matrix of {} {}", columns, plural);
  if (length == any_length) return "an array of " + plural;
  if (length != no_array) return fmt::format("an array of {} {}", length, plural);
  return count == 1 ? "a " + noun : fmt::format("a vector of {} {}s", count, noun);
}

bool BuiltInType::suits(const Model& model, Type given) const {
  if (!given) return true;
  if (length != no_array) {
    if (given.op() != Op::TypeArray) return false;
    if (length != any_length && model.constant(given.length_id()).bits().value_or(length) != length) return false;
    given = may_nest ? given.without_arrays() : given.inner();
  } else if (columns != 0) {
    if (given.op() != Op::TypeMatrix || given.count() != columns) return false;
    given = given.inner();
  }
  if (given && count != 1) {
    if (given.op() == Op::TypeVectorIdEXT) return true;
    if (given.op() != Op::TypeVector || given.count() != count) return false;
    given = given.inner();
  }
  if (!given) return true;
  const NumberType number = given.number().value_or(NumberType());
  return given.op() == scalar && (has_any_width || number.width == 32) &&
         (!is_unsigned || number.kind == NumberType::Kind::Unsigned);
}

std::string BuiltInRow::vuid(uint32_t number) const {
  return number == 0 ? "" : fmt::format("VUID-{0}-{0}-{1:05}", name(), number);
}

const BuiltInRow* built_in_row(std::optional<uint32_t> built_in) {
  using built_in_table::rows;
  if (!built_in) return nullptr;
  const auto found = std::ranges::find(rows, static_cast<spv::BuiltIn>(*built_in), &BuiltInRow::built_in);
  return found == rows.end() ? nullptr : &*found;
}

}  // namespace spvflow
