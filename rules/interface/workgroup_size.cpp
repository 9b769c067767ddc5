// The size of a workgroup, which a WorkgroupSize built-in gives, or else an execution mode.

#include <bit>

#include "analysis/flow/strays.h"
#include "rules/core/call_chains.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/interface/built_in_rows.h"
#include "rules/interface/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode workgroup_size_missing{rule::bad_execution_mode, "no-workgroup-size",
                                            "VUID-StandaloneSpirv-None-10685"};
const DiagnosticCode workgroup_size_zero{rule::bad_execution_mode, "empty-workgroup"};
const DiagnosticCode workgroup_size_by_id{rule::bad_execution_mode, "local-size-id"};
const DiagnosticCode workgroup_size_quads{rule::bad_execution_mode, "derivative-quads",
                                          "VUID-StandaloneSpirv-DerivativeGroupQuadsKHR-10151"};
const DiagnosticCode workgroup_size_linear{rule::bad_execution_mode, "derivative-linear",
                                           "VUID-StandaloneSpirv-DerivativeGroupLinearKHR-10152"};
const DiagnosticCode workgroup_size_and_tiles{rule::bad_execution_mode, "tile-rate-and-size",
                                              "VUID-StandaloneSpirv-TileShadingRateQCOM-10692"};
const DiagnosticCode workgroup_matrix_without_size{rule::bad_execution_mode, "matrix-without-size"};
const DiagnosticCode workgroup_matrix_above_size{rule::bad_execution_mode, "matrix-above-size"};
const DiagnosticCode workgroup_tile_rate{rule::bad_execution_mode, "tile-rate"};
const DiagnosticCode workgroup_size_type{rule::vulkan_built_in, "workgroup-size-type",
                                         "VUID-WorkgroupSize-WorkgroupSize-04427"};
const DiagnosticCode workgroup_size_stage{rule::vulkan_built_in, "workgroup-size-stage",
                                          "VUID-WorkgroupSize-WorkgroupSize-04425"};

constexpr Demand::Kind reads_workgroup_size{"a workgroup's size"};

using WorkgroupAxes = std::array<uint64_t, 3>;

// Of the last three operands. None unless all are fixed.
std::optional<WorkgroupAxes> workgroup_axes(const Model& model, Inst inst) {
  WorkgroupAxes axes{};
  const bool is_composite = inst.op() == Op::ConstantComposite;
  if (inst.operand_count() != axes.size() + (is_composite ? 1 : 2)) return std::nullopt;
  for (uint32_t i = 0; i < axes.size(); ++i) {
    const Operand axis{inst, i + (is_composite ? 1 : 2)};
    const std::optional<uint64_t> size = axis.id() ? model.constant(axis.id()).bits() : axis.bits();
    if (!size || (axis.id() && model.type_of(axis.id()).op() != Op::TypeInt)) return std::nullopt;
    axes[i] = *size;
  }
  return axes;
}

void check_workgroup_axes(const DeclarationsContext& context, const Shader& shader, Inst source) {
  const std::optional<WorkgroupAxes> axes = workgroup_axes(context.model, source);
  if (!axes) return;
  const auto [x, y, z] = *axes;
  const auto span = [&] { return source.result() ? head_span(source) : Span(ExecutionMode{source}.mode()); };
  if (x == 0 || y == 0 || z == 0) {
    context.report(workgroup_size_zero, span(), "a workgroup has at least one invocation along each axis")
        .once_for({Cause::Kind::Decorations, source.result() ? source.result() : shader.entry.function().id()});
    return;
  }
  for (const ExecutionMode& mode : shader.modes) {
    const bool lacks_quads =
        names(mode.mode(), spv::ExecutionMode::DerivativeGroupQuadsKHR) && (x % 2 != 0 || y % 2 != 0);
    if (!lacks_quads && (!names(mode.mode(), spv::ExecutionMode::DerivativeGroupLinearKHR) || x * y * z % 4 == 0))
      continue;
    context
        .report(lacks_quads ? workgroup_size_quads : workgroup_size_linear, span(),
                "{} needs {}, but this workgroup is {} by {} by {}", text_of(mode.mode()),
                lacks_quads ? "an even width and height" : "a multiple of 4 invocations", x, y, z)
        .note(mode.mode(), "the mode is given here");
    return;
  }
}

