#include "analysis/rewrite/change.h"

#include <algorithm>

namespace spvflow {

bool ChangeSet::add(const Change& change) {
  const auto collides = [&](const Edit& edit) {
    const auto after = taken_.upper_bound(edit.range.end);
    return after != taken_.begin() && std::prev(after)->second >= edit.range.begin;
  };
  if (std::ranges::any_of(change.edits, collides)) return false;
  for (const Edit& edit : change.edits) {
    uint32_t& end = taken_[edit.range.begin];
    end = std::max(end, edit.range.end);
    edits_.push_back(edit);
  }
  for (const Edit& declaration : change.declarations)
    if (declared_.emplace(declaration.range.begin, declaration.text).second) declarations_.push_back(declaration);
  if (change.bound) bounds_[change.bound->range] = std::max(bounds_[change.bound->range], change.bound->value);
  return true;
}

std::vector<Edit> ChangeSet::edits() const {
  std::vector<Edit> all = declarations_;
  all.insert(all.end(), edits_.begin(), edits_.end());
  for (const auto& [range, value] : bounds_) all.push_back({range, std::to_string(value)});
  std::ranges::stable_sort(all, {}, &Edit::range);
  // Edits that meet become one, so that no client has to decide their order.
  std::vector<Edit> joined;
  for (Edit& edit : all) {
    if (joined.empty() || joined.back().range.end < edit.range.begin) {
      joined.push_back(std::move(edit));
    } else {
      joined.back().range.end = std::max(joined.back().range.end, edit.range.end);
      joined.back().text += edit.text;
    }
  }
  return joined;
}

std::vector<Edit> edits_of(const Change& change) {
  ChangeSet alone;
  alone.add(change);
  return alone.edits();
}

}  // namespace spvflow
