#pragma once

#include "analysis/vulkan/pipeline.h"
#include "server/cli/inputs.h"

namespace spvflow {

// The files that `check --pipeline` takes as the stages of one pipeline. Each is read once, since a pipe allows no
// more.
class PipelineFiles {
 public:
  // What keeps them from being one pipeline is added to the troubles of `inputs`.
  PipelineFiles(Inputs& inputs, std::vector<std::string> entry_points);

  const std::string& text_of(const Input& input) const { return texts_.at(&input); }
  // Null if they are not one pipeline. Each call parses the other files anew, so that no two threads share a document.
  std::shared_ptr<const vulkan::Pipeline> around(const Input& input) const;

 private:
  std::vector<std::string> entry_points_;
  std::map<const Input*, std::string> texts_;
  std::vector<const Input*> stages_;
};

}  // namespace spvflow
