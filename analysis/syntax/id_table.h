#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/base/index.h"

namespace spvflow {

inline bool is_id_character(char c) {
  static constexpr std::array<bool, 256> table = [] {
    std::array<bool, 256> allowed{};
    for (size_t i = 0; i < allowed.size(); ++i)
      allowed[i] = (i >= 'a' && i <= 'z') || (i >= 'A' && i <= 'Z') || (i >= '0' && i <= '9') || i == '_';
    return allowed;
  }();
  return table[static_cast<unsigned char>(c)];
}

// One module's ids, interned by spelling into dense indices. Spellings are given without the `%`.
class IdTable {
 public:
  // For a spelling that is a plain number, which generated code is full of: no hashing, no text kept.
  Id intern(uint32_t number) {
    const Id known = listed(number);
    return known ? known : intern_new(number);
  }
  // For a spelling that is no plain number.
  Id intern_name(std::string_view spelling);
  Id intern(std::string_view spelling);
  Id intern(const IdTable& other, Id id) {
    return other.is_numeric(id) ? intern(other.number(id)) : intern_name(other.text_of(id));
  }
  Id find(std::string_view spelling) const;

  size_t size() const { return spellings_.size(); }
  std::string name(Id id) const;  // with the `%`
  bool is_numeric(Id id) const { return (spellings_[id] & named) == 0; }
  uint32_t number(Id id) const { return spellings_[id]; }

  static bool is_valid(std::string_view spelling);

 private:
  static constexpr uint32_t named = 1U << 31;
  static constexpr uint32_t page_size = 128;
  struct Slot {
    uint32_t hash = 0;
    Id id;
  };

  Id listed(uint32_t number) const {
    return number / page_size < pages_.size() ? by_number_[pages_[number / page_size] + number % page_size] : Id();
  }
  Id* place_in_list(uint32_t number);
  Id intern_new(uint32_t number);
  std::string_view text_of(Id id) const;
  template <class Matches>
  size_t probe(uint32_t hash, Matches matches) const;
  size_t slot_of(uint32_t number) const;
  size_t slot_of(std::string_view spelling, uint32_t hash) const;
  void make_room();

  Table<Id, uint32_t> spellings_;  // the number itself, or `named` and an index into name_starts_
  // Numbers are listed where they are dense, in pages since a part of a module may start at any. The rest are hashed.
  std::vector<uint32_t> pages_;  // where each starts in by_number_, whose own first page stays empty
  std::vector<Id> by_number_;
  std::vector<Slot> slots_ = std::vector<Slot>(128);
  size_t hashed_ = 0;
  uint32_t lowest_hashed_ = UINT32_MAX;
  uint32_t highest_hashed_ = 0;
  std::string names_;
  std::vector<uint32_t> name_starts_{0};
};

}  // namespace spvflow
