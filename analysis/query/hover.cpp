#include "analysis/query/hover.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "analysis/base/spelling.h"
#include "analysis/flow/dead_code.h"
#include "analysis/flow/wording.h"

#include "analysis/query/invocations.h"
#include "analysis/query/module_hovers.h"
#include "analysis/query/operands.h"
#include "analysis/query/uniformity.h"

namespace spvflow {
namespace {

constexpr size_t most_listed = 12;

std::string edges_line(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  const auto describe = [&](BlockId other, Edge edge) {
    const std::string kind = describe_edge(function, edge);
    return fmt::format("{} ({})", function.name(other), kind.empty() ? "branch" : kind);
  };
  std::vector<std::string> from;
  std::vector<std::string> to;
  for (const BlockId source : flow.predecessors(block)) from.push_back(describe(source, {source, block}));
  for (const BlockId target : flow.distinct_targets(block)) to.push_back(describe(target, {block, target}));
  const Inst terminator = function.block(block).terminator;
  if (to.empty())
    to.push_back(terminator ? fmt::format("nowhere ({})", name_of(terminator)) : "nowhere (no terminator)");
  return fmt::format("From: {} · To: {}", from.empty() ? "nowhere" : abridged_list(from, most_listed),
                     abridged_list(to, most_listed));
}

void describe_dominance(const Function& function, BlockId block, std::vector<std::string>& lines) {
  const Flow& flow = function.flow();
  std::vector<BlockId> chain;
  for (BlockId above = flow.dominators().parent(block); above; above = flow.dominators().parent(above))
    chain.push_back(above);
  std::ranges::reverse(chain);
  lines.push_back(chain.empty() ? "Immediate dominator: none, it is the first block"
                                : fmt::format("Immediate dominator: {} (dominators: {})", function.name(chain.back()),
                                              function.names(chain, " › ")));
  const BlockId after = flow.post_dominators().parent(block);
  const std::string_view none = flow.post_dominators().contains(block) ? "none" : "none, no path leaves the function";
  const std::vector<BlockId> frontier = flow.frontier(block);
  lines.push_back(fmt::format("Immediate post-dominator: {} · Dominates: {} · Dominance frontier: {}",
                              after ? function.name(after) : std::string(none),
                              counted(flow.dominators().dominated_count(block), "block"),
                              frontier.empty() ? "empty" : function.names(frontier, ", ")));
}

std::vector<std::string> describe_block(Reader& reader, const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  std::vector<std::string> title = describe_roles(function, block);
  title.insert(title.begin(), fmt::format("block {} in {}", function.name(block), function.name()));
  std::vector<std::string> lines{abridged_list(title, most_listed, " · ")};
  std::vector<std::string> inside;
  for (const ConstructId id : flow.enclosing(block)) inside.push_back(describe_construct(function, id));
  if (inside.size() > most_listed) inside.erase(inside.begin() + 2, inside.end() - 6)[0] = "…";
  if (!inside.empty()) lines.push_back("Inside: " + abridged_list(inside, most_listed, " › "));
  if (flow.reachable(block)) {
    describe_dominance(function, block, lines);
  } else {
    lines.push_back("This block is unreachable: " + why_unreachable(function, block));
  }
  lines.push_back(edges_line(function, block));
  if (flow.reachable(block))
    std::ranges::move(describe_block_uniformity(reader, function, block), std::back_inserter(lines));
  if (!flow.complete()) lines.emplace_back("Some branches of this function cannot be read, and are left out.");
  return lines;
}

std::string declared_edges(const Function& function, BlockId header) {
  const Node& node = function.flow().node(header);
  if (!node.is_loop_header())
    return fmt::format("Merge block: {}, where the paths of this {} meet again. It is declared, not a branch.",
                       function.name(node.merge), header_kind(node));
  return fmt::format(
      "Merge block: {}, where a break goes · Continue target: {}, where a continue goes. Each is declared, not a branch.",
      function.name(node.merge), function.name(node.continue_target));
}

std::string why_no_merge(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  if (!function.model().facts().shader)
    return "No merge is needed: without the Shader capability, control flow need not be structured.";
  if (!flow.structurally_reachable(block)) return "No merge is needed: the block is unreachable.";
  if (flow.node(block).exit == Exit::Switch) return "An OpSwitch always needs an OpSelectionMerge.";
  if (flow.distinct_targets(block).size() < 2) return "No merge is needed: control goes only one way.";
  for (const BlockId target : flow.targets(block))
    if (const EdgeKind kind = flow.classify({block, target}).kind; kind >= EdgeKind::Merge && kind <= EdgeKind::Back)
      return fmt::format(
          "No selection merge is needed: the edge to {} ({}) follows an enclosing construct's declaration, so only one path goes on.",
          function.name(target), describe_edge(function, {block, target}));
  return "Neither edge is a break, continue or back edge, so the specification wants an OpSelectionMerge here.";
}

std::vector<std::string> describe_branch(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  const Node& node = flow.node(block);
  std::vector<std::string> lines;
  const BlockList<BlockId> targets = flow.distinct_targets(block);
  for (const BlockId target : std::span(targets).first(std::min(targets.size(), most_listed))) {
    const std::string kind = describe_edge(function, {block, target});
    std::string_view when = "To";
    if (node.exit == Exit::Conditional && targets.size() == 2)
      when = target == targets[0] ? "If true, to" : "If false, to";
    if (node.exit == Exit::Switch && target == targets[0]) when = "By default, to";
    lines.push_back(fmt::format("{} {}: {}", when, function.name(target), kind.empty() ? "a plain branch" : kind));
  }
  if (targets.size() > most_listed)
    lines.push_back(fmt::format("… and {}", counted(targets.size() - most_listed, "more target")));
  if (node.is_header()) lines.push_back(declared_edges(function, block));
  if (node.ends_in_branch() && !node.merge_unknown &&
      (node.is_loop_header() ? node.exit == Exit::Conditional : !node.is_header()))
    lines.push_back(why_no_merge(function, block));
  return lines;
}

// A line for each edge into the phi's block, and for each pair that has no edge.
std::vector<std::string> describe_phi(const Function& function, Phi phi) {
  const Flow& flow = function.flow();
  const BlockId block = function.block_of(phi.inst);
  if (!block) return {};
  std::vector<std::string> lines;
  std::unordered_set<uint32_t> listed;
  size_t count = 0;
  const auto add = [&](BlockId parent, Id label, Id value) {
    if (++count > most_listed) return;
    std::string edge = parent && flow.branches(parent, block) ? describe_edge(function, {parent, block})
                                                              : "which does not branch here";
    if (parent && !flow.reachable(parent)) edge += edge.empty() ? "unreachable" : ", unreachable";
    std::string what = value ? function.name(value) : "no value is listed";
    if (const std::string constant = value ? describe_constant(function.model(), value) : ""; !constant.empty())
      what += " = " + constant;
    lines.push_back(fmt::format("From {}{}: {}", function.name(label), edge.empty() ? "" : " (" + edge + ")", what));
  };
  for (const auto [value, parent] : phi.incoming()) {
    listed.insert(function.labelled(parent.id()).value);
    add(function.labelled(parent.id()), parent.id(), value.id());
  }
  for (const BlockId parent : flow.predecessors(block))
    if (listed.insert(parent.value).second) add(parent, function.block(parent).label.result(), {});
  if (count > most_listed) lines.push_back(fmt::format("… and {}", counted(count - most_listed, "more edge")));
  return lines;
}

std::string describe_use(const Function& function, const CursorContext& cursor, BlockId home) {
  const Flow& flow = function.flow();
  const bool in_phi = cursor.inst.op() == Op::Phi;
  const BlockId use = function.block_needing(cursor.operand());
  const std::string what = in_phi && use ? "its parent " + function.name(use) : "this use";
  if (!use) return "This use is in no block.";
  if (!flow.reachable(use)) return "This use is in unreachable code, where dominance does not matter.";
  if (use == home && !in_phi && !function.model().definition(cursor.id()).comes_before(cursor.inst))
    return "It does not dominate this use, which comes first in the block.";
  if (flow.dominators().dominates(home, use)) return fmt::format("It dominates {}.", what);
  size_t budget = SIZE_MAX;
  return fmt::format("It does not dominate {}: the path {} avoids it.", what,
                     function.describe_path(flow.path_avoiding(use, home, budget)));
}

void describe_id(Reader& reader, const CursorContext& cursor, Hover& hover) {
  const Module& module = *cursor.module;
  const Id id = cursor.id();
  const Definition& definition = module.definition(id);
  if (!definition) {
    hover.lines.push_back(module.ids().name(id) + " is not defined in this module.");
    return;
  }
  if (definition.op == Op::Label) {
    hover.lines = describe_block(reader, reader.function(definition.section()), definition.block);
    return;
  }
  const Inst inst = definition.inst();
  const Model model = reader.model_at(cursor.inst);
  constexpr size_t longest_code = 400;
  const std::string_view code = Span(inst).text();
  hover.code = std::string(code.substr(0, longest_code)) + (code.size() > longest_code ? "…" : "");
  const Id type = inst.op() == Op::Function ? FunctionHeader{inst}.function_type().id() : inst.type();
  if (type || inst.is(trait::type)) hover.lines.push_back("Type: " + describe_type(model, type ? type : id));
  if (const std::string value = describe_constant(model, id); !value.empty())
    hover.lines.push_back((name_of(inst).starts_with("OpSpec") ? "Default value: " : "Value: ") + value);
  std::ranges::move(describe_layout(model, id), std::back_inserter(hover.lines));
  if (std::string stages = inst.op() == Op::Function ? describe_stages_reaching(module, id) : ""; !stages.empty())
    hover.lines.push_back(std::move(stages));
  if (std::string spread = describe_uniformity(reader, module, id); !spread.empty())
    hover.lines.push_back(std::move(spread));
  if (definition.is_local() && model.type(inst.type()).info().scalar & (scalar::integers | scalar::bools))
    if (std::string numbers = Invocations(module, definition.section()).describe_value(id); !numbers.empty())
      hover.lines.push_back(std::move(numbers));
  if (!definition.block) return;
  const Function& function = reader.function(definition.section());
  if (inst.op() == Op::Phi) std::ranges::move(describe_phi(function, {inst}), std::back_inserter(hover.lines));
  hover.lines.push_back(fmt::format("Defined in block {} of {}.", function.name(definition.block), function.name()));
  if (cursor.token->position && cursor.inst.code().section == &definition.section())
    hover.lines.back() += " " + describe_use(function, cursor, definition.block);
}

void describe_grammar(const Grammar& grammar, const Entry& entry, const std::string& form, Hover& hover) {
  hover.code += (hover.code.empty() ? "" : "\n") + form;
  for (std::string& line : describe_details(grammar, entry)) hover.lines.push_back(std::move(line));
}

void describe_name(const Model& model, const CursorContext& cursor, Hover& hover) {
  const OperandSpec* spec = cursor_after(model, cursor.inst, cursor.operand().position).expected();
  const std::string_view word = text_of(cursor.operand());
  const auto describe = [&](const Entry& entry) {
    describe_grammar(model.grammar(), entry, describe_entry(entry), hover);
  };
  if (!spec) return;
  if (spec->kind == WordKind::ExtendedName) {
    if (const Entry* entry = Extended{cursor.inst}.entry()) describe(*entry);
  } else if (spec->kind == WordKind::SpecOpcode) {
    if (cursor.token->kind() == WordKind::SpecOpcode)
      describe(model.grammar().opcode(cursor.operand().as<Op>().value_or(Op::Nop)));
  } else if (is_enumerant(spec->kind)) {
    const OperandKind& kind = model.grammar().kind(spec->kind);
    for (size_t begin = 0; begin < word.size();) {
      const std::string_view part = word.substr(begin, word.find('|', begin) - begin);
      if (const Entry* entry = kind.enumerants.find(part); entry && hover.lines.size() < 4 * most_listed) {
        hover.lines.push_back(fmt::format("{} {} = {}", kind.name, part, entry->number));
        describe(*entry);
      }
      begin += part.size() + 1;
    }
  } else {
    hover.lines.push_back(fmt::format("The {} operand of {}", spec->name, name_of(cursor.inst)));
  }
}

}  // namespace

std::optional<Hover> hover_at(Reader& reader, uint32_t offset) {
  const CursorContext cursor = reader.cursor_at(offset);
  if (!cursor.token && !cursor.on_opcode) return std::nullopt;
  const Inst inst = cursor.inst;
  Hover hover{reader.range(cursor.token ? cursor.token->span() : opcode_span(inst)), cursor.module};
  if (cursor.id()) {
    describe_id(reader, cursor, hover);
  } else if (cursor.token) {
    describe_name(reader.model_at(inst), cursor, hover);
    if (inst.op() == Op::Capability && inst.sound())
      hover.lines.push_back(
          describe_need_for(*cursor.module, cursor.operand().as<spv::Capability>().value_or(spv::Capability::Max)));
  } else if (inst.known()) {
    if (inst.is(trait::control_flow)) {
      const Function& function = reader.function(inst.section());
      const BlockId block = function.block_of(inst);
      if (block && inst == function.block(block).label) hover.lines = describe_block(reader, function, block);
      if (block && (inst == function.block(block).terminator || inst == function.block(block).merge))
        hover.lines = describe_branch(function, block);
    }
    if (inst.op() == Op::Phi) hover.lines = describe_phi(reader.function(inst.section()), {inst});
    describe_grammar(inst.grammar(), inst.opcode(), describe_opcode(inst.opcode()), hover);
  }
  if (hover.code.empty() && hover.lines.empty()) return std::nullopt;
  return hover;
}

}  // namespace spvflow
