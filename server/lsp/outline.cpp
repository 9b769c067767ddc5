#include "analysis/query/outline.h"

#include <algorithm>

#include "analysis/query/navigation.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

std::vector<Region> whole_outline(View& view) {
  std::vector<Region> regions;
  for (const Section* section : view.reader.sections({0, view.text().size()}))
    std::ranges::move(outline_of(view.reader, *section), std::back_inserter(regions));
  return regions;
}

protocol::SymbolKind symbol_kind(const View& view, Region::Kind kind) {
  using protocol::SymbolKind;
  if (kind == Region::Kind::Block) return view.client.later_symbol_kinds ? SymbolKind::Key : SymbolKind::Field;
  return kind == Region::Kind::Function ? SymbolKind::Function : SymbolKind::Namespace;
}

}  // namespace

Json answer_symbols(View& view, const Json& /*params*/) {
  Json all = Json::array();
  std::vector<Json*> open;
  // An editor asks again after each edit, and stalls on a larger outline.
  constexpr size_t most_symbols = 5000;
  for (const Region& region : abridged(whole_outline(view), most_symbols)) {
    open.resize(region.depth);
    Json symbol{{"name", region.name}, {"kind", symbol_kind(view, region.kind)}};
    if (view.client.nested_symbols) {
      symbol["detail"] = region.detail;
      symbol["selectionRange"] = view.range(region.name_range);
      symbol["range"] = view.range(region.range);
    } else {
      symbol["location"] = view.location(region.range);
    }
    Json& siblings = open.empty() || !view.client.nested_symbols ? all : (*open.back())["children"];
    open.push_back(&siblings.emplace_back(std::move(symbol)));
  }
  return all;
}

Json answer_folding_ranges(View& view, const Json& /*params*/) {
  struct Fold {
    uint32_t depth;
    uint32_t first;
    uint32_t last;
  };
  std::vector<Fold> folds;
  // Editors keep one range for a line, and the construct's is the one wanted.
  for (const Region& region : whole_outline(view))
    if (const Fold fold{region.depth, view.position(region.range.begin).line, view.range(region.range).end.line};
        fold.first < fold.last && (folds.empty() || folds.back().first != fold.first))
      folds.push_back(fold);
  if (folds.size() > view.client.folding_limit) {
    std::ranges::stable_sort(folds, {}, &Fold::depth);
    folds.resize(view.client.folding_limit);
  }
  Json all = Json::array();
  for (const Fold& fold : folds) all.push_back({{"startLine", fold.first}, {"endLine", fold.last}});
  return all;
}

Json answer_selection_ranges(View& view, const Json& params) {
  Json all = Json::array();
  for (const Json& position : params.at("positions").get_ref<const Json::array_t&>()) {
    Json* link = &all.emplace_back();
    for (const Range range : selection_ranges_at(view.reader, view.offset(position.get<protocol::Position>()))) {
      if (!link->is_null()) link = &(*link)["parent"];
      (*link)["range"] = view.range(range);
    }
  }
  return all;
}

}  // namespace spvflow
