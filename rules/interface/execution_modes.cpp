#include <map>
#include <set>

#include "analysis/base/small_set.h"
#include "rules/core/call_chains.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/interface/shared.h"

namespace spvflow {

const Rule rule::bad_execution_mode{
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

namespace {

const DiagnosticCode mode_missing{rule::bad_execution_mode, "missing"};
const DiagnosticCode mode_contradicts{rule::bad_execution_mode, "contradiction"};
const DiagnosticCode mode_repeated{rule::bad_execution_mode, "repeated"};
const DiagnosticCode mode_of_other_stage{rule::bad_execution_mode, "other-stage"};
const DiagnosticCode mode_not_in_vulkan{rule::bad_execution_mode, "not-in-vulkan"};
const DiagnosticCode mode_of_no_entry_point{rule::bad_execution_mode, "no-entry-point"};
const DiagnosticCode mode_wrong_opcode{rule::bad_execution_mode, "wrong-opcode"};
const DiagnosticCode mode_not_constant{rule::bad_execution_mode, "not-constant"};
const DiagnosticCode mode_mesh_overflows{rule::bad_execution_mode, "mesh-overflows"};
const DiagnosticCode mode_empty_mesh{rule::bad_execution_mode, "empty-mesh"};

enum class Presence : uint8_t { Optional, Required };

// Modes of which an entry point has at most one.
struct ModeChoice {
  Stages stages;
  Shader::Modes modes;
  Presence presence;
};

namespace mode_tables {
using enum spv::ExecutionMode;

const std::array<ModeChoice, 13> mode_choices = {
    {{stage::fragment, {OriginUpperLeft, OriginLowerLeft}, Presence::Required},
     {stage::fragment, {DepthGreater, DepthLess, DepthUnchanged}, Presence::Optional},
     {stage::fragment,
      {PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT, SampleInterlockOrderedEXT, SampleInterlockUnorderedEXT,
       ShadingRateInterlockOrderedEXT, ShadingRateInterlockUnorderedEXT},
      Presence::Optional},
     {stage::fragment,
      {StencilRefUnchangedFrontAMD, StencilRefGreaterFrontAMD, StencilRefLessFrontAMD},
      Presence::Optional},
     {stage::fragment,
      {StencilRefUnchangedBackAMD, StencilRefGreaterBackAMD, StencilRefLessBackAMD},
      Presence::Optional},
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
  std::string_view vuid;  // if it has one, the rule is Vulkan's alone
};

const std::array<ModeStages, 14> stages_of_modes = {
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
     {{NonCoherentColorAttachmentReadEXT, NonCoherentDepthAttachmentReadEXT, NonCoherentStencilAttachmentReadEXT,
       EarlyAndLateFragmentTestsAMD, StencilRefUnchangedFrontAMD, StencilRefGreaterFrontAMD, StencilRefLessFrontAMD,
       StencilRefUnchangedBackAMD, StencilRefGreaterBackAMD, StencilRefLessBackAMD, RequireFullQuadsKHR},
      stage::fragment},
     {{QuadDerivativesKHR}, stage::fragment | stage::compute},
     {{NonCoherentTileAttachmentReadQCOM}, stage::fragment, "VUID-StandaloneSpirv-Execution-10687"},
     {{TileShadingRateQCOM}, stage::compute, "VUID-StandaloneSpirv-Execution-10688"},
     {{LocalSizeHint, LocalSizeHintId, VecTypeHint, ContractionOff}, stage::kernel},
     {{LocalSize, LocalSizeId}, stage::workgroups | stage::kernel}}};

}  // namespace mode_tables

std::string either_mode(Shader::Modes modes) {
  std::vector<std::string_view> names;
  for (const spv::ExecutionMode mode : modes) names.push_back(enumerant_name(mode));
  return either_of(names);
}

void check_mode_choice(const DeclarationsContext& context, const Shader& shader, const ModeChoice& choice) {
  const Shader::GivenModes given = shader.modes_among(choice.modes);
  const auto other = std::ranges::find_if(
      given, [&](const ExecutionMode& mode) { return mode.mode().number() != given.front().mode().number(); });
  if (given.empty() && choice.presence == Presence::Required && context.declarations.complete) {
    Finding& finding = context.report(
        mode_missing, shader.entry.function(), "{} needs the execution mode {}", shader.describe(context.model),
        shader.stage == stage::fragment && context.target.is_vulkan() ? "OriginUpperLeft" : either_mode(choice.modes));
    finding.needs_every_id();
    if (shader.stage == stage::fragment)
      finding.fix(adding(fmt::format("OpExecutionMode {} OriginUpperLeft", text_of(shader.entry.function()))));
  } else if (other != given.end()) {
    context
        .report(mode_contradicts, other->mode(), "{} has only one of {}", shader.describe(context.model),
                either_mode(choice.modes))
        .note(given.front().mode(), "it also has this one");
  }
}

// Such a mode is given once for each width or type, which is its first operand.
bool is_mode_of_floats(const ExecutionMode& mode) {
  using enum spv::ExecutionMode;
  return is_one_of(mode.mode().as<spv::ExecutionMode>(), DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve,
                   RoundingModeRTE, RoundingModeRTZ, RoundingModeRTPINTEL, RoundingModeRTNINTEL,
                   FloatingPointModeALTINTEL, FloatingPointModeIEEEINTEL, FPFastMathDefault);
}

void check_repeats(const DeclarationsContext& context, const Shader& shader) {
  if (shader.modes.size() < 2) return;
  std::map<std::pair<uint32_t, uint32_t>, Inst> given;
  for (const ExecutionMode& mode : shader.modes) {
    const std::optional<uint32_t> number = mode.mode().number();
    if (!number) continue;
    const uint32_t subject = !is_mode_of_floats(mode) || mode.arguments().empty()
                                 ? 0
                                 : mode.inst.code().words[mode.inst.word_of(mode.arguments().front().position)];
    const auto [first, is_new] = given.try_emplace({*number, subject}, mode.inst);
    if (is_new) continue;
    Finding& finding = context.report(mode_repeated, mode.mode(), "{} already has the execution mode {}",
                                      shader.describe(context.model), text_of(mode.mode()));
    finding.note(first->second, "first given here");
    if (have_same_operands(mode.inst, first->second)) finding.fix(removing_repeat(mode.inst));
  }
}

void check_mode_in_vulkan(const DeclarationsContext& context, const Shader& shader, const ExecutionMode& mode) {
  using enum spv::ExecutionMode;
  const std::optional<spv::ExecutionMode> kind = mode.mode().as<spv::ExecutionMode>();
  if (is_one_of(kind, OriginLowerLeft, PixelCenterInteger))
    context.report(mode_not_in_vulkan, mode.mode(), "Vulkan does not have the execution mode {}", text_of(mode.mode()))
        .cite(kind == OriginLowerLeft ? "VUID-StandaloneSpirv-OriginLowerLeft-04653"
                                      : "VUID-StandaloneSpirv-PixelCenterInteger-04654");
  if (shader.stage == stage::mesh && is_one_of(kind, OutputVertices, OutputPrimitivesEXT) &&
      mode.arguments().front().number() == 0U)
    context
        .report(mode_empty_mesh, mode.arguments().front(), "the {} of {} is at least 1", text_of(mode.mode()),
                shader.describe(context.model))
        .cite(kind == OutputVertices ? "VUID-StandaloneSpirv-MeshEXT-07330" : "VUID-StandaloneSpirv-MeshEXT-07331");
}

void check_modes_of(const DeclarationsContext& context, const Shader& shader) {
  for (const ModeChoice& choice : mode_tables::mode_choices)
    if ((choice.stages & shader.stage) && !shader.entry.is_conditional() &&
        (choice.presence == Presence::Required || shader.modes.size() > 1))
      check_mode_choice(context, shader, choice);
  for (const ExecutionMode& mode : shader.modes) {
    const auto kind = mode.mode().as<spv::ExecutionMode>().value_or(spv::ExecutionMode::Max);
    for (const auto& [modes, stages, vuid] : mode_tables::stages_of_modes)
      if (!(stages & shader.stage) && std::ranges::count(modes, kind) > 0 &&
          (vuid.empty() || context.target.is_vulkan()))
        context
            .report(mode_of_other_stage, mode.mode(), "{} is for {}, not for {}", text_of(mode.mode()),
                    either_of(stage_names(stages)), shader.describe(context.model))
            .cite(std::string(vuid))
            .note(shader.entry.execution_model(), "its stage is set here");
  }
  if (context.target.is_vulkan())
    for (const ExecutionMode& mode : shader.modes) check_mode_in_vulkan(context, shader, mode);
}

void check_mode_operands(const Context& context, Inst inst) {
  const ExecutionMode mode{inst};
  const bool takes_ids = !mode.arguments().empty() && mode.arguments().front().id();
  if (takes_ids != (inst.op() == Op::ExecutionModeId)) {
    const std::string_view wanted = takes_ids ? "OpExecutionModeId" : "OpExecutionMode";
    Finding& finding =
        context
            .report(mode_wrong_opcode, opcode_span(inst), "{} takes {}, so it is given with {}", text_of(mode.mode()),
                    takes_ids ? "ids" : "no ids", wanted)
            .fix([inst, wanted](Fixer& fixer) {
              fixer.offer(fmt::format("Use {}", wanted), Safety::Safe).replace(opcode_span(inst), std::string(wanted));
            });
    if (names(mode.mode(), spv::ExecutionMode::MaximumRegistersIdINTEL) || names(mode.mode(), opacity_micromap_mode))
      finding.tolerate();
    return;
  }
  // The first of these has rules of its own, and spirv-val does not look at the operand of the second.
  if (!takes_ids || names(mode.mode(), spv::ExecutionMode::FPFastMathDefault) ||
      names(mode.mode(), spv::ExecutionMode::MaximumRegistersIdINTEL))
    return;
  for (const Operand argument : mode.arguments())
    if (const Defined given = context.model.definition(argument.id());
        given.sound() && !given.is(trait::constant) &&
        !is_one_of(given.op(), Op::ConstantStringAMDX, Op::SpecConstantStringAMDX)) {
      context
          .report(mode_not_constant, argument, "{} takes constants, but {} is {}", text_of(mode.mode()),
                  text_of(argument), kind_in_words(given))
          .note_definition(argument.id(), "defined here");
      return;
    }
}

// That has an error of its own, and most likely the stage is what is wrong, not its modes.
bool lacks_capability_of_stage(const DeclarationsContext& context, const Shader& shader) {
  const Entry* entry = context.model.grammar()
                           .kind(kind_of<spv::ExecutionModel>)
                           .enumerants.find(shader.entry.execution_model().number().value_or(0));
  return entry && context.facts.is_whole() && !entry->availability.capabilities.empty() &&
         !context.facts.capabilities.contains_any(entry->availability.capabilities);
}

// A mesh shader sets no more vertices and primitives than its modes make room for.
constexpr Demand::Kind room_for_vertices{"room for a number of vertices"};
constexpr Demand::Kind room_for_primitives{"room for a number of primitives"};

void demand_room_for_mesh(const Context& context, Inst inst) {
  if (context.model.constant(inst.id(0))) context.demand({&room_for_vertices, inst.op(), inst.id(0)});
  if (context.model.constant(inst.id(1))) context.demand({&room_for_primitives, inst.op(), inst.id(1)});
}

void check_room_for_mesh(const DeclarationsContext& context, const Shader& shader, CallGraph::Visited& visited) {
  for (const Summary* summary : context.calls.called_from(std::array{shader.entry.function().id()}, visited))
    for (const Demand& demand : summary->demands) {
      const bool of_vertices = demand.kind == &room_for_vertices;
      if ((!of_vertices && demand.kind != &room_for_primitives) ||
          !context.module.definition(summary->function).reliable())
        continue;
      const std::optional<uint64_t> count = context.model.constant(demand.id).bits();
      const uint32_t position = of_vertices ? 0 : 1;
      for (const ExecutionMode& mode : shader.modes_among(
               {of_vertices ? spv::ExecutionMode::OutputVertices : spv::ExecutionMode::OutputPrimitivesEXT})) {
        const Operand room = mode.arguments().front();
        if (count <= room.bits()) continue;
        const Inst setter = find_in_function(context.module, summary->function, [&](Inst inst) {
          return inst.op() == Op::SetMeshOutputsEXT && inst.id(position) == demand.id;
        });
        context
            .report(mode_mesh_overflows, Operand{setter, position}, "this sets {} {}, but {} has room for {}",
                    count.value_or(0), of_vertices ? "vertices" : "primitives", shader.describe(context.model),
                    text_of(room))
            .note(room, fmt::format("{} is given here", text_of(mode.mode())))
            .cite(of_vertices ? "VUID-RuntimeSpirv-MeshEXT-07332" : "VUID-RuntimeSpirv-MeshEXT-07333");
      }
    }
}

void check_execution_modes(const DeclarationsContext& context) {
  const Declarations& declarations = context.declarations;
  SmallSet<Id> entered;
  CallGraph::Visited visited;
  for (const Shader& shader : declarations.plain_and_conditional_shaders()) {
    if (shader.stage == stage::mesh) check_room_for_mesh(context, shader, visited);
    if (entered.insert(shader.entry.function().id())) check_repeats(context, shader);
    if (shader.stage != 0 && !lacks_capability_of_stage(context, shader)) check_modes_of(context, shader);
  }
  // Unless it is a library or has graphs, a module without an entry point has an error for that.
  if (!declarations.complete || (!context.facts.has_entry_point && !context.facts.declares(spv::Capability::Linkage) &&
                                 !context.facts.declares(spv::Capability::GraphARM)))
    return;
  for (const Inst inst : declarations.section.code) {
    if (inst.is(trait::annotation | trait::type)) break;
    if (const Operand function = ExecutionMode{inst}.entry_point();
        is_one_of(inst.op(), Op::ExecutionMode, Op::ExecutionModeId) &&
        context.model.definition(function.id()).sound() && entered.insert(function.id()))
      context
          .report(mode_of_no_entry_point, function, "{} is not an entry point, so it has no execution modes",
                  text_of(function))
          .needs_every_id();
  }
}

}  // namespace

extern const Topic execution_modes_topic{
    .rules = {&rule::bad_execution_mode},
    .instruction = {on({Op::ExecutionMode, Op::ExecutionModeId}, check_mode_operands),
                    on({Op::SetMeshOutputsEXT}, demand_room_for_mesh)},
    .module = {check_execution_modes},
    .leaves_demands = true};

}  // namespace spvflow
