#include "analysis/syntax/id_table.h"

#include <algorithm>
#include <charconv>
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
  uint64_t hash = 0;
  for (const unsigned char c : spelling) hash = hash * 131 + c;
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

Id IdTable::intern_new(uint32_t number) {
  if (!has_hashed_numbers_ && number < by_number_.size()) return by_number_[number] = spellings_.add(number);
  Slot& slot = slots_[slot_of(number)];
  const bool is_new = !slot.id;
  const Id id = is_new ? spellings_.add(number) : slot.id;
  if (number < 4 * size() + 1024) {
    if (number >= by_number_.size()) by_number_.resize(size_t{number} + 256);
    by_number_[number] = id;
  } else if (is_new) {
    slot = {hash_of(number), id};
    has_hashed_numbers_ = true;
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
  return *number < by_number_.size() && by_number_[*number] ? by_number_[*number] : slots_[slot_of(*number)].id;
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
