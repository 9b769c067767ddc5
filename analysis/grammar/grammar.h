#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/grammar/traits.h"
#include "analysis/grammar/versions.h"

namespace spvflow {

// built_in/built_in.h has the enumerators of these two.
enum class Op : uint16_t;
enum class Extension : uint16_t;

struct Description;

// What a word of an instruction is. The values from FirstEnumeration on are a grammar's kinds of enumerant.
enum class WordKind : uint8_t {
  Result,
  ResultType,
  Id,
  Scope,
  MemorySemantics,
  Integer,
  Float,
  TypedNumber,  // takes the form of a constant's type, or of a switch's selector
  String,
  Opcode,     // an instruction's first word
  Continued,  // a later word of a string or a long number
  Raw,        // a word that the grammar cannot place
  Pending,    // written, but still to be encoded by a type or a set that another instruction gives
  Invalid,    // written, and has no encoding
  ExtendedName,
  SpecOpcode,
  FirstEnumeration,
};

constexpr bool is_id(WordKind kind) { return kind <= WordKind::MemorySemantics; }
constexpr bool is_use(WordKind kind) { return kind != WordKind::Result && is_id(kind); }
constexpr bool is_enumerant(WordKind kind) { return kind >= WordKind::FirstEnumeration; }

// A repeated pair is two operands: an optional first, and a second after which the first may come again.
enum class Quantifier : uint8_t { One, Optional, Many, PairFirst, PairSecond };

struct OperandSpec {
  WordKind kind;
  Quantifier quantifier;
  std::string_view name;  // never empty: the kind's name stands in
};

// What a module must declare to use a name.
struct Availability {
  std::span<const spv::Capability> capabilities;  // any one will do
  std::span<const Extension> extensions;          // any one will do in place of the version
  std::optional<uint8_t> first_version;           // none if it is in no version of the core
  std::optional<uint8_t> last_version;

  // The versions that have it without an extension, and those that no longer have it at all.
  Versions versions_with() const {
    return first_version || extensions.empty() ? from_version(first_version.value_or(0)) : 0;
  }
  Versions versions_past() const { return from_version(last_version.value_or(newest_version) + 1); }
  bool needs_enabling() const { return !capabilities.empty() || last_version || versions_with() != every_version; }
};

// The first words of an instruction, for as long as they are ids and integers whose kinds the opcode alone decides.
struct LeadingWords {
  std::array<WordKind, 8> kinds{};
  uint8_t count = 0;         // of those that an instruction may have
  uint8_t least = 0;         // of those that it must have
  uint8_t next_operand = 0;  // where any further words are among the opcode's operands
  bool may_end = false;      // whether an instruction of at least `least` of them needs no more
  uint8_t result_word = 0;

  LeadingWords() = default;
  constexpr LeadingWords(Traits traits, std::span<const OperandSpec> operands) {
    if ((traits & trait::known) == 0) return;
    kinds[count++] = WordKind::Opcode;
    if ((traits & trait::has_type) != 0) kinds[count++] = operands[next_operand++].kind;
    if ((traits & trait::has_result) != 0) kinds[result_word = count++] = WordKind::Result;
    least = count;
    while (count < kinds.size() && next_operand < operands.size()) {
      const OperandSpec& spec = operands[next_operand];
      if ((!is_id(spec.kind) && spec.kind != WordKind::Integer) || spec.quantifier > Quantifier::Many) break;
      kinds[count++] = spec.kind;
      if (spec.quantifier == Quantifier::One) least = count;
      if (spec.quantifier != Quantifier::Many) ++next_operand;
    }
    may_end = next_operand == operands.size() || operands[next_operand].quantifier != Quantifier::One;
  }
};

// An opcode, an extended instruction or an enumerant: a name with a number, and the operands that follow it.
struct Entry {
  std::string_view name;
  uint32_t number = 0;
  Traits traits = 0;                      // of an opcode
  std::span<const OperandSpec> operands;  // without the result id, which is written before the `=`
  Availability availability;
  const Description* description = nullptr;
  LeadingWords leading_words{traits, operands};  // of an opcode

  bool is(Traits any) const { return (traits & any) != 0; }
};

// Entries that can be found by number or by name.
struct EntryTable {
  struct Spelling {
    std::string_view name;
    uint32_t entry;
  };

  std::span<const Entry> entries;       // by rising number
  std::span<const Spelling> spellings;  // each entry's name, and then its aliases
  std::span<const uint16_t> slots;      // a hash table of the spellings, counted from 1

  static uint32_t hash(std::string_view name);
  // Each is null if there is none.
  const Entry* find(std::string_view name) const;
  const Entry* find(uint32_t number) const {
    // The core's numbers have few gaps.
    return number < entries.size() && entries[number].number == number ? &entries[number] : search(number);
  }
  // Empty if there is none.
  std::string_view name_of(uint32_t number) const;

 private:
  const Entry* search(uint32_t number) const;
};

struct OperandKind {
  std::string_view name;
  std::string_view set;  // the key of the extended set that it belongs to, if any
  bool is_mask = false;
  EntryTable enumerants;
};

// The sets of extended instructions that rules know by name.
enum class SetName : uint8_t { Unknown, Other, Glsl, OpenCl, AmdTrinaryMinMax };

struct ExtendedSet {
  std::string_view key;          // the letters of its name, in lower case
  std::string_view import_name;  // one that ends in a dot takes any revision after it; if empty, the key decides
  SetName name = SetName::Unknown;
  bool non_semantic = false;  // takes any instruction number, and extra ids
  bool debug_info = false;
  EntryTable instructions;

  bool known() const { return name != SetName::Unknown; }
};

// All the names of SPIR-V, with their operands. It never changes. See built_in/built_in.h and loader.h for how to get
// one.
struct Grammar {
  // Places in `sets`.
  static constexpr uint8_t unknown_set = 0;
  static constexpr uint8_t other_non_semantic_set = 1;

  std::string_view revision;
  EntryTable opcodes;
  std::span<const uint16_t> opcode_places;  // by number: where it is among the opcodes' entries, counted from 1
  std::span<const OperandKind> kinds;
  EntryTable extensions;
  std::span<const ExtendedSet> sets;

  // An entry with no name, traits or operands for an opcode that the grammar lacks.
  const Entry& opcode(Op op) const {
    const auto number = static_cast<uint16_t>(op);
    return number < opcode_places.size() && opcode_places[number] != 0 ? opcodes.entries[opcode_places[number] - 1]
                                                                       : no_entry;
  }
  const OperandKind& kind(WordKind kind) const { return kinds[static_cast<uint8_t>(kind)]; }
  std::optional<Extension> find_extension(std::string_view name) const;
  std::string_view name_of(Extension extension) const;
  bool knows_enumerant(std::string_view name) const;
  // The place in `sets` of the one that OpExtInstImport gives for this name.
  uint8_t find_set(std::string_view import_name) const;
  // A name that imports each set, for people to choose from. The usual one comes first.
  std::vector<std::string> import_names() const;

  static const Entry no_entry;
};

inline bool takes_only_ids(const Entry& opcode) {
  return std::ranges::all_of(opcode.operands, is_id, &OperandSpec::kind);
}
inline Op op_of(const Entry& opcode) { return static_cast<Op>(opcode.number); }

// Whether the name ends as an extension's names do, in KHR, EXT, NV or the like.
bool has_vendor_tag(std::string_view name);

// The key of the extended set with this name.
std::string set_key(std::string_view name);

}  // namespace spvflow
