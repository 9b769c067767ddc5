#include "analysis/grammar/grammar.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <cstring>
#include <string>

#include "analysis/grammar/tables.h"

namespace spvflow {
namespace {

using grammar::ExtendedGrammar;
using grammar::most_opcodes;

#include "analysis/grammar/tables.inc"

constexpr grammar::Tables built_in_tables{all_opcodes, all_opcode_names, all_kinds, all_extended_grammars};
constinit std::atomic<const grammar::Tables*> tables_in_force = &built_in_tables;

// Opcode lookup is on the path of every line, so it hashes only the two ends of a name.
class OpcodeIndex {
 public:
  OpcodeIndex() {
    for (const OpcodeName& entry : all_opcode_names) {
      size_t slot = hash(entry.name);
      while (slots_[slot] != 0) slot = (slot + 1) % slots_.size();
      slots_[slot] = static_cast<uint16_t>(&entry - all_opcode_names + 1);
    }
  }

  Op find(std::string_view name) const {
    if (name.size() < 4) return Op::Unrecognized;
    for (size_t slot = hash(name); slots_[slot] != 0; slot = (slot + 1) % slots_.size())
      if (const OpcodeName& entry = all_opcode_names[slots_[slot] - 1]; entry.name == name) return entry.op;
    return Op::Unrecognized;
  }

 private:
  static size_t hash(std::string_view name) {
    const auto word_at = [&](size_t offset) {
      uint32_t word = 0;
      std::memcpy(&word, name.data() + offset, sizeof word);
      return uint64_t{word};
    };
    const size_t last = name.size() - 4;
    const uint64_t mixed = (word_at(std::min<size_t>(2, last)) << 32 | word_at(last)) + word_at(last / 2) * 31 + last;
    return (mixed * 0x9E3779B97F4A7C15U) >> 52;
  }

  std::array<uint16_t, 4096> slots_{};
};

const OpcodeIndex opcode_index;

// The grammar files do not say what name imports them.
constexpr std::array<std::string_view, 12> import_names = {"GLSL.std.450",
                                                           "OpenCL.std",
                                                           "DebugInfo",
                                                           "OpenCL.DebugInfo.100",
                                                           "NonSemantic.Shader.DebugInfo.100",
                                                           "NonSemantic.DebugPrintf",
                                                           "SPV_AMD_gcn_shader",
                                                           "SPV_AMD_shader_ballot",
                                                           "SPV_AMD_shader_explicit_vertex_parameter",
                                                           "SPV_AMD_shader_trinary_minmax",
                                                           "TOSA.001000.1",
                                                           "Arm.MotionEngine.100"};

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name)
    if (std::isalpha(c) != 0) letters += static_cast<char>(std::tolower(c));
  return letters;
}

}  // namespace

const OperandKind& OperandSpec::kind() const { return grammar::tables().kinds[kind_index]; }

