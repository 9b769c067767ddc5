// Finds the pipelines that a module is part of, and puts their stages in order.

#include "analysis/base/spelling.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/topic.h"
#include "rules/pipeline/stage.h"

namespace spvflow {
namespace {

const DiagnosticCode pipeline_lacks_stage{rule::stage_mismatch, "missing-stage"};
const DiagnosticCode pipeline_partly_unknown{rule::left_unchecked, "pipeline-stage"};

// Those that pass values on, in the order in which they run.
constexpr std::array graphics_order = {stage::vertex,
                                       stage::tessellation_control,
                                       stage::tessellation_evaluation,
                                       stage::geometry,
                                       stage::task_nv,
                                       stage::task,
                                       stage::mesh_nv,
                                       stage::mesh,
                                       stage::fragment};

ptrdiff_t place_in_pipeline(Stages one) { return std::ranges::find(graphics_order, one) - graphics_order.begin(); }

struct GatheredPipeline {
  std::vector<PipelineStage> stages;
  Stages unread = 0;  // those that it has, or may have, in a form that cannot be read

  const PipelineStage* find(Stages kind) const {
    const auto found = std::ranges::find(stages, kind, [](const PipelineStage& one) { return one.shader->stage; });
    return found == stages.end() ? nullptr : &*found;
  }
  bool may_have(Stages kind) const { return find(kind) != nullptr || (unread & kind) != 0; }

  // 0 if there is none.
  Stages before(Stages kind) const {
    for (ptrdiff_t at = place_in_pipeline(kind); at-- > 0;)
      if (may_have(graphics_order.at(at))) return graphics_order.at(at);
    return 0;
  }
  Stages after(Stages kind) const {
    for (auto at = static_cast<size_t>(place_in_pipeline(kind)) + 1; at < graphics_order.size(); ++at)
      if (may_have(graphics_order.at(at))) return graphics_order.at(at);
    return 0;
  }
};

class PipelineCheck {
 public:
  explicit PipelineCheck(const ModuleContext& context) : context_(context) {}

  void run() {
    if (context_.asked.pipeline) {
      check(of_named_files(*context_.asked.pipeline));
    } else {
      std::set<std::string_view> names;
      for (const Attachment& attachment : context_.module.origin().attachments)
        if (attachment.pipeline_stages.size() > 1 && names.insert(attachment.pipeline).second)
          check(of_script(attachment));
    }
    report_unread_outputs(context_, uses_);
  }

 private:
  const vulkan::Reflection& reflect(const Module& module) {
    return reflections_.try_emplace(&module, module, &module == &context_.module ? &context_.calls : nullptr)
        .first->second;
  }

  GatheredPipeline of_named_files(const vulkan::Pipeline& given) {
    GatheredPipeline pipeline;
    const auto add = [&](const Document& document, const vulkan::Pipeline::File* file) {
      if (!document.has_code()) pipeline.unread = stage::all;
      for (const auto& module : document.modules()) {
        if (!module->facts().has_code) continue;
        const vulkan::Reflection& reflection = reflect(*module);
        if (reflection.declarations.shaders.empty() && !reflection.declarations.complete) pipeline.unread = stage::all;
        for (const Shader& shader : reflection.declarations.shaders)
          if (shader.stage != 0) pipeline.stages.push_back({&reflection, &shader, file});
      }
    };
    add(context_.document, nullptr);
    for (const vulkan::Pipeline::File& file : given.others) add(*file.document, &file);

    const auto is_chosen = [&](const PipelineStage& one) {
      return std::ranges::count(given.entry_points, one.shader->entry.name().string()) > 0;
    };
    Stages chosen = 0;
    for (const PipelineStage& one : pipeline.stages) chosen |= is_chosen(one) ? one.shader->stage : 0;
    std::erase_if(pipeline.stages,
                  [&](const PipelineStage& one) { return (one.shader->stage & chosen) != 0 && !is_chosen(one); });
    if (context_.module.facts().fidelity != Fidelity::Exact) report_unread_module("is not written out whole");
    return pipeline;
  }

