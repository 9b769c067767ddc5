#include "rules/core/counterexamples.h"

namespace spvflow {

void Counterexamples::explain(Finding& finding, BlockId use, BlockId definition) {
  const Function& function = context_.function;
  const std::vector<BlockId> path = context_.structure.mended_flow().path_avoiding(use, definition, budget_);
  if (path.empty()) return;
  finding.message += fmt::format(": the path {} avoids it", function.describe_path(path));
  if (path.size() > 1) finding.note(function.edge_span({path[0], path[1]}), "this branch goes round the definition");
  if (path.size() > 2)
    finding.note(function.edge_span({path[path.size() - 2], use}), "and this one arrives without it");
}

}  // namespace spvflow
