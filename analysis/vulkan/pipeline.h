#pragma once

#include "analysis/model/document.h"

namespace spvflow::vulkan {

// What a file is checked beside, when its entry points are stages of one pipeline.
struct Pipeline {
  struct File {
    std::string name;
    std::unique_ptr<const Document> document;
    size_t position;  // among all the files
  };

  std::vector<File> others;
  size_t position = 0;  // of the file itself
  // Where a stage has several entry points, the names of those that are meant.
  std::vector<std::string> entry_points;
};

}  // namespace spvflow::vulkan
