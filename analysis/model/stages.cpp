#include "analysis/model/stages.h"

#include <array>

#include "analysis/grammar/names.h"

namespace spvflow {
namespace {

// In the order of their bits.
constexpr std::array<std::string_view, 17> execution_models = {"Vertex",
                                                               "TessellationControl",
                                                               "TessellationEvaluation",
                                                               "Geometry",
                                                               "Fragment",
                                                               "GLCompute",
                                                               "Kernel",
                                                               "TaskNV",
                                                               "MeshNV",
                                                               "RayGenerationKHR",
                                                               "IntersectionKHR",
                                                               "AnyHitKHR",
                                                               "ClosestHitKHR",
                                                               "MissKHR",
                                                               "CallableKHR",
                                                               "TaskEXT",
                                                               "MeshEXT"};

constexpr std::array<std::pair<std::string_view, Stages>, 9> limited_opcodes = {
    {{"Kill TerminateInvocation DemoteToHelperInvocation IsHelperInvocationEXT BeginInvocationInterlockEXT EndInvocationInterlockEXT",
      stage::fragment},
     {"DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse ImageQueryLod ImageSampleImplicitLod ImageSampleDrefImplicitLod "
      "ImageSampleProjImplicitLod ImageSampleProjDrefImplicitLod ImageSparseSampleImplicitLod ImageSparseSampleDrefImplicitLod",
      stage::fragment | stage::workgroups},
     {"EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive", stage::geometry},
     {"TraceRayKHR", stage::ray_generation | stage::closest_hit | stage::miss},
     {"ExecuteCallableKHR", stage::ray_generation | stage::closest_hit | stage::miss | stage::callable},
     {"ReportIntersectionKHR", stage::intersection},
     {"IgnoreIntersectionKHR TerminateRayKHR", stage::any_hit},
     {"EmitMeshTasksEXT", stage::task},
     {"SetMeshOutputsEXT", stage::mesh}}};

}  // namespace

Stages stage_of(EntryPoint entry) {
  const auto models = grammar::enumerants_of("ExecutionModel");
  for (size_t bit = 0; bit < execution_models.size(); ++bit)
    if (const Entry* model = grammar::find(models, execution_models[bit]);
        model && entry.execution_model().number() == model->number)
      return 1U << bit;
  return 0;
}

std::vector<std::string_view> stage_names(Stages stages) {
  std::vector<std::string_view> names;
  for (size_t bit = 0; bit < execution_models.size(); ++bit)
    if ((stages >> bit & 1) != 0) names.push_back(execution_models[bit]);
  return names;
}

Stages stages_running(Op op) {
  static const std::vector<Stages> table = [] {
    std::vector<Stages> made(grammar::most_opcodes, stage::all);
    for (const auto& [names, stages] : limited_opcodes)
      for (const std::string_view name : words_of(names)) made[static_cast<size_t>(opcode_called(name))] = stages;
    made[static_cast<size_t>(Op::Unrecognized)] = stage::all;
    return made;
  }();
  return table[static_cast<size_t>(op)];
}

}  // namespace spvflow