void check_size_modes_in_vulkan(const DeclarationsContext& context, const Shader& shader,
                                std::span<const ExecutionMode> sizes) {
  constexpr MinorVersion of_vulkan_1_3 = 6;
  const Target& target = context.target;
  for (const ExecutionMode& size : sizes)
    if (names(size.mode(), spv::ExecutionMode::LocalSizeId) && target.environment->highest < of_vulkan_1_3 &&
        !target.options.allow_localsizeid)
      context.report(
          workgroup_size_by_id, size.mode(),
          "LocalSizeId needs Vulkan 1.3, or the feature maintenance4; if the device has that, pass --allow-localsizeid");
  for (const ExecutionMode& rate : shader.modes_among({spv::ExecutionMode::TileShadingRateQCOM})) {
    if (!sizes.empty())
      context
          .report(workgroup_size_and_tiles, sizes.front().mode(),
                  "{} takes its size from TileShadingRateQCOM, so it has no {}", shader.describe(context.model),
                  text_of(sizes.front().mode()))
          .note(rate.mode(), "it is given here");
    for (const Operand axis : rate.arguments() | std::views::take(2))
      if (std::popcount(axis.number().value_or(0)) > 1)
        context.report(workgroup_tile_rate, axis, "the x and y of TileShadingRateQCOM are powers of 2, but this is {}",
                       text_of(axis));
  }
}

// The id that is decorated as the built-in, or none.
Id workgroup_size_built_in(const DeclarationsContext& context) {
  const auto gives_it = [](const Decoration& one) {
    return one.kind == spv::Decoration::BuiltIn && one.value == static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize);
  };
  if (std::ranges::none_of(context.model.all_decorations(), gives_it)) return {};
  for (const Inst inst : context.declarations.section.code) {
    if (inst.is(trait::type)) break;
    if (const Decorate decorate{inst}; inst.op() == Op::Decorate &&
                                       names(decorate.decoration(), spv::Decoration::BuiltIn) &&
                                       names(decorate.argument(0), spv::BuiltIn::WorkgroupSize))
      return decorate.target().id();
  }
  return {};
}

void check_workgroup_size_built_in(const DeclarationsContext& context, Inst constant) {
  constexpr BuiltInType wanted{Op::TypeInt, 3};
  if (!wanted.suits(context.model, context.model.type(constant.type())))
    context.report(workgroup_size_type, head_span(constant), "WorkgroupSize is {}, but {} is {}", wanted.words(),
                   context.model.name(constant.result()), type_in_words(context.model, constant.type()));
  CallChains chains(context);
  CallGraph::Visited visited;
  for (const Shader& shader : context.declarations.shaders) {
    if (shader.stage == 0 || (shader.stage & stage::workgroups)) continue;
    for (const Summary* summary : context.calls.called_from(std::array{shader.entry.function().id()}, visited))
      if (std::ranges::count(summary->demands, &reads_workgroup_size, &Demand::kind) > 0 &&
          context.module.definition(summary->function).reliable())
        chains.note(context.report(workgroup_size_stage, chains.first_use(summary->function, constant.result()),
                                   "{} is the WorkgroupSize, but {} has no workgroup",
                                   context.model.name(constant.result()), shader.describe(context.model)),
                    shader, summary->function);
  }
}

