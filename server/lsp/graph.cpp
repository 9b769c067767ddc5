#include "analysis/flow/wording.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

template <class I>
Json index_or_null(I index) {
  return index ? Json(index.value) : Json();
}

// The function around the offset, else the next one, else the last; in its own module if that has any.
const Section* nearest_function(const Document& document, uint32_t offset) {
  const Section& here = document.section_at(offset);
  const auto search = [&](const Module& module) {
    const Section* found = nullptr;
    for (const auto& section : module.sections()) {
      if (found && found->chunks.front()->index >= here.chunks.front()->index) break;
      if (section->is_function() && (section->traits & trait::terminator)) found = section.get();
    }
    return found;
  };
  const Section* found = search(document.module_of(here));
  for (size_t i = 0; !found && i < document.modules().size(); ++i) found = search(*document.modules()[i]);
  return found;
}

Json edges_of(const Flow& flow) {
  Json edges = Json::array();
  for (const BlockId block : flow.blocks()) {
    const auto add = [&](BlockId to, std::string_view kind) {
      if (to) edges.push_back({{"from", block.value}, {"to", to.value}, {"kind", kind}});
    };
    for (const BlockId target : flow.distinct_targets(block)) add(target, name_of(flow.classify({block, target}).kind));
    add(flow.node(block).merge, "declared merge");
    add(flow.node(block).continue_target, "declared continue");
  }
  return edges;
}

}  // namespace

Json answer_graph(View& view, const Json& params) {
  const Section* section = nearest_function(view.reader.document, view.cursor(params));
  if (!section) return nullptr;
  const Function& function = view.reader.function(*section);
  const Flow& flow = function.flow();
  if (function.size() == 0) return nullptr;
  BlockTable<bool> has_error(function.size());
  for (const Diagnostic& diagnostic : view.linter.diagnostics())
    if (diagnostic.severity == Severity::Error && view.shows(diagnostic) && &diagnostic.section() == section)
      if (const Inst inst = view.reader.instruction_before(diagnostic.range.begin);
          inst && inst.chunk().section == section)
        if (const BlockId block = function.block_of(inst)) has_error[block] = true;

  Json graph{{"function", function.name()},
             {"range", view.range(view.reader.range(section->first(), section->previous({})))},
             {"blocks", Json::array()},
             {"constructs", Json::array()},
             {"edges", edges_of(flow)}};
  for (const BlockId block : flow.blocks()) {
    size_t instructions = 0;
    for ([[maybe_unused]] const Inst inst : function.block(block).after_label()) ++instructions;
    graph["blocks"].push_back(
        {{"id", function.name(block)},
         {"selectionRange", view.range(view.reader.range(function.label_span(block)))},
         {"range", view.range(view.reader.range(function.block(block).label, function.last(block)))},
         {"reachable", flow.reachable(block)},
         {"hasError", static_cast<bool>(has_error[block])},
         {"idom", index_or_null(flow.dominators().parent(block))},
         {"construct", index_or_null(flow.innermost(block))},
         {"roles", describe_roles(function, block)},
         {"instructions", instructions}});
  }
  for (const Construct& construct : flow.constructs())
    graph["constructs"].push_back({{"kind", name_of(construct.kind)},
                                   {"first", construct.first.value},
                                   {"header", construct.header.value},
                                   {"parent", index_or_null(construct.parent)}});
  return graph;
}

}  // namespace spvflow
