#pragma once

#include "analysis/vulkan/interface.h"
#include "analysis/vulkan/pipeline.h"
#include "rules/core/module_context.h"
#include "rules/core/pipeline_rules.h"

// Each module of a pipeline is checked in its turn, and gets the findings that lie in it.
namespace spvflow {

// An entry point as a stage of a pipeline.
struct PipelineStage {
  const vulkan::Reflection* reflection;
  const Shader* shader;
  const vulkan::Pipeline::File* file;  // null for the one being checked

  const Model& model() const { return reflection->model; }
  // "Fragment".
  std::string_view name() const { return stage_names(shader->stage).front(); }
  bool is_in(const ModuleContext& context) const { return &reflection->module == &context.module; }
  // Adds a note in this stage's module, whichever file that is in.
  void note(Finding& finding, Span span, std::string message) const;
  // "%color", or "member 1 (`color`) of %block".
  std::string name_of(const vulkan::Part& part) const;
};

// The outputs of a module that a later stage takes, and those that none does.
struct OutputUses {
  std::set<Id> taken;
  std::map<Id, std::string_view> ignored;  // with the name of the next stage
};

// For the inputs of `next`, which comes directly after `previous`.
void check_stage_inputs(const ModuleContext& context, const PipelineStage& previous, const PipelineStage& next);
// `next` is null if that stage cannot be read.
void note_output_uses(const PipelineStage& previous, const PipelineStage* next, OutputUses& uses);
void report_unread_outputs(const ModuleContext& context, const OutputUses& uses);

// `task` is null if the pipeline has none.
void check_task_payload(const ModuleContext& context, const PipelineStage* task, const PipelineStage& mesh);
void check_tessellation_modes(const ModuleContext& context, const PipelineStage& control,
                              const PipelineStage& evaluation);

// Of all the stages, in the order in which they run.
void check_shared_bindings(const ModuleContext& context, std::span<const PipelineStage> stages);
void check_shared_push_constants(const ModuleContext& context, std::span<const PipelineStage> stages);

}  // namespace spvflow
