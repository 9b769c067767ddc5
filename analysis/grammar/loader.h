#pragma once

#include <memory>

#include "analysis/grammar/grammar.h"
#include "analysis/grammar/grammar_file.h"

namespace spvflow {

struct LoadedGrammar {
  std::shared_ptr<const Grammar> grammar;  // null if a file is faulty
  size_t faulty_file = 0;
  std::string problem;
};

// The grammar that the files make by themselves. A later file may correct anything in an earlier one.
LoadedGrammar load_grammar(std::vector<GrammarFile> files);

// `base`, which must outlive the result, with the files' names added, and replacing those that they repeat. Rules read
// the core's instructions by position, so a file may only add operands to the end of those.
LoadedGrammar load_grammar(const Grammar& base, std::vector<GrammarFile> files);

}  // namespace spvflow
