#pragma once

#include "analysis/flow/divergence/divergence.h"

// A chain of facts in words, so that notes, hovers and inlay hints all say the same.
namespace spvflow::divergence {

using Chain = std::span<const Fact* const>;

struct Step {
  Span span;
  std::string text;
};

// At most `most` steps: of a longer chain, its start and its end.
std::vector<Step> describe_steps(const Module& module, Chain chain, size_t most);
// "%lane_in, the built-in LocalInvocationIndex"
std::string describe_source(const Module& module, Chain chain);
// Null if there is none.
const Fact* first_of(Chain chain, FactKind kind);

}  // namespace spvflow::divergence
