#include "analysis/model/decorations.h"

#include <algorithm>

#include <numeric>

namespace spvflow {

Decorations::Decorations(const Section& declarations) {
  read(declarations);
  std::ranges::sort(member_names_, {}, [](const MemberName& one) { return std::pair(one.member, one.first_word); });
  if (all_.empty()) return;
  starts_.resize(all_.back().target.value + size_t{2});
  for (const Decoration& decoration : all_) ++starts_[decoration.target.value + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

void Decorations::read(const Section& declarations) {
  if (!(declarations.traits & trait::annotation)) return;
  std::vector<GroupDecorate> groups;
  constexpr size_t usual_count = 32;
  all_.reserve(usual_count);
  for (const Inst inst : declarations.code.having(trait::annotation)) {
    if (inst.op() == Op::Name) continue;
    if (inst.op() == Op::GroupDecorate || inst.op() == Op::GroupMemberDecorate) groups.push_back({inst});
    if (inst.op() == Op::MemberName) add_member_name(inst);
    if (!Decorate::is_one(inst)) continue;
    const Decorate decorate{inst};
    const Id target = decorate.target().id();
    if (const std::optional<spv::Decoration> kind = decorate.kind(); kind && target && !decorate.lacks_its_string())
      all_.push_back({target, decorate.member(), *kind,
                      decorate.argument(kind == spv::Decoration::LinkageAttributes ? 1 : 0).number()});
  }
  std::ranges::sort(all_);
  if (groups.empty()) return;

  // Of each kind a group hands on the first and the last, which show any repeat or conflict. All of them, times the
  // targets, could be a huge product.
  std::vector<Decoration> ends;
  const auto is_alike = [&](size_t a, size_t b) {
    return all_[a].target == all_[b].target && all_[a].member == all_[b].member && all_[a].kind == all_[b].kind;
  };
  for (size_t i = 0; i < all_.size(); ++i)
    if (!all_[i].member && (i == 0 || i + 1 == all_.size() || !is_alike(i - 1, i + 1))) ends.push_back(all_[i]);
  std::vector<Decoration> handed_on;
  for (const GroupDecorate& group : groups)
    for (const Operand target : group.targets())
      for (const Decoration& shared : std::ranges::equal_range(ends, group.group().id(), {}, &Decoration::target))
        if (target.id()) handed_on.push_back({target.id(), group.member(target), shared.kind, shared.value});
  all_.insert(all_.end(), handed_on.begin(), handed_on.end());
  std::ranges::sort(all_);
}

void Decorations::add_member_name(Inst inst) {
  constexpr size_t words_before_name = 3;
  const Annotation named{inst};
  if (!inst.sound() || !named.target().id()) return;
  if (member_names_.empty()) {
    constexpr size_t usual_count = 16;
    member_names_.reserve(usual_count);
    name_words_.reserve(4 * usual_count);
  }
  member_names_.push_back({{named.target().id(), named.member().number().value_or(0)}, name_words_.size()});
  const std::span<const uint32_t> name = inst.words().subspan(words_before_name);
  name_words_.insert(name_words_.end(), name.begin(), name.end());
}

std::string Decorations::member_name(Id structure, uint32_t member) const {
  const auto found = std::ranges::equal_range(member_names_, std::pair(structure, member), {}, &MemberName::member);
  return found.empty() ? "" : string_in(std::span(name_words_).subspan(found.front().first_word));
}

void Decorations::add_differences(const Decorations& other, std::vector<Id>& ids) const {
  std::vector<Decoration> different;
  std::ranges::set_symmetric_difference(all_, other.all_, std::back_inserter(different));
  for (const Decoration& decoration : different) ids.push_back(decoration.target);
  for (const Decorations* side : {this, &other})
    for (const MemberName& named : side->member_names_)
      if (const auto [structure, member] = named.member;
          member_name(structure, member) != other.member_name(structure, member))
        ids.push_back(structure);
}

}  // namespace spvflow
