#include "analysis/rewrite/id_spellings.h"

#include "analysis/base/sorting.h"
#include "analysis/base/spelling.h"

namespace spvflow {
namespace {

template <class Visit>
void for_each_shortening(std::string_view name, Visit visit) {
  if (name.size() > Nearest::any_distance) return;
  visit(std::hash<std::string_view>{}(name));
  std::string shorter;
  for (size_t dropped = 1; dropped < name.size(); ++dropped)
    visit(std::hash<std::string_view>{}(shorter.assign(name).erase(dropped, 1)));
}

}  // namespace

IdSpellings::IdSpellings(const Module& module) {
  for (const Id id : IndexRange<Id>{static_cast<uint32_t>(module.id_count())})
    if (module.definition(id) && !module.ids().is_numeric(id))
      for_each_shortening(module.ids().name(id), [&](size_t hash) { by_hash_.emplace_back(hash, id); });
  std::ranges::sort(by_hash_);
}

std::vector<Id> IdSpellings::close_to(std::string_view name) const {
  std::vector<Id> found;
  for_each_shortening(name, [&](size_t hash) {
    for (const auto& [same, id] : std::ranges::equal_range(by_hash_, hash, {}, &std::pair<size_t, Id>::first))
      found.push_back(id);
  });
  sort_each_once(found);
  return found;
}

}  // namespace spvflow
