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

protocol::SymbolKind symbol_kind(Region::Kind kind) {
  if (kind == Region::Kind::Block) return protocol::SymbolKind::Key;
  return kind == Region::Kind::Construct ? protocol::SymbolKind::Namespace : protocol::SymbolKind::Function;
}

}  // namespace

Json answer_symbols(View& view, const Json& /*params*/) {
  Json all = Json::array();
  std::vector<Json*> open;
  std::vector<Region> regions = whole_outline(view);
  // An editor stalls on a larger outline, so blocks give way first, and then constructs.
  constexpr size_t most_symbols = 10'000;
  for (const Region::Kind kind : {Region::Kind::Block, Region::Kind::Construct})
    if (regions.size() > most_symbols)
      std::erase_if(regions, [&](const Region& region) { return region.kind == kind; });
  for (const Region& region : regions) {
    open.resize(region.depth);
    Json symbol{{"name", region.name}, {"kind", symbol_kind(region.kind)}};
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
