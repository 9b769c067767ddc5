#include "analysis/syntax/id_table.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <utility>

#include "analysis/base/characters.h"

namespace spvflow {
namespace {

// `%007` is not `%7`, so only the shortest spelling of a number counts as one.
std::optional<uint32_t> plain_number(std::string_view spelling) {
  if (spelling.empty() || spelling.size() > 9 || (spelling[0] == '0' && spelling.size() > 1)) return std::nullopt;
  uint32_t number = 0;
  const char* end = spelling.data() + spelling.size();
  return std::from_chars(spelling.data(), end, number).ptr == end ? std::optional(number) : std::nullopt;
}

constexpr uint64_t of_number = uint64_t{0xFE} << 56;
constexpr uint64_t of_long_name = uint64_t{0xFF} << 56;
// What a shader of the usual size needs, so that its tables need not grow.
constexpr size_t usual_id_count = 128;

}  // namespace

uint64_t IdTable::key_of(uint32_t number) { return of_number | number; }

uint64_t IdTable::key_of(std::string_view spelling) {
  uint64_t key = 0;
  if (spelling.size() < sizeof key) {
    for (size_t i = spelling.size(); i-- > 0;) key = key << 8 | static_cast<unsigned char>(spelling[i]);
    return short_key(key, spelling.size());
  }
  // The last word overlaps the one before.
  for (size_t at = 0; at < spelling.size(); at += sizeof key) {
    uint64_t word = 0;
    std::memcpy(&word, spelling.data() + std::min(at, spelling.size() - sizeof word), sizeof word);
    key = (key ^ word) * 0x9E3779B97F4A7C15U;
    key ^= key >> 32;
  }
  return key | of_long_name;
}

bool IdTable::is_valid(std::string_view spelling) {
  return !spelling.empty() && std::ranges::all_of(spelling, is_id_character);
}

[[gnu::always_inline]] inline size_t IdTable::slot_of(uint64_t key, std::string_view spelling) const {
  size_t at = home_of(key);
  while (slots_[at].key != 0 &&
         (slots_[at].key != key || (key >= of_long_name && !is_same_text(text_of(slots_[at].id), spelling))))
    at = (at + 1) & (slots_.size() - 1);
  return at;
}

void IdTable::make_room() {
  if (slots_.empty()) {
    constexpr size_t usual_name_length = 8;
    names_.reserve(usual_id_count * usual_name_length / 2);
    name_ends_.reserve(usual_id_count / 2);
    spellings_.reserve(usual_id_count);
  }
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::max(usual_id_count, 2 * slots_.size())))) {
    if (slot.key == 0) continue;
    size_t at = home_of(slot.key);
    while (slots_[at].key != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

// None where that would take more memory than the ids so far are worth.
Id* IdTable::place_in_list(uint32_t number) {
  const size_t affordable = 4 * size() + 1024;
  const uint32_t page = number / page_size;
  if (page >= pages_.size() || pages_[page] == 0) {
    if (page >= affordable || by_number_.size() >= affordable) return nullptr;
    if (page >= pages_.size()) pages_.resize(size_t{page} + 1);
    pages_[page] = std::max(static_cast<uint32_t>(by_number_.size()), page_size);
    if (by_number_.empty()) spellings_.reserve(usual_id_count);
    by_number_.resize(pages_[page] + page_size);
  }
  return &by_number_[pages_[page] + number % page_size];
}

Id IdTable::intern_new(uint32_t number) {
  Id* const place = place_in_list(number);
  if (place && (number < lowest_hashed_ || number > highest_hashed_)) return *place = spellings_.add(number);
  if (2 * hashed_ >= slots_.size()) make_room();
  Slot& slot = slots_[slot_of(key_of(number))];
  const bool is_new = !slot.id;
  const Id id = is_new ? spellings_.add(number) : slot.id;
  if (place) {
    *place = id;
  } else if (is_new) {
    slot = {key_of(number), id};
    ++hashed_;
    lowest_hashed_ = std::min(lowest_hashed_, number);
    highest_hashed_ = std::max(highest_hashed_, number);
  }
  return id;
}

Id IdTable::intern(std::string_view spelling) {
  const auto number = plain_number(spelling);
  return number ? intern(*number) : intern_name(spelling);
}

Id IdTable::intern_name(std::string_view spelling) {
  if (2 * hashed_ >= slots_.size()) [[unlikely]]
    make_room();
  const uint64_t key = key_of(spelling);
  Slot& slot = slots_[slot_of(key, spelling)];
  if (slot.id) return slot.id;
  slot = {key, spellings_.add(named | static_cast<uint32_t>(name_ends_.size()))};
  ++hashed_;
  names_ += spelling;
  name_ends_.push_back(static_cast<uint32_t>(names_.size()));
  return slot.id;
}

Id IdTable::find(std::string_view spelling) const {
  const auto number = plain_number(spelling);
  if (number && listed(*number)) return listed(*number);
  return slots_.empty() ? Id() : slots_[slot_of(number ? key_of(*number) : key_of(spelling), spelling)].id;
}

std::string_view IdTable::text_of(Id id) const {
  const uint32_t index = spellings_[id] & ~named;
  return {names_.data() + (index > 0 ? name_ends_[index - 1] : 0), names_.data() + name_ends_[index]};
}

std::string IdTable::name(Id id) const {
  std::string name(1, '%');
  return is_numeric(id) ? name.append(std::to_string(number(id))) : name.append(text_of(id));
}

}  // namespace spvflow
