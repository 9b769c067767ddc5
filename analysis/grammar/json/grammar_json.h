#pragma once

#include <stdexcept>
#include <string_view>

#include "analysis/grammar/grammar_file.h"

namespace spvflow {

struct BadGrammarFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads JSON in SPIRV-Headers' format. Throws BadGrammarFile.
GrammarFile read_grammar_file(std::string name, std::string_view text);

}  // namespace spvflow
