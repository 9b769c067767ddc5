#include "analysis/model/decorations.h"

#include <algorithm>

namespace spvflow {

Decorations::Decorations(const Section& declarations) {
  if (!(declarations.traits & trait::annotation)) return;
  std::vector<GroupDecorate> groups;
  for (const Inst inst : declarations.code) {
    if (!inst.is(trait::annotation) || inst.op() == Op::Name) continue;
    if (inst.op() == Op::GroupDecorate || inst.op() == Op::GroupMemberDecorate) groups.push_back({inst});
    if (!Decorate::is_one(inst)) continue;
    const Decorate decorate{inst};
    if (const std::optional<uint32_t> kind = decorate.decoration().number(); kind && decorate.target().id())
      all_.push_back({decorate.target().id(), decorate.member(), static_cast<spv::Decoration>(*kind),
                      decorate.argument(0).number()});
  }
  std::ranges::sort(all_);
  if (groups.empty()) return;

  // No valid group comes near this, and without it a small file could ask for a huge product.
  constexpr size_t most_in_a_group = 64;
  std::vector<Decoration> handed_on;
  for (const GroupDecorate& group : groups)
    for (const Operand target : group.targets())
      for (const Decoration& shared : of(group.group().id()) | std::views::take(most_in_a_group))
        if (target.id()) handed_on.push_back({target.id(), group.member(target), shared.kind, shared.value});
  all_.insert(all_.end(), handed_on.begin(), handed_on.end());
  std::ranges::sort(all_);
}

std::span<const Decoration> Decorations::of(Id target) const {
  const auto found = std::ranges::equal_range(all_, target, {}, &Decoration::target);
  return {found.begin(), found.end()};
}

void Decorations::add_differences(const Decorations& other, std::vector<Id>& ids) const {
  std::vector<Decoration> different;
  std::ranges::set_symmetric_difference(all_, other.all_, std::back_inserter(different));
  for (const Decoration& decoration : different) ids.push_back(decoration.target);
}

}  // namespace spvflow
