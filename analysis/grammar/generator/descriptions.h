#pragma once

#include <filesystem>

#include "analysis/grammar/grammar.h"
#include "constants.h"

namespace spvflow {

// Reads .def files, defines their descriptions among `constants`, and gives the expression for each instruction's.
// Throws, with the file and line, at anything that it does not understand or that the grammar does not have.
std::map<const Entry*, std::string> compile_descriptions(const Grammar& grammar,
                                                         const std::vector<std::filesystem::path>& files,
                                                         Constants& constants);

}  // namespace spvflow