namespace grammar {

const Traits* const traits = all_traits.data();

const Tables& tables() { return *tables_in_force.load(std::memory_order_acquire); }

void publish(const Tables& next, std::span<const Traits> of_new_opcodes) {
  std::ranges::copy(of_new_opcodes, all_traits.begin() + std::ssize(tables().opcodes));
  tables_in_force.store(&next, std::memory_order_release);
}

std::string_view revision() { return grammar_revision; }
const Entry& opcode(Op op) { return tables().opcodes[static_cast<uint16_t>(op)]; }
std::span<const OpcodeName> opcode_names() { return tables().opcode_names; }

Op find_opcode(std::string_view name) {
  if (const Op op = opcode_index.find(name); op != Op::Unrecognized) return op;
  const auto added = opcode_names().subspan(std::size(all_opcode_names));
  const auto found = std::ranges::find(added, name, &OpcodeName::name);
  return found == added.end() ? Op::Unrecognized : found->op;
}

Op opcode_numbered(uint32_t number) {
  const auto opcodes = tables().opcodes;
  const Entry* entry = find(opcodes, number);
  return entry ? static_cast<Op>(entry - opcodes.data()) : Op::Unrecognized;
}

const Entry* find(std::span<const Entry> entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

const Entry* find(std::span<const Entry> entries, uint32_t number) {
  const auto found = std::ranges::find(entries, number, &Entry::number);
  return found == entries.end() ? nullptr : &*found;
}

std::span<const Entry> spellings_of(std::span<const Entry> enumerants, uint32_t number) {
  const auto first = std::ranges::find(enumerants, number, &Entry::number);
  return {first, std::find_if(first, enumerants.end(), [&](const Entry& entry) { return entry.number != number; })};
}

std::span<const Entry> capabilities() { return opcode(Op::Capability).operands[0].kind().enumerants; }

std::span<const Entry> enumerants_of(std::string_view kind) {
  const auto kinds = tables().kinds;
  const auto found = std::ranges::find(kinds, kind, &OperandKind::name);
  return found == kinds.end() ? std::span<const Entry>() : found->enumerants;
}

std::string_view enumerant_name(std::string_view kind, uint32_t number) {
  const Entry* entry = find(enumerants_of(kind), number);
  return entry ? entry->name : "";
}

std::vector<std::string_view> names_in(std::string_view list) {
  std::vector<std::string_view> names;
  while (!list.empty())
    list.remove_prefix(std::min(list.size(), names.emplace_back(list.substr(0, list.find(','))).size() + 2));
  return names;
}

void add_implied(uint32_t capability, std::vector<std::string_view>& names) {
  for (std::vector<uint32_t> queue{capability}; !queue.empty();) {
    const uint32_t next = queue.back();
    queue.pop_back();
    for (const Entry& entry : spellings_of(capabilities(), next)) {
      if (std::ranges::count(names, entry.name) > 0) continue;
      names.push_back(entry.name);
      for (const std::string_view name : names_in(entry.availability.capabilities))
        if (const Entry* implied = find(capabilities(), name)) queue.push_back(implied->number);
    }
  }
}

bool knows_enumerant(std::string_view name) {
  return std::ranges::any_of(tables().kinds,
                             [&](const OperandKind& kind) { return find(kind.enumerants, name) != nullptr; });
}

bool knows_extension(std::string_view name) {
  // These bring no name of their own, so the grammar does not mention them.
  if (name == "SPV_KHR_non_semantic_info" || name.starts_with("SPV_AMD_")) return true;
  const auto brings = [&](const Entry& entry) {
    const std::string_view list = entry.availability.extensions;
    return list.find(name) != std::string_view::npos && std::ranges::count(names_in(list), name) > 0;
  };
  return std::ranges::any_of(tables().kinds,
                             [&](const OperandKind& kind) { return std::ranges::any_of(kind.enumerants, brings); }) ||
         std::ranges::any_of(tables().opcodes, brings);
}

bool has_vendor_tag(std::string_view name) {
  constexpr std::array<std::string_view, 17> tags = {"KHR",    "EXT",   "NV",     "NVX",  "AMD",    "AMDX",
                                                     "ARM",    "INTEL", "ALTERA", "QCOM", "GOOGLE", "VALVE",
                                                     "HUAWEI", "IMG",   "MESA",   "MSFT", "SEC"};
  return std::ranges::any_of(tags,
                             [&](std::string_view tag) { return name.size() > tag.size() && name.ends_with(tag); });
}

// The specification lists these in prose; the grammar does not have them.
bool is_specializable(Op op) {
  constexpr std::string_view names =
      " AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain VectorShuffle CompositeExtract"
      " CompositeInsert ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert QuantizeToF16"
      " ConvertPtrToU ConvertUToPtr PtrCastToGeneric GenericCastToPtr Bitcast SNegate FNegate IAdd FAdd ISub FSub"
      " IMul FMul UDiv SDiv FDiv UMod SRem SMod FRem FMod LogicalEqual LogicalNotEqual LogicalOr LogicalAnd"
      " LogicalNot Select IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan"
      " SLessThan ULessThanEqual SLessThanEqual ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr"
      " BitwiseXor BitwiseAnd Not CooperativeMatrixLengthKHR CooperativeMatrixLengthNV"
      " UntypedAccessChainKHR UntypedInBoundsAccessChainKHR UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR ";
  return has(op, trait::has_type) && names.find(" " + std::string(name_of(op).substr(2)) + " ") != std::string::npos;
}

}  // namespace grammar

ExtendedSet extended_set(std::string_view import_name) {
  // Every OpExtInst asks, and nearly always for the set that the one before asked for.
  // Not a string: MinGW frees a thread's variables before it runs their destructors.
  thread_local std::array<char, 64> last_letters;
  thread_local size_t last_length = 0;
  thread_local ExtendedSet set;
  thread_local const grammar::Tables* last_tables = nullptr;
  const grammar::Tables& tables = grammar::tables();
  if (import_name == std::string_view(last_letters.data(), last_length) && &tables == last_tables) return set;
  last_length = import_name.copy(last_letters.data(), last_letters.size());
  last_tables = last_length == import_name.size() ? &tables : nullptr;
  set = {};
  set.non_semantic = import_name.starts_with("NonSemantic.");
  set.known = set.non_semantic || std::ranges::count(import_names, import_name) != 0;
  // Letters alone match an import to its file, whatever revision either names. An overlay wins, or else the fullest.
  const std::string wanted = letters_of(import_name);
  for (size_t i = 0; i < tables.sets.size(); ++i) {
    const ExtendedGrammar& candidate = tables.sets[i];
    const bool is_overlay = i >= built_in_tables.sets.size();
    const bool knows_more = set.known && candidate.instructions.size() > set.instructions.size();
    if (candidate.file != wanted || (!is_overlay && !knows_more)) continue;
    set.instructions = candidate.instructions;
    set.known = true;
  }
  set.debug_info = wanted.ends_with("debuginfo") && !set.instructions.empty();
  return set;
}

std::span<const std::string_view> extended_set_names() { return import_names; }

}  // namespace spvflow
