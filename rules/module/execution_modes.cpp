#include <map>
#include <set>

#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule bad_execution_mode{
    "bad-execution-mode", Severity::Error,
    "An execution mode that is missing, is repeated, contradicts another, or is for another stage.",
    "A fragment shader names its origin, a geometry or mesh shader its primitives, and under Vulkan a compute shader its workgroup size.",
    R"(
         OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint Fragment %main "main"
 %void = OpTypeVoid
   %fn = OpTypeFunction %void
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn
         OpFunctionEnd)"};

enum class Presence : uint8_t { Optional, Required };

// Modes of which an entry point has at most one.
struct ModeChoice {
  Stages stages;
  Shader::Modes modes;
  Presence presence;
};

namespace mode_tables {
using enum spv::ExecutionMode;

const std::array<ModeChoice, 10> mode_choices = {
    {{stage::fragment, {OriginUpperLeft, OriginLowerLeft}, Presence::Required},
     {stage::fragment, {DepthGreater, DepthLess, DepthUnchanged}, Presence::Optional},
     {stage::tessellation, {SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd}, Presence::Optional},
     {stage::tessellation, {Triangles, Quads, Isolines}, Presence::Optional},
     {stage::tessellation, {VertexOrderCw, VertexOrderCcw}, Presence::Optional},
     {stage::geometry,
      {InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency},
      Presence::Required},
     {stage::geometry, {OutputPoints, OutputLineStrip, OutputTriangleStrip}, Presence::Required},
     {stage::mesh, {OutputPoints, OutputLinesEXT, OutputTrianglesEXT}, Presence::Required},
     {stage::mesh, {OutputVertices}, Presence::Required},
     {stage::mesh, {OutputPrimitivesEXT}, Presence::Required}}};

struct ModeStages {
  Shader::Modes modes;
  Stages stages;
};

const std::array<ModeStages, 9> stages_of_modes = {
    {{{OriginUpperLeft, OriginLowerLeft, PixelCenterInteger, EarlyFragmentTests, DepthReplacing, DepthGreater,
       DepthLess, DepthUnchanged},
      stage::fragment},
     {{PostDepthCoverage, StencilRefReplacingEXT, PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT,
       SampleInterlockOrderedEXT, SampleInterlockUnorderedEXT, ShadingRateInterlockOrderedEXT,
       ShadingRateInterlockUnorderedEXT},
      stage::fragment},
     {{Invocations, InputPoints, InputLines, InputLinesAdjacency, InputTrianglesAdjacency, OutputLineStrip,
       OutputTriangleStrip},
      stage::geometry},
     {{SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd, VertexOrderCw, VertexOrderCcw, PointMode, Quads,
       Isolines},
      stage::tessellation},
     {{Triangles}, stage::geometry | stage::tessellation},
     {{OutputPoints}, stage::geometry | stage::meshes},
     {{OutputVertices}, stage::geometry | stage::tessellation | stage::meshes},
     {{OutputLinesEXT, OutputTrianglesEXT, OutputPrimitivesEXT}, stage::meshes},
     {{LocalSize, LocalSizeId}, stage::workgroups | stage::kernel}}};

}  // namespace mode_tables

std::string either_mode(Shader::Modes modes) {
  std::vector<std::string_view> names;
  for (const spv::ExecutionMode mode : modes) names.push_back(enumerant_name(mode));
  return either_of(names);
}

void check_mode_choice(const DeclarationsContext& context, const Shader& shader, const ModeChoice& choice) {
  const std::vector<ExecutionMode> given = shader.modes_among(choice.modes);
  const auto other = std::ranges::find_if(
      given, [&](const ExecutionMode& mode) { return mode.mode().number() != given.front().mode().number(); });
  if (given.empty() && choice.presence == Presence::Required && context.declarations.complete) {
    Finding& finding = context.report(bad_execution_mode, shader.entry.function(), "{} needs the execution mode {}",
                                      shader.describe(context.model), either_mode(choice.modes));
    finding.needs_every_id();
    if (shader.stage == stage::fragment)
      finding.fix(adding(fmt::format("OpExecutionMode {} OriginUpperLeft", text_of(shader.entry.function()))));
  } else if (other != given.end()) {
    context
        .report(bad_execution_mode, other->mode(), "{} has only one of {}", shader.describe(context.model),
                either_mode(choice.modes))
        .note(given.front().mode(), "it also has this one");
  }
}

