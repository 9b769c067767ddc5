#include "analysis/source/amber_pipelines.h"

#include <array>

namespace spvflow {

std::optional<spv::ExecutionModel> amber_stage(std::string_view type) {
  using Model = spv::ExecutionModel;
  constexpr std::array<std::pair<std::string_view, Model>, 6> stages = {
      {{"vertex", Model::Vertex},
       {"tessellation_control", Model::TessellationControl},
       {"tessellation_evaluation", Model::TessellationEvaluation},
       {"geometry", Model::Geometry},
       {"fragment", Model::Fragment},
       {"compute", Model::GLCompute}}};
  for (const auto& [name, stage] : stages)
    if (name == type) return stage;
  return std::nullopt;
}

void AmberPipelines::open(std::string_view name, std::string_view parent) {
  const auto inherited = parent.empty() ? pipelines_.end() : pipelines_.find(parent);
  open_ = &pipelines_.try_emplace(std::string(name), inherited == pipelines_.end() ? Stages() : inherited->second)
               .first->second;
}

void AmberPipelines::attach(spv::ExecutionModel stage, size_t shader) {
  if (open_) (*open_)[stage].shader = shader;
}

void AmberPipelines::set_entry_point(spv::ExecutionModel stage, std::string_view name) {
  if (open_ && open_->contains(stage) && !name.empty()) open_->at(stage).entry_point = name;
}

std::vector<std::vector<Attachment>> AmberPipelines::attachments(const std::vector<std::string>& shaders) const {
  std::vector<std::vector<Attachment>> all(shaders.size());
  for (const auto& [name, stages] : pipelines_) {
    std::vector<spv::ExecutionModel> models;
    for (const auto& [model, stage] : stages) models.push_back(model);
    for (const auto& [model, stage] : stages)
      all[stage.shader].push_back({name, shaders[stage.shader], model, stage.entry_point, models});
  }
  return all;
}

}  // namespace spvflow
