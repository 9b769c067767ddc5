#include <fmt/format.h>

#include "analysis/base/spelling.h"
#include "analysis/flow/divergence/divergence.h"
#include "analysis/flow/violations.h"
#include "analysis/flow/wording.h"
#include "analysis/model/document.h"
#include "protocol/json_rpc.h"

#include "rules/engine/analysis.h"
#include "server/cli/commands.h"
#include "server/host/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

using protocol::Json;

enum class GraphFormat : uint8_t { Tree, Dot, Json };

struct GraphOptions {
  std::string path;
  std::string function;
  GraphFormat format = GraphFormat::Tree;
};

// Blocks and constructs in text order, each construct's members between its opening and its closing.
template <class Open, class Visit, class Close>
void walk_constructs(const Flow& flow, Open open, Visit visit, Close close) {
  struct Member {
    BlockId block;
    ConstructId construct;  // none for a block; else `block` is its first
  };
  std::vector<std::vector<Member>> members(flow.constructs().size() + 1);
  const auto members_of = [&](ConstructId id) -> auto& { return members[id ? id.value + 1 : 0]; };
  for (const BlockId block : flow.blocks()) {
    ConstructId id = flow.innermost(block);
    members_of(id).push_back({block, {}});
    for (; id && flow.construct(id).first == block; id = flow.construct(id).parent)
      members_of(flow.construct(id).parent).push_back({block, id});
  }
  for (std::vector<std::span<const Member>> stack{members[0]}; !stack.empty();) {
    if (stack.back().empty()) {
      stack.pop_back();
      if (!stack.empty()) close();
      continue;
    }
    const Member member = stack.back().front();
    stack.back() = stack.back().subspan(1);
    if (member.construct) {
      open(member.construct, stack.size());
      stack.emplace_back(members_of(member.construct));
    } else {
      visit(member.block, stack.size());
    }
  }
}

uint32_t line_of(const Document& document, const Function& function, BlockId block) {
  return document.file().line_at(document.in_file(document.range(function.label_span(block))).begin) + 1;
}

// In a pass dump, with the pass.
std::string title_of(const Document& document, const Function& function) {
  const std::string& pass = document.module_of(function.section()).origin().pass;
  return fmt::format("function {}{}{}", function.name(), pass.empty() ? "" : ", ", printable(pass));
}

std::string tree_of(const Document& document, const Function& function) {
  constexpr size_t deepest_indent = 64;
  const Flow& flow = function.flow();
  std::string text = fmt::format("{}{}\n", title_of(document, function), function.size() == 0 ? " (declaration)" : "");
  const auto open = [&](ConstructId id, size_t depth) {
    const Construct& construct = flow.construct(id);
    const Node& header = flow.node(construct.header);
    text += fmt::format("{:{}}{}", "", 2 * std::min(depth, deepest_indent), describe_construct(function, id));
    if (construct.first == construct.header)
      text += fmt::format(" (merge {}{})", function.name(header.merge),
                          header.continue_target ? ", continue " + function.name(header.continue_target) : "");
    text += '\n';
  };
  const auto visit = [&](BlockId block, size_t depth) {
    std::vector<std::string> exits;
    for (const BlockId target : flow.distinct_targets(block)) {
      const EdgeKind kind = flow.classify({block, target}).kind;
      exits.push_back(function.name(target) + (kind <= EdgeKind::Entry ? "" : fmt::format(" ({})", name_of(kind))));
    }
    const Inst terminator = function.block(block).terminator;
    if (exits.empty()) exits.emplace_back(terminator ? name_of(terminator) : "no terminator");
    text += fmt::format("{:{}}{} → {}  [line {}{}]\n", "", 2 * std::min(depth, deepest_indent), function.name(block),
                        fmt::join(exits, ", "), line_of(document, function, block),
                        flow.reachable(block) ? "" : ", unreachable");
  };
  walk_constructs(flow, open, visit, [] {});
  return text;
}

// A pass, or an id with a hole in it, may hold any character.
std::string dot_string(const std::string& text) { return protocol::serialized(printable(text)); }

std::string dot_of(const Document& document, const Function& function, size_t number) {
  const Flow& flow = function.flow();
  const auto node = [&](BlockId block) { return fmt::format("f{}b{}", number, block.value); };
  std::string text =
      fmt::format("  subgraph cluster_f{} {{\n    label={};\n", number, dot_string(title_of(document, function)));
  walk_constructs(
      flow,
      [&](ConstructId id, size_t /*depth*/) {
        text += fmt::format("    subgraph cluster_f{}c{} {{ label={}; style=rounded;\n", number, id.value,
                            dot_string(describe_construct(function, id)));
      },
      [&](BlockId block, size_t /*depth*/) {
        text += fmt::format("    {} [label={}{}];\n", node(block), dot_string(function.name(block)),
                            flow.reachable(block) ? "" : ", color=gray, fontcolor=gray");
      },
      [&] { text += "    }\n"; });
  for (const BlockId block : flow.blocks()) {
    for (const BlockId target : flow.distinct_targets(block)) {
      const EdgeKind kind = flow.classify({block, target}).kind;
      // A back edge is drawn reversed, or the loop's header would sink below its body.
      if (kind == EdgeKind::Back) {
        text += fmt::format("    {} -> {} [dir=back, label=\"back edge\"];\n", node(target), node(block));
      } else {
        text += fmt::format("    {} -> {}{};\n", node(block), node(target),
                            kind <= EdgeKind::Merge ? "" : fmt::format(" [label=\"{}\"]", name_of(kind)));
      }
    }
    for (const BlockId declared : {flow.node(block).merge, flow.node(block).continue_target})
      if (declared) text += fmt::format("    {} -> {} [style=dotted, arrowhead=empty];\n", node(block), node(declared));
  }
  return text + "  }\n";
}