void check_repeats(const DeclarationsContext& context, const Shader& shader) {
  // Modes from extensions may be given once for each width or type.
  constexpr auto last_core_mode = static_cast<uint32_t>(spv::ExecutionMode::LocalSizeHintId);
  std::map<std::pair<uint32_t, uint32_t>, Inst> given;
  for (const ExecutionMode& mode : shader.modes) {
    const std::optional<uint32_t> number = mode.mode().number();
    if (!number) continue;
    const uint32_t subject = *number <= last_core_mode || mode.arguments().empty()
                                 ? 0
                                 : mode.inst.code().words[mode.inst.word_of(mode.arguments().front().position)];
    const auto [first, is_new] = given.try_emplace({*number, subject}, mode.inst);
    if (is_new) continue;
    Finding& finding = context.report(bad_execution_mode, mode.mode(), "{} already has the execution mode {}",
                                      shader.describe(context.model), text_of(mode.mode()));
    finding.note(first->second, "first given here");
    if (have_same_operands(mode.inst, first->second)) finding.fix(removing_repeat(mode.inst));
  }
}

bool has_workgroup_size_built_in(const DeclarationsContext& context) {
  for (const Inst inst : context.declarations.section.code)
    if (const Decorate decorate{inst}; inst.op() == Op::Decorate &&
                                       names(decorate.decoration(), spv::Decoration::BuiltIn) &&
                                       names(decorate.argument(0), spv::BuiltIn::WorkgroupSize))
      return true;
  return false;
}

void check_modes_of(const DeclarationsContext& context, const Shader& shader) {
  for (const ModeChoice& choice : mode_tables::mode_choices)
    if (choice.stages & shader.stage) check_mode_choice(context, shader, choice);
  for (const auto& [modes, stages] : mode_tables::stages_of_modes)
    for (const ExecutionMode& mode : (stages & shader.stage) ? std::vector<ExecutionMode>() : shader.modes_among(modes))
      context
          .report(bad_execution_mode, mode.mode(), "{} is for {}, not for {}", text_of(mode.mode()),
                  either_of(stage_names(stages)), shader.describe(context.model))
          .note(shader.entry.execution_model(), "its stage is set here");
  if (!context.target.is_vulkan()) return;
  for (const ExecutionMode& mode :
       shader.modes_among({spv::ExecutionMode::OriginLowerLeft, spv::ExecutionMode::PixelCenterInteger}))
    context.report(
        bad_execution_mode, mode.mode(), "Vulkan does not have the execution mode {} ({})", text_of(mode.mode()),
        names(mode.mode(), spv::ExecutionMode::OriginLowerLeft) ? "VUID-StandaloneSpirv-OriginLowerLeft-04653"
                                                                : "VUID-StandaloneSpirv-PixelCenterInteger-04654");
}

void check_workgroup_size(const DeclarationsContext& context, const Shader& shader) {
  const std::vector<ExecutionMode> sizes = shader.modes_among(
      {spv::ExecutionMode::LocalSize, spv::ExecutionMode::LocalSizeId, spv::ExecutionMode::TileShadingRateQCOM});
  if (!sizes.empty()) {
    // The last one counts.
    if (names(sizes.back().mode(), spv::ExecutionMode::LocalSize) &&
        std::ranges::any_of(sizes.back().arguments(), [](Operand size) { return size.number() == 0U; }))
      context.report(bad_execution_mode, sizes.back().mode(),
                     "a workgroup has at least one invocation along each axis");
  } else if (context.target.is_vulkan() && (shader.stage & (stage::compute | stage::mesh | stage::task))) {
    context
        .report(bad_execution_mode, shader.entry.function(),
                "{} needs LocalSize, LocalSizeId or a WorkgroupSize built-in (VUID-StandaloneSpirv-None-10685)",
                shader.describe(context.model))
        .fix(adding(fmt::format("OpExecutionMode {} LocalSize 1 1 1", text_of(shader.entry.function()))))
        .needs_every_id();
  }
}

void check_execution_modes(const DeclarationsContext& context) {
  const Declarations& declarations = context.declarations;
  std::set<Id> entered;
  const bool modes_give_size = declarations.complete && !has_workgroup_size_built_in(context);
  for (const Shader& shader : declarations.shaders) {
    if (entered.insert(shader.entry.function().id()).second) check_repeats(context, shader);
    if (shader.stage != 0) check_modes_of(context, shader);
    if (modes_give_size) check_workgroup_size(context, shader);
  }
  if (!declarations.complete || declarations.shaders.empty()) return;
  for (const Inst inst : declarations.section.code)
    if (const Operand function = ExecutionMode{inst}.entry_point(); inst.op() == Op::ExecutionMode &&
                                                                    context.model.definition(function.id()).sound() &&
                                                                    entered.insert(function.id()).second)
      context
          .report(bad_execution_mode, function, "{} is not an entry point, so it has no execution modes",
                  text_of(function))
          .needs_every_id();
}

}  // namespace

extern const Topic execution_modes_topic{.rules = {&bad_execution_mode}, .module = {check_execution_modes}};

}  // namespace spvflow