// A matrix that a whole workgroup holds needs the size of that, and needs it first.
void check_workgroup_matrices(const DeclarationsContext& context) {
  const Model& model = context.model;
  if (!context.facts.declares(spv::Capability::CooperativeMatrixKHR) &&
      !context.facts.declares(spv::Capability::CooperativeMatrixNV))
    return;
  const auto is_of_workgroup = [&](Inst inst) {
    return is_one_of(inst.op(), Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV) &&
           model.constant(inst.id(1)).bits() == static_cast<uint64_t>(spv::Scope::Workgroup);
  };
  const Inst matrix = ends_of(context.declarations.section.code, is_of_workgroup).first;
  for (const Shader& shader : matrix ? std::span(context.declarations.shaders) : std::span<const Shader>()) {
    const Shader::GivenModes sizes =
        shader.modes_among({spv::ExecutionMode::LocalSize, spv::ExecutionMode::LocalSizeId});
    if (sizes.empty()) {
      context
          .report(workgroup_matrix_without_size, Operand{matrix, 1},
                  "{} belongs to a whole workgroup, so {} needs LocalSize or LocalSizeId", model.name(matrix.result()),
                  shader.describe(model))
          .needs_every_id();
      return;
    }
    for (const Operand axis : sizes.back().arguments())
      if (const Defined size = model.definition(axis.id()); size.sound() && !size.comes_before(matrix)) {
        context
            .report(workgroup_matrix_above_size, head_span(matrix),
                    "{} belongs to a whole workgroup, so its size {} must be defined first",
                    model.name(matrix.result()), model.name(axis.id()))
            .note_definition(axis.id(), "defined here");
        return;
      }
  }
}

void check_workgroup_sizes(const DeclarationsContext& context) {
  if (context.declarations.shaders.empty()) return;
  if (context.declarations.complete && (context.facts.declares(spv::Capability::CooperativeMatrixKHR) ||
                                        context.facts.declares(spv::Capability::CooperativeMatrixNV)))
    check_workgroup_matrices(context);
  const Id built_in = workgroup_size_built_in(context);
  const Inst constant = context.model.constant(built_in) ? context.module.definition(built_in).inst() : Inst();
  const bool is_vulkan = context.target.is_vulkan();
  if (constant && is_vulkan) check_workgroup_size_built_in(context, constant);
  for (const Shader& shader : context.declarations.shaders) {
    const Shader::GivenModes sizes =
        shader.modes_among({spv::ExecutionMode::LocalSize, spv::ExecutionMode::LocalSizeId});
    if (is_vulkan) check_size_modes_in_vulkan(context, shader, sizes);
    if (constant && constant.op() == Op::ConstantComposite) check_workgroup_axes(context, shader, constant);
    if (built_in || !context.declarations.complete) continue;
    if (!sizes.empty()) {
      check_workgroup_axes(context, shader, sizes.back().inst);  // the last one counts
    } else if (is_vulkan && (shader.stage & stage::workgroups) &&
               shader.modes_among({spv::ExecutionMode::TileShadingRateQCOM}).empty()) {
      context
          .report(workgroup_size_missing, shader.entry.function(),
                  "{} needs LocalSize, LocalSizeId or a WorkgroupSize built-in", shader.describe(context.model))
          .fix(adding(fmt::format("OpExecutionMode {} LocalSize 1 1 1", text_of(shader.entry.function()))))
          .needs_every_id();
    }
  }
}

void demand_workgroup_size(const Context& context, Inst inst) {
  for (const Id id : inst.operand_ids())
    if (is_one_of(context.model.definition(id).op(), Op::ConstantComposite, Op::SpecConstantComposite) &&
        context.model.decoration_value(id, spv::Decoration::BuiltIn) ==
            static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
      context.demand({&reads_workgroup_size, inst.op()});
}

}  // namespace

extern const Topic workgroup_size_topic{.instruction = {on({Op::CopyObject, Op::CompositeExtract, Op::VectorShuffle,
                                                            Op::IMul, Op::UDiv, Op::UMod, Op::ConvertUToF},
                                                           demand_workgroup_size, Needs::SoundText)
                                                            .only(in_vulkan)},
                                        .module = {check_workgroup_sizes},
                                        .leaves_demands = true};

}  // namespace spvflow
