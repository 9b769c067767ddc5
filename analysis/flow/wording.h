#pragma once

#include "analysis/flow/function.h"

// Flow facts in words, so that messages, hovers and graphs all say the same.
namespace spvflow {

std::string_view header_kind(const Node& header);
std::string_view name_of(EdgeKind kind);

// "loop %72"
std::string describe_header(const Function& function, BlockId header);
// "case %80"
std::string describe_construct(const Function& function, ConstructId id);
// "selection merge of %75", "loop header"
std::vector<std::string> describe_roles(const Function& function, BlockId block);
// "break out of loop %72"; empty for a jump that stays where it is.
std::string describe_edge(const Function& function, Edge edge);

}  // namespace spvflow
