#pragma once

#include "analysis/query/reader.h"

// What hovers and inlay hints say of divergence.
namespace spvflow {

// Of a reachable block: the branches that it is control dependent on, and whether invocations reach it together.
std::vector<std::string> describe_block_uniformity(Reader& reader, const Function& function, BlockId block);
// Whether it is the same for all invocations. Empty for an id that is no value of a function.
std::string describe_uniformity(Reader& reader, const Module& module, Id value);

struct DivergentBranch {
  std::string label;
  std::string reason;
};
// None unless invocations can go different ways at the end of the block.
std::optional<DivergentBranch> describe_divergent_branch(Reader& reader, const Function& function, BlockId block);

}  // namespace spvflow
