#include "server/lsp/graph.h"

#include <algorithm>
#include <map>

#include "analysis/base/cancellation.h"
#include "analysis/base/spelling.h"
#include "analysis/blame/structure.h"
#include "analysis/flow/wording.h"
#include "analysis/query/invocations.h"
#include "server/lsp/graph_window.h"

namespace spvflow {
namespace {

template <class I>
Json index_or_null(I index) {
  return index ? Json(index.value) : Json();
}

bool has_blocks(const Section& section) { return section.is_function() && (section.traits & trait::terminator); }

// The function around the offset, else the next one, else the last; in its own module if that has any.
const Section* nearest_function(const Document& document, uint32_t offset) {
  const Section& here = document.section_at(offset);
  const auto search = [&](const Module& module) {
    const Section* found = nullptr;
    for (const auto& section : module.sections()) {
      if (found && found->chunks.front()->index >= here.chunks.front()->index) break;
      if (has_blocks(*section)) found = section.get();
    }
    return found;
  };
  const Section* found = search(document.module_of(here));
  for (size_t i = 0; !found && i < document.modules().size(); ++i) found = search(*document.modules()[i]);
  return found;
}

enum class Link : uint8_t { Branch, DeclaredMerge, DeclaredContinue };

struct Arrow {
  Edge edge;
  Link link;
  std::vector<std::string_view> labels;
  bool has_error = false;
  std::optional<size_t> place;  // among the graph's edges
};

std::string_view label_of_slot(Terminator terminator, size_t slot) {
  if (terminator.inst.op() == Op::BranchConditional) return slot == 0 ? "true" : "false";
  return slot == 0 ? "default" : text_of(terminator.literal(slot));
}

// In the order of the blocks that they leave.
std::vector<Arrow> arrows_of(const Function& function) {
  const Flow& flow = function.flow();
  std::vector<Arrow> arrows;
  BlockTable<size_t> arrow_to(flow.size());
  for (const BlockId block : flow.blocks()) {
    for (const BlockId target : flow.distinct_targets(block)) {
      arrow_to[target] = arrows.size();
      arrows.push_back({{block, target}, Link::Branch, {}});
    }
    if (const Terminator terminator = function.terminator(block); terminator.inst && terminator.inst.op() != Op::Branch)
      for (size_t slot = 0; slot < terminator.target_count(); ++slot)
        if (const BlockId target = function.labelled(terminator.target(slot).id()))
          arrows[arrow_to[target]].labels.push_back(label_of_slot(terminator, slot));
    const Node& node = flow.node(block);
    if (node.merge) arrows.push_back({{block, node.merge}, Link::DeclaredMerge, {}});
    if (node.continue_target) arrows.push_back({{block, node.continue_target}, Link::DeclaredContinue, {}});
  }
  return arrows;
}

// The arrow whose operand is under the cursor, or null.
Arrow* arrow_at(const Function& function, BlockId block, const CursorContext& cursor, std::span<Arrow> arrows) {
  const Block& parts = function.block(block);
  if (!cursor.id() || (cursor.inst != parts.terminator && cursor.inst != parts.merge)) return nullptr;
  Link link = Link::Branch;
  if (cursor.inst == parts.merge)
    link = cursor.operand() == function.merge(block).merge_block() ? Link::DeclaredMerge : Link::DeclaredContinue;
  const BlockId target = function.labelled(cursor.id());
  for (Arrow& arrow : std::ranges::equal_range(arrows, block, {}, [](const Arrow& one) { return one.edge.from; }))
    if (arrow.link == link && arrow.edge.to == target) return &arrow;
  return nullptr;
}

struct Problems {
  Json listed = Json::array();
  std::vector<const Arrow*> arrows;  // of each of those, or null
  size_t errors = 0;
  BlockTable<bool> has_error;
};

// The file's errors and then its warnings, each with its place in this function if it has one. Marks the arrows.
Problems place_problems(View& view, const Function& function, const GraphWindow& window, std::span<Arrow> arrows) {
  constexpr size_t most_listed = 1000;  // as many as the editor is sent
  Problems problems{.has_error = BlockTable<bool>(function.size())};
  for (const Severity severity : {Severity::Error, Severity::Warning})
    for (const Diagnostic& diagnostic : view.linter.diagnostics()) {
      if (diagnostic.severity != severity || !view.shows(diagnostic)) continue;
      const Inst inst = view.reader.instruction_before(diagnostic.range.begin);
      const BlockId block = inst && inst.code().section == &function.section() ? function.block_of(inst) : BlockId();
      Arrow* arrow = block ? arrow_at(function, block, view.reader.cursor_at(diagnostic.range.begin), arrows) : nullptr;
      if (severity == Severity::Error) {
        ++problems.errors;
        if (block) problems.has_error[block] = true;
        if (arrow) arrow->has_error = true;
      }
      if (problems.listed.size() == most_listed) continue;
      Json notes = Json::array();
      for (const Related& note : diagnostic.related(view.reader.document))
        notes.push_back({{"message", note.message}, {"range", view.range(note.range)}});
      problems.listed.push_back({{"severity", severity == Severity::Error ? "error" : "warning"},
                                 {"rule", diagnostic.rule().name},
                                 {"message", diagnostic.message()},
                                 {"range", view.range(diagnostic.range)},
                                 {"notes", std::move(notes)},
                                 {"block", index_or_null(window.place_of(block))}});
      problems.arrows.push_back(arrow);
    }
  return problems;
}

// A wrong branch breaks up the constructs that it enters, and makes their valid edges look wrong. If the errors are
// only on such branches, the graph shows the repaired constructs, as the messages do.
const Flow& flow_meant(const Flow& written, const Flow& mended, std::span<const Arrow> arrows) {
  const auto is_explained = [&](const Arrow& arrow) {
    return arrow.link != Link::Branch || arrow.has_error || mended.branches(arrow.edge.from, arrow.edge.to);
  };
  return std::ranges::all_of(arrows, is_explained) ? mended : written;
}

std::string_view kind_of_arrow(const Flow& flow, const Arrow& arrow) {
  if (arrow.link == Link::DeclaredMerge) return "declared merge";
  if (arrow.link == Link::DeclaredContinue) return "declared continue";
  return name_of(flow.branches(arrow.edge.from, arrow.edge.to) ? flow.classify(arrow.edge).kind : EdgeKind::Illegal);
}

std::string_view way_out(const Function& function, BlockId block) {
  switch (function.flow().node(block).exit) {
    case Exit::Unknown: return "unknown";
    case Exit::Unreachable: return "unreachable";
    case Exit::Leave: return function.terminator(block).is_return() ? "return" : "kill";
    default: return "branch";
  }
}

GraphWindow window_of(View& view, const Function& function, const Json& params) {
  const uint32_t most = params.value("mostBlocks", UINT32_MAX);
  const Inst inst = view.reader.instruction_before(view.cursor(params));
  const BlockId cursor = inst && inst.code().section == &function.section() ? function.block_of(inst) : BlockId();
  return {static_cast<uint32_t>(function.size()), cursor ? cursor : Graph::entry, std::max(1U, most)};
}

// Those that start in the window. Each gets its place among them.
Json constructs_in(const GraphWindow& window, const Flow& flow, Table<ConstructId, ConstructId>& places) {
  Json listed = Json::array();
  places.resize(flow.constructs().size());
  for (const ConstructId id : flow.constructs().indices()) {
    const Construct& construct = flow.construct(id);
    if (!window.lists(construct.header) || !window.lists(construct.first)) continue;
    places[id] = ConstructId(listed.size());
    listed.push_back({{"kind", name_of(construct.kind)},
                      {"first", window.place_of(construct.first).value},
                      {"header", window.place_of(construct.header).value},
                      {"parent", index_or_null(construct.parent ? places[construct.parent] : ConstructId())}});
  }
  return listed;
}

// Those with an end in the window. One stands for all that lead the same way between a block and a stand-in.
Json edges_in(const GraphWindow& window, const Flow& flow, std::span<Arrow> arrows) {
  Json listed = Json::array();
  std::map<std::pair<Edge, Link>, size_t> of_stand_ins;
  for (Arrow& arrow : arrows) {
    const bool starts_here = window.lists(arrow.edge.from);
    if (!starts_here && (!window.lists(arrow.edge.to) || arrow.link != Link::Branch)) continue;
    const Edge ends{window.place_of(arrow.edge.from), window.place_of(arrow.edge.to)};
    const size_t place = starts_here && window.lists(arrow.edge.to)
                             ? listed.size()
                             : of_stand_ins.try_emplace({ends, arrow.link}, listed.size()).first->second;
    arrow.place = place;
    if (place < listed.size()) {
      listed[place]["labels"] = Json::array();
      if (arrow.has_error) listed[place]["hasError"] = true;
      continue;
    }
    listed.push_back({{"from", ends.from.value},
                      {"to", ends.to.value},
                      {"kind", kind_of_arrow(flow, arrow)},
                      {"labels", arrow.labels},
                      {"hasError", arrow.has_error}});
  }
  return listed;
}

// It leads to `nearest`, the one of its blocks that is next to the window.
Json stand_in(View& view, const Function& function, IndexRange<BlockId> blocks, BlockId nearest,
              const BlockTable<bool>& has_error) {
  const uint32_t count = blocks.stop - blocks.first;
  const Range all =
      view.reader.range(function.block(BlockId(blocks.first)).label, function.last(BlockId(blocks.stop - 1)));
  return {{"id", counted(count, "block") + (blocks.first == 0 ? " above" : " below")},
          {"omitted", count},
          {"selectionRange", view.range(view.reader.range(function.label_span(nearest)))},
          {"range", view.range(all)},
          {"reachable", true},
          {"uniform", true},
          {"invocations", nullptr},
          {"hasError", std::count(has_error.begin() + blocks.first, has_error.begin() + blocks.stop, true) > 0},
          {"idom", nullptr},
          {"ipdom", nullptr},
          {"construct", nullptr},
          {"exit", "branch"},
          {"roles", Json::array()},
          {"instructions", 0}};
}

Json functions_of(View& view) {
  Json functions = Json::array();
  for (const auto& module : view.reader.document.modules())
    for (const auto& section : module->sections())
      if (has_blocks(*section))
        functions.push_back({{"id", Model(*module, *section).name(section->function_id())},
                             {"range", view.range(view.reader.range(section->first(), section->previous({})))}});
  return functions;
}

}  // namespace

const Function* function_drawn(View& view, const Json& params) {
  const Section* section = nearest_function(view.reader.document, view.cursor(params));
  if (!section) return nullptr;
  const Function& function = view.reader.function(*section);
  return function.size() > 0 ? &function : nullptr;
}

Json answer_graph(View& view, const Json& params) {
  const Function* drawn = function_drawn(view, params);
  if (!drawn) return nullptr;
  const Function& function = *drawn;
  const Section& section = function.section();
  const Flow& flow = function.flow();
  std::vector<Arrow> arrows = arrows_of(function);
  const GraphWindow window = window_of(view, function, params);
  Problems problems = place_problems(view, function, window, arrows);
  const Module& module = view.reader.document.module_of(section);
  Divergence& divergence = view.reader.divergence(module);
  const Invocations invocations(module, section);
  std::optional<Structure> structure;
  if (std::ranges::any_of(arrows, &Arrow::has_error)) structure.emplace(function);
  const Flow& meant = structure ? flow_meant(flow, structure->mended_flow(), arrows) : flow;

  Table<ConstructId, ConstructId> construct_places;
  Json edges = edges_in(window, meant, arrows);
  for (size_t i = 0; const Arrow* arrow : problems.arrows)
    problems.listed[i++]["edge"] = arrow && arrow->place ? Json(*arrow->place) : Json();
  Json graph{{"function", function.name()},
             {"range", view.range(view.reader.range(section.first(), section.previous({})))},
             {"blocks", Json::array()},
             {"constructs", constructs_in(window, meant, construct_places)},
             {"edges", std::move(edges)},
             {"errors", problems.errors},
             {"problems", std::move(problems.listed)},
             {"functions", functions_of(view)}};
  if (const IndexRange<BlockId> above = window.above(); above.stop > 0)
    graph["blocks"].push_back(stand_in(view, function, above, BlockId(above.stop - 1), problems.has_error));
  for (const BlockId block : window.listed()) {
    if (is_cancelled()) return nullptr;
    size_t instructions = 0;
    for ([[maybe_unused]] const Inst inst : function.block(block).after_label()) ++instructions;
    const std::string reaching =
        flow.reachable(block) ? invocations.reaching(function.block(block).label.result()) : "";
    graph["blocks"].push_back(
        {{"id", function.name(block)},
         {"selectionRange", view.range(view.reader.range(function.label_span(block)))},
         {"range", view.range(view.reader.range(function.block(block).label, function.last(block)))},
         {"reachable", flow.reachable(block)},
         {"uniform", divergence.is_uniform(section, block)},
         {"invocations", reaching.empty() ? Json() : Json(reaching)},
         {"hasError", static_cast<bool>(problems.has_error[block])},
         {"idom", index_or_null(window.place_of(flow.dominators().parent(block)))},
         {"ipdom",
          index_or_null(window.place_of(flow.reachable(block) ? flow.post_dominators().parent(block) : BlockId()))},
         {"construct",
          index_or_null(meant.innermost(block) ? construct_places[meant.innermost(block)] : ConstructId())},
         {"exit", way_out(function, block)},
         {"roles", describe_roles(function, block)},
         {"instructions", instructions}});
  }
  if (const IndexRange<BlockId> below = window.below(); below.first < below.stop)
    graph["blocks"].push_back(stand_in(view, function, below, BlockId(below.first), problems.has_error));
  return graph;
}

}  // namespace spvflow
