#pragma once

#include "analysis/model/document.h"
#include "rules/core/context.h"
#include "rules/core/fixer.h"
#include "rules/core/module_context.h"

namespace spvflow {

namespace divergence {
class Divergence;
}

// The rules of one file, and the checks that report them. Each topic is named in rules/engine/topics.inc.
struct Topic {
  std::vector<const Rule*> rules;
  // Each of these may be null.
  // Reads anything in the section, so it runs after every edit there.
  void (*check_section)(const Context&) = nullptr;
  // Reads the graph, and text only to word a finding.
  void (*check_flow)(const Context&) = nullptr;
  // Reads `context.portion` or `context.phis`, and the definitions of their operands.
  void (*check_code)(const Context&) = nullptr;
  // For each block, unless raw words hide the blocks. All topics see one block before the next, since a giant function
  // does not fit in the processor's cache.
  void (*check_block)(const Context&, BlockId) = nullptr;
  void (*check_declarations)(const DeclarationsContext&) = nullptr;
  void (*check_module)(const ModuleContext&) = nullptr;
  // Likewise, in a module where some invocations may miss a barrier or a derivative.
  void (*check_gatherings)(const ModuleContext&, divergence::Divergence&) = nullptr;
  std::optional<Finding> (*check_document)(const Document&) = nullptr;
};

}  // namespace spvflow