std::string json_of(const Document& document, const Function& function, Divergence& divergence) {
  const Flow& flow = function.flow();
  // Each block lists its constructs, so the output grows with the square of the depth.
  if (std::ranges::any_of(flow.constructs(),
                          [](const Construct& construct) { return construct.depth > 2 * max_nesting; }))
    throw Failure(fmt::format("{} nests more than {} deep, too deep for JSON; try --format tree", function.name(),
                              2 * max_nesting));
  const auto name = [&](BlockId block) { return block ? Json(function.name(block)) : Json(); };
  const auto names = [&](std::span<const BlockId> blocks) {
    Json all = Json::array();
    for (const BlockId block : blocks) all.push_back(name(block));
    return all;
  };
  const std::string& pass = document.module_of(function.section()).origin().pass;
  std::string text = fmt::format(R"({{"id":{},{}"blocks":[)", protocol::serialized(function.name()),
                                 pass.empty() ? "" : R"("stage":)" + protocol::serialized(pass) + ",");
  for (const BlockId block : flow.blocks()) {
    const std::vector<ConstructId> enclosing = flow.enclosing(block);
    Json constructs = Json::array();
    for (const ConstructId id : enclosing)
      constructs.push_back({{"kind", name_of(flow.construct(id).kind)}, {"header", name(flow.construct(id).first)}});
    const Json entry{{"id", name(block)},
                     {"line", line_of(document, function, block)},
                     {"reachable", flow.reachable(block)},
                     {"predecessors", names(flow.predecessors(block))},
                     {"successors", names(flow.distinct_targets(block))},
                     {"idom", name(flow.dominators().parent(block))},
                     {"ipdom", name(flow.reachable(block) ? flow.post_dominators().parent(block) : BlockId())},
                     {"structural_idom", name(flow.structural_dominators().parent(block))},
                     {"merge", name(flow.node(block).merge)},
                     {"continue", name(flow.node(block).continue_target)},
                     {"uniform", divergence.is_uniform(function.section(), block)},
                     {"constructs", std::move(constructs)}};
    text.append(block == Graph::entry ? "\n" : ",\n").append(protocol::serialized(entry));
  }
  return text + "]}";
}

std::vector<const Section*> chosen_functions(const Document& document, const std::string& wanted) {
  const std::string name = wanted.starts_with('%') ? wanted : "%" + wanted;
  Nearest nearest(name, Nearest::any_distance);
  std::vector<const Section*> chosen;
  for (const auto& module : document.modules())
    for (const auto& section : module->sections()) {
      if (!section->is_function() || !module->facts().has_code) continue;
      const std::string own = section->function_id() ? module->ids().name(section->function_id()) : "";
      if (wanted.empty() || own == name) chosen.push_back(section.get());
      if (!wanted.empty()) nearest.offer(own);
    }
  if (!wanted.empty() && chosen.empty())
    throw Failure(fmt::format("there is no function {}{}", name,
                              nearest.best().empty() ? "" : "; the nearest is " + nearest.best()));
  return chosen;
}

Status run_cfg(const GraphOptions& options) try {
  Analysis analysis(read_file(platform::path_named(options.path)), FileHint{options.path});
  const Document& document = analysis.document;
  if (!document.why_unreadable().empty()) throw Failure(std::string(document.why_unreadable()));
  const std::vector<const Section*> sections = chosen_functions(document, options.function);
  ReportFrame frame{"", "\n", sections.empty() ? "no functions\n" : ""};
  if (options.format == GraphFormat::Dot) frame = {"digraph cfg {\n  node [shape=box];\n", "", "}\n"};
  if (options.format == GraphFormat::Json) frame = {"{\"functions\":[", ",\n", "]}\n"};
  print(Stream::Output, frame.opening);
  for (size_t i = 0; i < sections.size(); ++i) {
    const Module& module = document.module_of(*sections[i]);
    const Function& function = analysis.reader.function(*sections[i]);
    if (i > 0) print(Stream::Output, frame.separator);
    switch (options.format) {
      case GraphFormat::Tree: print(Stream::Output, tree_of(document, function)); break;
      case GraphFormat::Dot: print(Stream::Output, dot_of(document, function, i)); break;
      case GraphFormat::Json:
        print(Stream::Output, json_of(document, function, analysis.reader.divergence(module)));
        break;
    }
  }
  print(Stream::Output, frame.closing);
  return Status::Clean;
} catch (const Failure& failure) {
  complain(fmt::format("{}: {}", options.path, failure.what()));
  return Status::Trouble;
}

}  // namespace

void add_cfg(Commands& commands) {
  const auto options = std::make_shared<GraphOptions>();
  CLI::App& cfg = commands.add("cfg", "Print control flow", [options] { return run_cfg(*options); });
  cfg.add_option("FILE", options->path, "A file, or - for standard input")->required()->type_name("");
  cfg.add_option("--function", options->function, "Only this function")->type_name("ID");
  add_choice(cfg, "--format", options->format,
             {{"tree", GraphFormat::Tree}, {"dot", GraphFormat::Dot}, {"json", GraphFormat::Json}},
             "The form of the output");
}

}  // namespace spvflow
