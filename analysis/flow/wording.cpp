#include "analysis/flow/wording.h"

#include <fmt/format.h>

namespace spvflow {

std::string_view header_kind(const Node& header) {
  if (header.is_loop_header()) return "loop";
  return header.exit == Exit::Switch ? "switch" : "selection";
}

std::string describe_header(const Function& function, BlockId header) {
  return fmt::format("{} {}", header_kind(function.flow().node(header)), function.name(header));
}

std::string describe_construct(const Function& function, ConstructId id) {
  const Construct& construct = function.flow().construct(id);
  return fmt::format("{}{} {}", name_of(construct.kind), construct.kind == ConstructKind::Continue ? " construct" : "",
                     function.name(construct.first));
}

std::vector<std::string> describe_roles(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  std::vector<std::string> roles;
  if (block == Graph::entry) roles.emplace_back("first block");
  if (const BlockId header = flow.merge_owner(block))
    roles.push_back(fmt::format("{} merge of {}", header_kind(flow.node(header)), function.name(header)));
  if (const BlockId header = flow.continue_owner(block)) roles.push_back("continue target of " + function.name(header));
  if (flow.is_case(block)) roles.push_back("case of " + function.name(flow.structural_dominators().parent(block)));
  if (flow.node(block).is_header()) roles.push_back(fmt::format("{} header", header_kind(flow.node(block))));
  for (const BlockId target : flow.targets(block)) {
    const bool closes_loop = flow.node(target).is_loop_header() && flow.is_back_edge({block, target});
    if (!closes_loop && !(flow.reachable(block) && flow.dominators().dominates(target, block))) continue;
    roles.push_back((closes_loop ? "back-edge block of " : "branches back to ") + function.name(target));
    break;
  }
  return roles;
}

std::string_view name_of(EdgeKind kind) {
  switch (kind) {
    case EdgeKind::Internal: return "internal";
    case EdgeKind::Entry: return "entry";
    case EdgeKind::Merge: return "merge";
    case EdgeKind::Break: return "break";
    case EdgeKind::Continue: return "continue";
    case EdgeKind::Back: return "back edge";
    case EdgeKind::Fallthrough: return "fallthrough";
    default: return "illegal";
  }
}

std::string describe_edge(const Function& function, Edge edge) {
  const Flow& flow = function.flow();
  const EdgeClass found = flow.classify(edge);
  if (!found.construct) return found.kind == EdgeKind::Back ? "back edge" : "";
  const Construct& construct = flow.construct(found.construct);
  const std::string whole = describe_header(function, construct.header);
  switch (found.kind) {
    case EdgeKind::Internal: return "";
    case EdgeKind::Entry: return fmt::format("into {}", whole);
    case EdgeKind::Merge: return fmt::format("to the merge of {}", whole);
    case EdgeKind::Break: return fmt::format("break out of {}", whole);
    case EdgeKind::Continue: return fmt::format("continue {}", whole);
    case EdgeKind::Back: return fmt::format("back edge of {}", whole);
    case EdgeKind::Fallthrough: return fmt::format("fallthrough in {}", whole);
    default: return fmt::format("unstructured exit from {}", whole);
  }
}

}  // namespace spvflow
