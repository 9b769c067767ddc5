#pragma once

#include <memory>

#include "server/cli/trouble.h"
#include "server/host/configuration.h"

namespace spvflow {

struct Input {
  std::string path;  // `-` for standard input
  std::string name;  // as reported
  std::shared_ptr<const Configuration> configuration;
  bool excluded = false;
};

struct Inputs {
  std::vector<Input> files;  // each once, in the order given; a folder's in the order of their names
  std::vector<Trouble> troubles;
};

Inputs gather_inputs(const std::vector<std::string>& paths, const std::string& stdin_name);

}  // namespace spvflow
