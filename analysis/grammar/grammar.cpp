#include "analysis/grammar/grammar.h"

#include <algorithm>
#include <cstring>

#include "analysis/base/characters.h"

namespace spvflow {

constinit const Entry Grammar::no_entry{};

// Looking up an opcode is on the path of every line, so this reads only the two ends and the middle of a name.
uint32_t EntryTable::hash(std::string_view name) {
  const auto byte = [&](size_t at) { return uint64_t{static_cast<unsigned char>(name[at])}; };
  const auto word = [&](size_t at) {
    uint32_t four = 0;
    std::memcpy(&four, name.data() + at, sizeof four);
    return uint64_t{four};
  };
  uint64_t mixed = name.size();
  if (name.size() >= 4) {
    const size_t last = name.size() - 4;
    mixed += (word(std::min<size_t>(2, last)) << 32 | word(last)) + word(last / 2) * 31;
  } else if (!name.empty()) {
    mixed += byte(0) << 8 | byte(name.size() - 1) << 16;
  }
  return static_cast<uint32_t>((mixed * 0x9E3779B97F4A7C15U) >> 40);
}

const Entry* EntryTable::find(std::string_view name) const {
  if (slots.empty()) return nullptr;
  const size_t mask = slots.size() - 1;
  for (size_t slot = hash(name) & mask; slots[slot] != 0; slot = (slot + 1) & mask)
    if (const Spelling& spelling = spellings[slots[slot] - 1]; is_same_text(spelling.name, name))
      return &entries[spelling.entry];
  return nullptr;
}

const Entry* EntryTable::search(uint32_t number) const {
  const auto near = entries.first(std::min<size_t>(entries.size(), number));
  // Below this, the entry is only as far down as there are gaps.
  if (constexpr uint32_t past_the_core = 128; number < past_the_core) {
    size_t place = near.size();
    while (place > 0 && near[place - 1].number > number) --place;
    return place > 0 && near[place - 1].number == number ? &near[place - 1] : nullptr;
  }
  const auto found = std::ranges::lower_bound(near, number, {}, &Entry::number);
  return found != near.end() && found->number == number ? &*found : nullptr;
}

std::string_view EntryTable::name_of(uint32_t number) const {
  const Entry* entry = find(number);
  return entry ? entry->name : "";
}

std::optional<Extension> Grammar::find_extension(std::string_view name) const {
  const Entry* entry = extensions.find(name);
  return entry ? std::optional(static_cast<Extension>(entry->number)) : std::nullopt;
}

std::string_view Grammar::name_of(Extension extension) const {
  return extensions.name_of(static_cast<uint32_t>(extension));
}

bool Grammar::knows_enumerant(std::string_view name) const {
  return std::ranges::any_of(kinds, [&](const OperandKind& kind) { return kind.enumerants.find(name) != nullptr; });
}

uint8_t Grammar::find_set(std::string_view import_name) const {
  for (size_t i = 0; i < sets.size(); ++i)
    if (const std::string_view name = sets[i].import_name;
        !name.empty() && (name.ends_with('.') ? import_name.starts_with(name) : import_name == name))
      return static_cast<uint8_t>(i);
  const std::string key = set_key(import_name);
  for (size_t i = 0; i < sets.size() && !key.empty(); ++i)
    if (sets[i].import_name.empty() && sets[i].key == key) return static_cast<uint8_t>(i);
  return import_name.starts_with("NonSemantic.") ? other_non_semantic_set : unknown_set;
}

std::vector<std::string> Grammar::import_names() const {
  std::vector<std::string> names;
  for (const ExtendedSet& set : sets)
    if (!set.import_name.empty() && !set.import_name.ends_with('.'))
      names.emplace(set.name == SetName::Glsl ? names.begin() : names.end(), set.import_name);
  names.emplace_back("NonSemantic.Shader.DebugInfo.100");
  return names;
}

bool has_vendor_tag(std::string_view name) {
  constexpr std::array<std::string_view, 17> tags = {"KHR",    "EXT",   "NV",     "NVX",  "AMD",    "AMDX",
                                                     "ARM",    "INTEL", "ALTERA", "QCOM", "GOOGLE", "VALVE",
                                                     "HUAWEI", "IMG",   "MESA",   "MSFT", "SEC"};
  return std::ranges::any_of(tags,
                             [&](std::string_view tag) { return name.size() > tag.size() && name.ends_with(tag); });
}

std::string set_key(std::string_view name) {
  std::string letters;
  for (const char c : name)
    if (const auto lower = static_cast<char>(c | 0x20); lower >= 'a' && lower <= 'z') letters += lower;
  return letters;
}

}  // namespace spvflow
