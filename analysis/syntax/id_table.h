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
    if (number / page_size >= pages_.size() || pages_[number / page_size] == 0) return intern_new(number);
    Id& place = by_number_[pages_[number / page_size] + number % page_size];
    if (place) return place;
    return number < lowest_hashed_ ? place = spellings_.add(number) : intern_new(number);
  }
  // For a spelling that is no plain number. `first_bytes` are the eight at its start, even if it is shorter.
  Id intern_name(std::string_view spelling, uint64_t first_bytes) {
    if (spelling.size() >= sizeof first_bytes || slots_.empty()) return intern_name(spelling);
    const uint64_t key = short_key(first_bytes, spelling.size());
    const Slot& first_tried = slots_[home_of(key)];
    return first_tried.key == key ? first_tried.id : intern_name(spelling);
  }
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
  // A key is a number or a short name itself, or the hash of a long name. Its top byte tells which, and is not 0.
  struct Slot {
    uint64_t key = 0;
    Id id;
  };

  static uint64_t short_key(uint64_t first_bytes, size_t length) {
    return (first_bytes & ((uint64_t{1} << 8 * length) - 1)) | uint64_t{length + 1} << 56;
  }
  static uint64_t key_of(uint32_t number);
  static uint64_t key_of(std::string_view spelling);
  size_t home_of(uint64_t key) const { return (key * 0x9E3779B97F4A7C15U >> 32) & (slots_.size() - 1); }

  Id listed(uint32_t number) const {
    return number / page_size < pages_.size() ? by_number_[pages_[number / page_size] + number % page_size] : Id();
  }
  Id* place_in_list(uint32_t number);
  Id intern_new(uint32_t number);
  std::string_view text_of(Id id) const;
  // Where the key is, or else where it belongs. `spelling` tells long names with one hash apart.
  size_t slot_of(uint64_t key, std::string_view spelling = {}) const;
  // Doubles the slots.
  void make_room();

  Table<Id, uint32_t> spellings_;  // the number itself, or `named` and an index into name_ends_
  // Numbers are listed where they are dense, in pages since a part of a module may start at any. The rest are hashed.
  std::vector<uint32_t> pages_;  // where each starts in by_number_, whose own first page stays empty
  std::vector<Id> by_number_;
  std::vector<Slot> slots_;
  size_t hashed_ = 0;
  uint32_t lowest_hashed_ = UINT32_MAX;
  uint32_t highest_hashed_ = 0;
  std::string names_;
  std::vector<uint32_t> name_ends_;
};

}  // namespace spvflow
