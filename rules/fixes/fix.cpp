#include "rules/fixes/fix.h"

#include <algorithm>

namespace spvflow {

bool FixSet::add(const Fix& fix) {
  const auto collides = [&](const Edit& edit) {
    const auto after = taken_.upper_bound(edit.range.end);
    return after != taken_.begin() && std::prev(after)->second >= edit.range.begin;
  };
  if (std::ranges::any_of(fix.edits, collides)) return false;
  for (const Edit& edit : fix.edits) {
    uint32_t& end = taken_[edit.range.begin];
    end = std::max(end, edit.range.end);
    edits_.push_back(edit);
  }
  for (const Edit& declaration : fix.declarations)
    if (std::ranges::count(declarations_, declaration) == 0) declarations_.push_back(declaration);
  if (fix.bound) bounds_[fix.bound->range] = std::max(bounds_[fix.bound->range], fix.bound->value);
  return true;
}

std::vector<Edit> FixSet::edits() const {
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

std::vector<Edit> edits_of(const Fix& fix) {
  FixSet alone;
  alone.add(fix);
  return alone.edits();
}

}  // namespace spvflow
