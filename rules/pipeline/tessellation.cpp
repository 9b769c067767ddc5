// The execution modes that the two tessellation stages share. Either may give each.

#include "rules/pipeline/stage.h"

namespace spvflow {
namespace {

const DiagnosticCode tessellation_mode_missing{rule::stage_mismatch, "no-tessellation-mode"};
const DiagnosticCode tessellation_modes_differ{rule::stage_mismatch, "tessellation-mode"};

std::string tessellation_mode_in_words(ExecutionMode mode) {
  const std::optional<uint32_t> count = mode.inst.number(2);
  return fmt::format("{}{}", enumerant_name(mode.mode().as<spv::ExecutionMode>().value_or(spv::ExecutionMode::Max)),
                     count ? fmt::format(" {}", *count) : "");
}

}  // namespace

void check_tessellation_modes(const ModuleContext& context, const PipelineStage& control,
                              const PipelineStage& evaluation) {
  const auto check = [&](Shader::Modes choices, std::string_view what, const char* if_missing,
                         const char* if_different) {
    const Shader::GivenModes earlier = control.shader->modes_among(choices);
    const Shader::GivenModes own = evaluation.shader->modes_among(choices);
    if (earlier.empty() && own.empty() && control.reflection->declarations.complete &&
        evaluation.reflection->declarations.complete) {
      Finding& finding = context.report(tessellation_mode_missing, evaluation.shader->entry.execution_model(),
                                        "one of the two tessellation stages needs {}", what);
      control.note(finding, control.shader->entry.execution_model(), "this is the other");
      finding.cite(if_missing).needs_every_id().presumes_vulkan = true;
    } else if (!earlier.empty() && !own.empty() &&
               tessellation_mode_in_words(earlier.back()) != tessellation_mode_in_words(own.back())) {
      Finding& finding = context.report(
          tessellation_modes_differ, own.back().mode(), "this stage has {}, but the control stage has {}",
          tessellation_mode_in_words(own.back()), tessellation_mode_in_words(earlier.back()));
      control.note(finding, earlier.back().mode(), "it is given here");
      finding.cite(if_different).presumes_vulkan = true;
    }
  };
  using enum spv::ExecutionMode;
  check({Triangles, Quads, Isolines}, "Triangles, Quads or Isolines", "VUID-VkGraphicsPipelineCreateInfo-pStages-00732",
        "VUID-VkGraphicsPipelineCreateInfo-pStages-00733");
  check({OutputVertices}, "OutputVertices", "VUID-VkGraphicsPipelineCreateInfo-pStages-00734",
        "VUID-VkGraphicsPipelineCreateInfo-pStages-00735");
}

}  // namespace spvflow
