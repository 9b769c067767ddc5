#pragma once

#include <memory>

#include "server/cli/trouble.h"
#include "server/host/configuration.h"

namespace spvflow {

struct Input {
  std::filesystem::path path;  // `-` for standard input
  std::string name;            // as reported
  std::shared_ptr<const Configuration> configuration;
  bool excluded = false;
  FileHint::Found found = FileHint::Found::Named;  // by search, it is passed over unless it holds a module

  FileHint hint() const { return {name, found}; }
};

struct Inputs {
  std::vector<Input> files;  // each once, in the order given; a folder's in the order of their names
  std::vector<Trouble> troubles;
  std::vector<std::string> barren_folders;  // those given that gave no file
};

enum class Sweep : uint8_t {
  Included,  // a folder gives the files that the configuration includes
  All,       // and any other that may hold SPIR-V, but none that git ignores
};

Inputs gather_inputs(const std::vector<std::string>& paths, const std::string& stdin_name,
                     Sweep sweep = Sweep::Included);

}  // namespace spvflow
