#include "analysis/syntax/id_table.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>

namespace spvflow {
namespace {

// `%007` is not `%7`, so only the shortest spelling of a number counts as one.
std::optional<uint32_t> plain_number(std::string_view spelling) {
  if (spelling.empty() || spelling.size() > 9 || (spelling[0] == '0' && spelling.size() > 1)) return std::nullopt;
  uint32_t number = 0;
  const char* end = spelling.data() + spelling.size();
  return std::from_chars(spelling.data(), end, number).ptr == end ? std::optional(number) : std::nullopt;
}

uint32_t hash_of(uint32_t number) { return static_cast<uint32_t>((number * 0x9E3779B97F4A7C15U) >> 32); }

uint32_t hash_of(std::string_view spelling) {
  uint64_t hash = spelling.size();
  if (spelling.size() < sizeof hash) {
    for (const unsigned char c : spelling) hash = hash << 8 | c;
  } else {
    // The last word overlaps the one before.
    for (size_t at = 0; at < spelling.size(); at += sizeof hash) {
      uint64_t word = 0;
      std::memcpy(&word, spelling.data() + std::min(at, spelling.size() - sizeof word), sizeof word);
      hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
      hash ^= hash >> 32;
    }
  }
  return static_cast<uint32_t>((hash * 0x9E3779B97F4A7C15U) >> 32);
}

}  // namespace

bool IdTable::is_valid(std::string_view spelling) {
  return !spelling.empty() && std::ranges::all_of(spelling, is_id_character);
}

template <class Matches>
[[gnu::always_inline]] inline size_t IdTable::probe(uint32_t hash, Matches matches) const {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  while (slots_[at].id && (slots_[at].hash != hash || !matches(slots_[at].id))) at = (at + 1) & mask;
  return at;
}

size_t IdTable::slot_of(uint32_t number) const {
  return probe(hash_of(number), [&](Id id) { return spellings_[id] == number; });
}

size_t IdTable::slot_of(std::string_view spelling, uint32_t hash) const {
  return probe(hash, [&](Id id) { return !is_numeric(id) && text_of(id) == spelling; });
}

void IdTable::make_room() {
  if (++hashed_ * 2 < slots_.size()) return;
  std::vector<Slot> old(slots_.size() * 4);
  old.swap(slots_);
  for (const Slot& slot : old)
    if (slot.id) slots_[probe(slot.hash, [](Id) { return false; })] = slot;
}

// None where that would take more memory than the ids so far are worth.
Id* IdTable::place_in_list(uint32_t number) {
  const size_t affordable = 4 * size() + 1024;
  const uint32_t page = number / page_size;
  if (page >= pages_.size() || pages_[page] == 0) {
    if (page >= affordable || by_number_.size() >= affordable) return nullptr;
    if (page >= pages_.size()) pages_.resize(size_t{page} + 1);
    pages_[page] = std::max(static_cast<uint32_t>(by_number_.size()), page_size);
    by_number_.resize(pages_[page] + page_size);
  }
  return &by_number_[pages_[page] + number % page_size];
}

Id IdTable::intern_new(uint32_t number) {
  Id* const place = place_in_list(number);
  if (place && (number < lowest_hashed_ || number > highest_hashed_)) return *place = spellings_.add(number);
  Slot& slot = slots_[slot_of(number)];
  const bool is_new = !slot.id;
  const Id id = is_new ? spellings_.add(number) : slot.id;
  if (place) {
    *place = id;
  } else if (is_new) {
    slot = {hash_of(number), id};
    lowest_hashed_ = std::min(lowest_hashed_, number);
    highest_hashed_ = std::max(highest_hashed_, number);
    make_room();
  }
  return id;
}

Id IdTable::intern(std::string_view spelling) {
  const auto number = plain_number(spelling);
  return number ? intern(*number) : intern_name(spelling);
}

Id IdTable::intern_name(std::string_view spelling) {
  const uint32_t hash = hash_of(spelling);
  Slot& slot = slots_[slot_of(spelling, hash)];
  if (slot.id) return slot.id;
  const Id id = spellings_.add(named | static_cast<uint32_t>(name_starts_.size() - 1));
  names_ += spelling;
  name_starts_.push_back(static_cast<uint32_t>(names_.size()));
  slot = {hash, id};
  make_room();
  return id;
}

Id IdTable::find(std::string_view spelling) const {
  const auto number = plain_number(spelling);
  if (!number) return slots_[slot_of(spelling, hash_of(spelling))].id;
  return listed(*number) ? listed(*number) : slots_[slot_of(*number)].id;
}

std::string_view IdTable::text_of(Id id) const {
  const uint32_t index = spellings_[id] & ~named;
  return {names_.data() + name_starts_[index], names_.data() + name_starts_[index + 1]};
}

std::string IdTable::name(Id id) const {
  std::string name(1, '%');
  return is_numeric(id) ? name.append(std::to_string(number(id))) : name.append(text_of(id));
}

}  // namespace spvflow
