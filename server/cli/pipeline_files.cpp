#include "server/cli/pipeline_files.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"
#include "analysis/model/stages.h"
#include "server/host/files.h"

namespace spvflow {
namespace {

struct GivenEntryPoint {
  Stages stage;
  std::string name;
  std::string_view file;
};

// Empty if they can be the stages of one pipeline.
std::string why_not_one_pipeline(std::vector<GivenEntryPoint> all, std::span<const std::string> chosen) {
  Stages with_choice = 0;
  for (const std::string& name : chosen) {
    if (std::ranges::count(all, name, &GivenEntryPoint::name) == 0)
      return "no entry point is named " + in_backticks(name);
    for (const GivenEntryPoint& one : all) with_choice |= one.name == name ? one.stage : 0;
  }
  std::erase_if(all, [&](const GivenEntryPoint& one) {
    return (one.stage & with_choice) != 0 && std::ranges::count(chosen, one.name) == 0;
  });
  constexpr std::array kinds = {stage::classic, stage::fragment | stage::task | stage::mesh,
                                stage::fragment | stage::task_nv | stage::mesh_nv, stage::rays};
  const auto describe = [](const GivenEntryPoint& one) {
    return fmt::format("the {} entry point {} of {}", stage_names(one.stage).front(), in_backticks(one.name), one.file);
  };
  std::map<Stages, const GivenEntryPoint*> firsts;
  for (const GivenEntryPoint& one : all) {
    if (one.stage == 0) continue;
    for (const auto& [other_stage, other] : firsts) {
      const Stages both = one.stage | other_stage;
      if (both == one.stage && (both & stage::rays) == 0)
        return fmt::format("it can have only one of {} and {}{}", describe(*other), describe(one),
                           one.name == other->name ? "" : "; --entry-point chooses");
      if (std::ranges::none_of(kinds, [&](Stages kind) { return (kind & both) == both; }))
        return fmt::format("it cannot have both {} and {}", describe(*other), describe(one));
    }
    firsts.try_emplace(one.stage, &one);
  }
  return "";
}

}  // namespace

PipelineFiles::PipelineFiles(Inputs& inputs, std::vector<std::string> entry_points)
    : entry_points_(std::move(entry_points)) {
  std::vector<Input> readable;
  std::vector<std::string> texts;
  for (const Input& input : inputs.files) try {
      texts.push_back(read_file(input.path));
      readable.push_back(input);
    } catch (const Failure& failure) {
      inputs.troubles.push_back({input.name, failure.what()});
    }
  inputs.files = std::move(readable);

  std::vector<GivenEntryPoint> found;
  for (size_t i = 0; i < texts.size(); ++i) {
    const Input& input = inputs.files[i];
    const Document document(texts_[&input] = std::move(texts[i]), input.hint());
    if (input.found == FileHint::Found::BySearch && !document.has_code()) continue;
    stages_.push_back(&input);
    for (const auto& module : document.modules()) {
      const size_t before = found.size();
      for (const Inst inst : module->sections().front()->code)
        if (inst.op() == Op::EntryPoint && inst.sound())
          found.push_back({stage_of(EntryPoint{inst}), EntryPoint{inst}.name().string(), input.name});
      if (found.size() == before && module->facts().is_whole() && !module->facts().has_entry_point)
        inputs.troubles.push_back({input.name, "it has no entry point, so it is no stage of a pipeline"});
    }
  }
  if (const std::string why = inputs.troubles.empty() ? why_not_one_pipeline(std::move(found), entry_points_) : "";
      !why.empty())
    inputs.troubles.push_back({.why = "these files are not one pipeline: " + why});
  if (!inputs.troubles.empty()) stages_.clear();
}

std::shared_ptr<const vulkan::Pipeline> PipelineFiles::around(const Input& input) const {
  if (std::ranges::count(stages_, &input) == 0) return nullptr;
  const auto pipeline = std::make_shared<vulkan::Pipeline>();
  pipeline->entry_points = entry_points_;
  for (size_t i = 0; i < stages_.size(); ++i)
    if (const Input& other = *stages_[i]; &other == &input) {
      pipeline->position = i;
    } else {
      pipeline->others.push_back({other.name, std::make_unique<const Document>(text_of(other), other.hint()), i});
    }
  return pipeline;
}

}  // namespace spvflow
