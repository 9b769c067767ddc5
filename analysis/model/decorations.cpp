#include "analysis/model/decorations.h"

#include <algorithm>

#include <numeric>

namespace spvflow {

namespace {

// The order of the decorations of one id.
std::pair<uint64_t, spv::Decoration> rank_of(std::optional<uint32_t> member, spv::Decoration kind) {
  return {member ? *member + uint64_t{1} : 0, kind};
}

// Of each kind a group hands on the first and the last, which show any repeat or conflict. All of them, times the
// targets, could be a huge product.
std::vector<Decoration> handed_on(std::span<const Decoration> sorted, std::span<const GroupDecorate> groups) {
  std::vector<Decoration> ends;
  const auto is_alike = [](const Decoration& a, const Decoration& b) {
    return a.target == b.target && a.member == b.member && a.kind == b.kind;
  };
  for (size_t i = 0; i < sorted.size(); ++i)
    if (!sorted[i].member && (i == 0 || i + 1 == sorted.size() || !is_alike(sorted[i - 1], sorted[i + 1])))
      ends.push_back(sorted[i]);

  std::vector<Decoration> given;
  for (const GroupDecorate& group : groups)
    for (const Operand target : group.targets())
      for (const Decoration& shared : std::ranges::equal_range(ends, group.group().id(), {}, &Decoration::target))
        if (target.id()) given.push_back({target.id(), group.member(target), shared.kind, shared.value});
  return given;
}

}  // namespace

const Decoration* find_among(std::span<const Decoration> of_one_id, spv::Decoration kind,
                             std::optional<uint32_t> member) {
  if (constexpr size_t few = 8; of_one_id.size() <= few) {
    for (const Decoration& one : of_one_id)
      if (one.kind == kind && one.member == member) return &one;
    return nullptr;
  }
  const auto found = std::ranges::lower_bound(of_one_id, rank_of(member, kind), {},
                                              [](const Decoration& one) { return rank_of(one.member, one.kind); });
  return found != of_one_id.end() && found->member == member && found->kind == kind ? &*found : nullptr;
}

Decorations::Decorations(const Section& declarations) {
  if (!(declarations.traits & trait::annotation)) return;
  SmallVector<Decoration, 64> written;
  std::vector<GroupDecorate> groups;
  for (const Inst inst : declarations.code.having(trait::annotation)) {
    if (inst.op() == Op::Name) continue;
    if (inst.op() == Op::MemberName) {
      add_member_name(inst);
    } else if (const Decorate decorate{inst}; Decorate::is_one(inst)) {
      const Id target = decorate.target().id();
      if (const std::optional<spv::Decoration> kind = decorate.kind(); kind && target && !decorate.lacks_its_string())
        written.push_back({target, decorate.member(), *kind,
                           decorate.argument(kind == spv::Decoration::LinkageAttributes ? 1 : 0).number()});
    } else if (inst.op() == Op::GroupDecorate || inst.op() == Op::GroupMemberDecorate) {
      groups.push_back({inst});
    }
  }
  if (!std::ranges::is_sorted(member_names_)) std::ranges::sort(member_names_);
  sort_in(written);
  if (groups.empty()) return;
  written.append(handed_on(all_, groups));
  sort_in(written);
}

void Decorations::sort_in(std::span<const Decoration> written) {
  if (written.empty()) return;
  // Each id's count stands two places on. It becomes its start one place on, and that its end as it is filled.
  starts_.assign(std::ranges::max(written, {}, &Decoration::target).target.value + size_t{3}, 0);
  for (const Decoration& decoration : written) ++starts_[decoration.target.value + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  all_.resize(written.size());
  for (const Decoration& decoration : written) all_[starts_[decoration.target.value + 1]++] = decoration;
  starts_.pop_back();

  const auto is_before = [](const Decoration& a, const Decoration& b) {
    return a.member != b.member ? a.member < b.member : (a.kind != b.kind ? a.kind < b.kind : a.value < b.value);
  };
  for (auto first = all_.begin(); first != all_.end();) {
    const auto last = all_.begin() + starts_[first->target.value + 1];
    if (!std::is_sorted(first, last, is_before)) std::sort(first, last, is_before);
    first = last;
  }
}

void Decorations::add_member_name(Inst inst) {
  constexpr size_t words_before_name = 3;
  const Annotation named{inst};
  if (!inst.sound() || !named.target().id()) return;
  member_names_.push_back(
      {{named.target().id(), named.member().number().value_or(0)}, static_cast<uint32_t>(name_words_.size())});
  name_words_.append(inst.words().subspan(words_before_name));
}

std::string Decorations::member_name(Id structure, uint32_t member) const {
  const auto found =
      std::ranges::equal_range(member_names_, MemberName::Key{structure, member}, {}, &MemberName::member);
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
