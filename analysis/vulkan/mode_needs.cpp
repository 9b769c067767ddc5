// What an entry point's stage and execution modes need of a device.

#include "analysis/vulkan/need_list.h"

namespace spvflow::vulkan {
namespace {

using Mode = spv::ExecutionMode;

struct StageFeature {
  Stages stages;
  Member member;
  std::string_view vuid;
};

constexpr auto stage_features = std::to_array<StageFeature>(
    {{stage::geometry, Member::geometryShader, "VUID-VkPipelineShaderStageCreateInfo-stage-00704"},
     {stage::tessellation, Member::tessellationShader, "VUID-VkPipelineShaderStageCreateInfo-stage-00705"},
     {stage::mesh, Member::meshShader, "VUID-VkPipelineShaderStageCreateInfo-stage-02091"},
     {stage::mesh_nv, Member::meshShaderNV, "VUID-VkPipelineShaderStageCreateInfo-stage-02091"},
     {stage::task, Member::taskShader, "VUID-VkPipelineShaderStageCreateInfo-stage-02092"},
     {stage::task_nv, Member::taskShaderNV, "VUID-VkPipelineShaderStageCreateInfo-stage-02092"}});

struct ModeFeature {
  Mode mode;
  Stages stages;
  Member member;
  std::string_view vuid;
};

constexpr Stages tasks_and_meshes = stage::workgroups & ~stage::compute;

constexpr auto mode_features = [] {
  constexpr Member early_and_late = Member::shaderEarlyAndLateFragmentTests;
  constexpr Stages all = stage::all;
  return std::to_array<ModeFeature>({
      {Mode::LocalSizeId, all, Member::maintenance4, "VUID-RuntimeSpirv-LocalSizeId-06434"},
      {Mode::SubgroupUniformControlFlowKHR, all, Member::shaderSubgroupUniformControlFlow,
       "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379"},
      {Mode::DerivativeGroupLinearKHR, tasks_and_meshes, Member::meshAndTaskShaderDerivatives,
       "VUID-RuntimeSpirv-meshAndTaskShaderDerivatives-10153"},
      {Mode::DerivativeGroupQuadsKHR, tasks_and_meshes, Member::meshAndTaskShaderDerivatives,
       "VUID-RuntimeSpirv-meshAndTaskShaderDerivatives-10153"},
      {Mode::EarlyAndLateFragmentTestsAMD, all, early_and_late,
       "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06767"},
      {Mode::StencilRefUnchangedFrontAMD, all, early_and_late,
       "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06768"},
      {Mode::StencilRefUnchangedBackAMD, all, early_and_late,
       "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06769"},
      {Mode::StencilRefGreaterFrontAMD, all, early_and_late, "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06770"},
      {Mode::StencilRefGreaterBackAMD, all, early_and_late, "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06771"},
      {Mode::StencilRefLessFrontAMD, all, early_and_late, "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06772"},
      {Mode::StencilRefLessBackAMD, all, early_and_late, "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06773"},
  });
}();

// For a mode whose argument is a count.
struct ModeBound {
  Mode mode;
  Stages stages;
  Bound bound;
};

constexpr auto mode_bounds = [] {
  using enum Member;
  return std::to_array<ModeBound>({
      {Mode::OutputVertices,
       stage::tessellation,
       {maxTessellationPatchSize, "VUID-VkPipelineShaderStageCreateInfo-stage-00713"}},
      {Mode::OutputVertices,
       stage::geometry,
       {maxGeometryOutputVertices, "VUID-VkPipelineShaderStageCreateInfo-stage-00714"}},
      {Mode::Invocations,
       stage::geometry,
       {maxGeometryShaderInvocations, "VUID-VkPipelineShaderStageCreateInfo-stage-00715"}},
      {Mode::OutputVertices, stage::mesh_nv, {maxMeshOutputVerticesNV, "VUID-RuntimeSpirv-MeshNV-07113"}},
      {Mode::OutputPrimitivesEXT, stage::mesh_nv, {maxMeshOutputPrimitivesNV, "VUID-RuntimeSpirv-MeshNV-07114"}},
      {Mode::OutputVertices, stage::mesh, {maxMeshOutputVertices, "VUID-RuntimeSpirv-MeshEXT-07115"}},
      {Mode::OutputPrimitivesEXT, stage::mesh, {maxMeshOutputPrimitives, "VUID-RuntimeSpirv-MeshEXT-07116"}},
      {Mode::TileShadingRateQCOM, stage::compute, {maxTileShadingRate, "VUID-RuntimeSpirv-x-10702", 0}},
      {Mode::TileShadingRateQCOM, stage::compute, {maxTileShadingRate, "VUID-RuntimeSpirv-y-10703", 1}},
  });
}();

// For a mode whose argument is the width of a float.
struct FloatControl {
  Mode mode;
  WidthFeatures features;
};

constexpr auto float_controls = [] {
  using enum Member;
  return std::to_array<FloatControl>({
      {Mode::SignedZeroInfNanPreserve,
       {{{shaderSignedZeroInfNanPreserveFloat16, "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-06293"},
         {shaderSignedZeroInfNanPreserveFloat32, "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-06294"},
         {shaderSignedZeroInfNanPreserveFloat64, "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-06295"}}}},
      {Mode::DenormPreserve,
       {{{shaderDenormPreserveFloat16, "VUID-RuntimeSpirv-shaderDenormPreserveFloat16-06296"},
         {shaderDenormPreserveFloat32, "VUID-RuntimeSpirv-shaderDenormPreserveFloat32-06297"},
         {shaderDenormPreserveFloat64, "VUID-RuntimeSpirv-shaderDenormPreserveFloat64-06298"}}}},
      {Mode::DenormFlushToZero,
       {{{shaderDenormFlushToZeroFloat16, "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat16-06299"},
         {shaderDenormFlushToZeroFloat32, "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat32-06300"},
         {shaderDenormFlushToZeroFloat64, "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat64-06301"}}}},
      {Mode::RoundingModeRTE,
       {{{shaderRoundingModeRTEFloat16, "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat16-06302"},
         {shaderRoundingModeRTEFloat32, "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat32-06303"},
         {shaderRoundingModeRTEFloat64, "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat64-06304"}}}},
      {Mode::RoundingModeRTZ,
       {{{shaderRoundingModeRTZFloat16, "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat16-06305"},
         {shaderRoundingModeRTZFloat32, "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat32-06306"},
         {shaderRoundingModeRTZFloat64, "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat64-06307"}}}},
  });
}();

// Two modes that not every device can give to floats of different widths at once.
struct Independence {
  Mode one;
  Mode other;
  Member member;
  std::string_view vuid_if_32_bit_only;
  std::string_view vuid_if_none;
};

constexpr auto independences = std::to_array<Independence>(
    {{Mode::DenormPreserve, Mode::DenormFlushToZero, Member::denormBehaviorIndependence,
      "VUID-RuntimeSpirv-denormBehaviorIndependence-06289", "VUID-RuntimeSpirv-denormBehaviorIndependence-06290"},
     {Mode::RoundingModeRTE, Mode::RoundingModeRTZ, Member::roundingModeIndependence,
      "VUID-RuntimeSpirv-roundingModeIndependence-06291", "VUID-RuntimeSpirv-roundingModeIndependence-06292"}});

void add_independence_need(NeedList& list, const Shader& shader, const Independence& pair) {
  std::map<uint32_t, ExecutionMode> by_width;
  for (const ExecutionMode& mode : shader.modes_among({pair.one, pair.other}))
    by_width[mode.inst.number(2).value_or(0)] = mode;
  const Alternative for_all = flag(pair.member, "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL");
  const Alternative for_32_bits = flag(pair.member, "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY");
  for (const auto& [narrow, wide] : {std::pair(16U, 64U), std::pair(16U, 32U), std::pair(32U, 64U)}) {
    if (!by_width.contains(narrow) || !by_width.contains(wide) ||
        by_width[narrow].mode().number() == by_width[wide].mode().number())
      continue;
    list.add(token_of(by_width[wide].mode()), fmt::format("another mode for {} bits than for {}", wide, narrow),
             narrow == 32 || wide == 32 ? std::vector{for_32_bits, for_all} : std::vector{for_all},
             list.device.meets(for_32_bits) ? pair.vuid_if_32_bit_only : pair.vuid_if_none);
  }
}

void add_needs_of_mode(NeedList& list, const Shader& shader, ExecutionMode given) {
  const Mode mode = given.mode().as<Mode>().value_or(Mode::Max);
  const std::string name(enumerant_name(mode));
  const Token place = token_of(given.mode());
  for (const ModeFeature& row : mode_features)
    if (row.mode == mode && (row.stages & shader.stage) != 0) list.add(place, name, row.member, row.vuid);
  for (const ModeBound& row : mode_bounds)
    if (row.mode == mode && (row.stages & shader.stage) != 0) {
      const Operand count{given.inst, 2U + row.bound.axis};
      list.add_limit(token_of(count), fmt::format("{} {}", name, list.values.of(count).value), list.values.of(count),
                     row.bound);
    }
  const uint32_t width = given.inst.number(2).value_or(0);
  for (const FloatControl& row : float_controls)
    if (const WidthFeature* wanted = row.mode == mode ? for_width(row.features, width) : nullptr)
      list.add(place, fmt::format("{} for {} bits", name, width), wanted->member, wanted->vuid);
  if (mode == Mode::SubgroupUniformControlFlowKHR)
    list.add_stages(place, name, shader.stage, Member::subgroupSupportedStages,
                    "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379");
  if (mode == Mode::Isolines)
    list.add(place, name, unless_portability_subset(Member::tessellationIsolines),
             "VUID-RuntimeSpirv-tessellationShader-06326");
  if (mode == Mode::PointMode)
    list.add(place, name, unless_portability_subset(Member::tessellationPointMode),
             "VUID-RuntimeSpirv-tessellationShader-06327");
}

// Null for a stage whose workgroup has no limits that a VUID names.
const GridBounds* workgroup_bounds(Stages of_stage) {
  using enum Member;
  static constexpr GridBounds compute{
      maxComputeWorkGroupSize,
      {"VUID-RuntimeSpirv-x-06429", "VUID-RuntimeSpirv-y-06430", "VUID-RuntimeSpirv-z-06431"},
      {maxComputeWorkGroupInvocations, "VUID-RuntimeSpirv-x-06432"}};
  static constexpr GridBounds task{
      maxTaskWorkGroupSize,
      {"VUID-RuntimeSpirv-TaskEXT-07291", "VUID-RuntimeSpirv-TaskEXT-07292", "VUID-RuntimeSpirv-TaskEXT-07293"},
      {maxTaskWorkGroupInvocations, "VUID-RuntimeSpirv-TaskEXT-07294"}};
  static constexpr GridBounds mesh{
      maxMeshWorkGroupSize,
      {"VUID-RuntimeSpirv-MeshEXT-07295", "VUID-RuntimeSpirv-MeshEXT-07296", "VUID-RuntimeSpirv-MeshEXT-07297"},
      {maxMeshWorkGroupInvocations, "VUID-RuntimeSpirv-MeshEXT-07298"}};
  if (of_stage == stage::compute) return &compute;
  if (of_stage == stage::task) return &task;
  return of_stage == stage::mesh ? &mesh : nullptr;
}

void add_workgroup_needs(NeedList& list, const Shader& shader, const GridBounds& bounds) {
  // The built-in WorkgroupSize wins over the modes.
  Inst source = list.reflection.workgroup_size;
  const Shader::GivenModes modes = shader.modes_among({Mode::LocalSize, Mode::LocalSizeId});
  if (!source && modes.empty()) return;
  if (!source) source = modes.back().inst;
  std::vector<Amount> axes;
  for (const Operand axis : operands_from(source, source.result() ? 1 : 2)) axes.push_back(list.values.of(axis));
  if (axes.size() != 3 || source.op() == Op::SpecConstantOp) axes.assign(3, {1, Certainty::Unknown});
  // Compilers write both, and the mode is where a person looks.
  const bool is_repeated =
      !modes.empty() && std::ranges::equal(modes.back().arguments(), axes, [&](Operand given, Amount axis) {
        return list.values.of(given).value == axis.value;
      });
  list.add_grid(is_repeated ? token_of(modes.back().mode()) : Token{source}, "a workgroup", "invocations", axes,
                bounds);
}

}  // namespace

void add_mode_needs(NeedList& list, const Shader& shader) {
  const Token place = token_of(shader.entry.execution_model());
  for (const StageFeature& row : stage_features)
    if ((row.stages & shader.stage) != 0)
      list.add(place, fmt::format("the {} stage", stage_names(shader.stage).front()), row.member, row.vuid);
  if (shader.stage == stage::fragment && list.model.facts().declares(spv::Capability::TileShadingQCOM))
    list.add(place, "tile shading in the Fragment stage", Member::tileShadingFragmentStage,
             "VUID-RuntimeSpirv-TileShadingQCOM-10699");
  for (const ExecutionMode& mode : shader.modes) add_needs_of_mode(list, shader, mode);
  for (const Independence& pair : independences) add_independence_need(list, shader, pair);
  if (const GridBounds* bounds = workgroup_bounds(shader.stage)) add_workgroup_needs(list, shader, *bounds);
}

}  // namespace spvflow::vulkan