  GatheredPipeline of_script(const Attachment& own) {
    GatheredPipeline pipeline;
    for (const spv::ExecutionModel model : own.pipeline_stages) pipeline.unread |= stage_of(model);
    for (const auto& module : context_.document.modules())
      for (const Attachment& attachment : module->origin().attachments) {
        if (attachment.pipeline != own.pipeline || !module->facts().has_code) continue;
        const vulkan::Reflection& reflection = reflect(*module);
        const auto shader = std::ranges::find_if(reflection.declarations.shaders, [&](const Shader& one) {
          return one.stage != 0 && one.stage == stage_of(attachment.stage) &&
                 one.entry.name().string() == attachment.entry_point;
        });
        if (shader != reflection.declarations.shaders.end()) {
          pipeline.stages.push_back({&reflection, &*shader, nullptr});
          pipeline.unread &= ~shader->stage;
        } else if (module.get() == &context_.module && reflection.declarations.complete) {
          report_unread_module(fmt::format("has no {} entry point named {}", enumerant_name(attachment.stage),
                                           in_backticks(attachment.entry_point)));
        }
      }
    return pipeline;
  }

  void report_unread_module(std::string_view why) {
    const Inst first = context_.module.sections().front()->code.first;
    if (first && !std::exchange(is_said_unread_, true))
      context_.report(pipeline_partly_unknown, opcode_span(first),
                      "this module {}, so it is not matched with the other stages", why);
  }

  void check(GatheredPipeline pipeline) {
    // Every file must put the stages in one order, also those that Vulkan does not order.
    std::ranges::stable_sort(pipeline.stages, {}, [&](const PipelineStage& one) {
      const size_t file = one.file                  ? one.file->position
                          : context_.asked.pipeline ? context_.asked.pipeline->position
                                                    : 0;
      return std::pair(place_in_pipeline(one.shader->stage), file);
    });
    std::vector<const Shader*> all;
    for (const PipelineStage& one : pipeline.stages) {
      all.push_back(one.shader);
      if (!one.is_in(context_) || std::ranges::count(graphics_order, one.shader->stage) == 0) continue;
      check_place(pipeline, one);
      if (const Stages next = pipeline.after(one.shader->stage)) note_output_uses(one, pipeline.find(next), uses_);
    }
    if (!checked_wholes_.insert(all).second) return;
    check_shared_bindings(context_, pipeline.stages);
    check_shared_push_constants(context_, pipeline.stages);
  }

  void check_place(const GatheredPipeline& pipeline, const PipelineStage& own) {
    const Stages kind = own.shader->stage;
    const Stages before = pipeline.before(kind);
    const PipelineStage* previous = pipeline.find(before);
    if ((before != 0 && !previous) || !checked_pairs_.emplace(previous ? previous->shader : nullptr, own.shader).second)
      return;
    if (kind == stage::mesh) check_task_payload(context_, previous, own);
    if ((kind & (stage::vertex | stage::workgroups)) != 0) return;
    if (!previous) {
      context_.report(pipeline_partly_unknown, own.shader->entry.execution_model(),
                      "no stage before the {} stage is given, so its inputs are not matched", own.name());
      return;
    }
    if (kind == stage::tessellation_evaluation && before != stage::tessellation_control)
      return report_gap(*previous, own, "TessellationControl", "VUID-VkGraphicsPipelineCreateInfo-pStages-00730");
    if (kind != stage::tessellation_evaluation && before == stage::tessellation_control)
      return report_gap(*previous, own, "TessellationEvaluation", "VUID-VkGraphicsPipelineCreateInfo-pStages-00729");
    if (is_one_of(before, stage::task, stage::task_nv))
      return report_gap(*previous, own, "mesh", "VUID-VkGraphicsPipelineCreateInfo-stage-02096");
    if (kind == stage::tessellation_evaluation) check_tessellation_modes(context_, *previous, own);
    check_stage_inputs(context_, *previous, own);
  }

  void report_gap(const PipelineStage& previous, const PipelineStage& own, std::string_view missing,
                  const char* vuid) const {
    Finding& finding =
        context_.report(pipeline_lacks_stage, own.shader->entry.execution_model(),
                        "the pipeline needs a {} stage between {} and {}", missing, previous.name(), own.name());
    previous.note(finding, previous.shader->entry.execution_model(), "this is the stage before");
    finding.cite(vuid).presumes_vulkan = true;
  }

  const ModuleContext& context_;
  std::map<const Module*, vulkan::Reflection> reflections_;
  // Pipelines of a script often share shaders.
  std::set<std::pair<const Shader*, const Shader*>> checked_pairs_;
  std::set<std::vector<const Shader*>> checked_wholes_;
  OutputUses uses_;
  bool is_said_unread_ = false;
};

void check_pipelines(const ModuleContext& context) {
  if ((context.asked.pipeline || !context.module.origin().attachments.empty()) && context.module.facts().has_code)
    PipelineCheck(context).run();
}

}  // namespace

extern const Topic pipeline_topic{.rules = {&rule::stage_mismatch, &rule::unread_output}, .module = {check_pipelines}};

}  // namespace spvflow
