#pragma once

#include <map>
#include <optional>

#include "analysis/source/origin.h"

namespace spvflow {

// By the name of a shader's type in AmberScript, such as `tessellation_control`. None for `multi`.
std::optional<spv::ExecutionModel> amber_stage(std::string_view type);

// Which shader is at each stage of a script's pipelines. Shaders are known by their number.
class AmberPipelines {
 public:
  // Makes this the pipeline that `attach` adds to. A new one starts with the stages of `parent`, if there is one.
  void open(std::string_view name, std::string_view parent = {});
  // Takes the place of any shader at that stage.
  void attach(spv::ExecutionModel stage, size_t shader);
  void set_entry_point(spv::ExecutionModel stage, std::string_view name);

  // Of each of the shaders, which have these names.
  std::vector<std::vector<Attachment>> attachments(const std::vector<std::string>& shaders) const;

 private:
  struct Stage {
    size_t shader = 0;
    std::string entry_point = "main";
  };
  using Stages = std::map<spv::ExecutionModel, Stage>;

  std::map<std::string, Stages, std::less<>> pipelines_;
  Stages* open_ = nullptr;
};

}  // namespace spvflow
