#pragma once

#include <filesystem>

#include "analysis/grammar/grammar.h"
#include "constants.h"

namespace spvflow {

// What the .def files add to an instruction's entry.
struct Described {
  std::string expression = "nullptr";  // of its Description
  Traits traits = 0;
};

// Reads .def files, defines their descriptions among `constants`, and gives what they add to each instruction.
// Throws, with the file and line, at anything that it does not understand or that the grammar does not have.
std::map<const Entry*, Described> compile_descriptions(const Grammar& grammar,
                                                       const std::vector<std::filesystem::path>& files,
                                                       Constants& constants);

}  // namespace spvflow
