#pragma once

#include "analysis/base/enum_set.h"
#include "analysis/base/small_vector.h"
#include "analysis/ir/views.h"
#include "analysis/model/section.h"

namespace spvflow {

// One decoration of an id or of a struct's member, given directly or through a group.
struct Decoration {
  Id target;
  std::optional<uint32_t> member;
  spv::Decoration kind;
  std::optional<uint32_t> value;  // the first argument, where that is a number or an enumerant; or the linkage type

  auto operator<=>(const Decoration&) const = default;
};

// Whether only a type in a buffer may have it.
inline bool lays_out(spv::Decoration kind) {
  using enum spv::Decoration;
  return is_one_of(kind, Offset, OffsetIdEXT, ArrayStride, ArrayStrideIdEXT, MatrixStride, RowMajor, ColMajor, Block,
                   BufferBlock);
}

// The first of this kind for this member, among those of one id. Null if there is none.
const Decoration* find_among(std::span<const Decoration> of_one_id, spv::Decoration kind,
                             std::optional<uint32_t> member);

// A module's decorations by target. It holds values and no handles, so it outlives the text that it was read from.
class Decorations {
 public:
  Decorations() = default;
  explicit Decorations(const Section& declarations);

  std::span<const Decoration> all() const { return all_; }
  // The id's own first, and then by member.
  std::span<const Decoration> of(Id target) const {
    if (target.value + uint64_t{1} >= starts_.size()) return {};
    return {all_.data() + starts_[target.value], all_.data() + starts_[target.value + 1]};
  }
  // What OpMemberName calls it; empty if nothing does.
  std::string member_name(Id structure, uint32_t member) const;
  // Appends the ids that are decorated differently in `other`, or whose members have other names there.
  void add_differences(const Decorations& other, std::vector<Id>& ids) const;

 private:
  struct MemberName {
    struct Key {
      Id structure;
      uint32_t index;

      auto operator<=>(const Key&) const = default;
    };

    Key member;
    uint32_t first_word;  // among name_words_

    auto operator<=>(const MemberName&) const = default;
  };

  void sort_in(std::span<const Decoration> written);
  void add_member_name(Inst inst);

  std::vector<Decoration> all_;
  std::vector<uint32_t> starts_;  // of each id's among them
  SmallVector<MemberName, 8> member_names_;
  SmallVector<uint32_t, 32> name_words_;  // only a message decodes them
};

}  // namespace spvflow
