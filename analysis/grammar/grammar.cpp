#include "analysis/grammar/grammar.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <string>

namespace spvflow {
namespace {

struct ExtendedGrammar {
  std::string_view file;
  std::span<const Entry> instructions;
};

#include "analysis/grammar/tables.inc"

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

const OperandKind& OperandSpec::kind() const { return all_kinds[kind_index]; }

namespace grammar {

const Traits* const traits = all_traits;

std::string_view revision() { return grammar_revision; }
const Entry& opcode(Op op) { return all_opcodes[static_cast<uint16_t>(op)]; }
std::span<const OpcodeName> opcode_names() { return all_opcode_names; }
Op find_opcode(std::string_view name) { return opcode_index.find(name); }

Op opcode_numbered(uint32_t number) {
  const Entry* entry = find(all_opcodes, number);
  return entry ? static_cast<Op>(entry - all_opcodes) : Op::Unrecognized;
}

const Entry* find(std::span<const Entry> entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

const Entry* find(std::span<const Entry> entries, uint32_t number) {
  const auto found = std::ranges::find(entries, number, &Entry::number);
  return found == entries.end() ? nullptr : &*found;
}

bool implies(uint32_t capability, std::string_view name) {
  const auto capabilities = opcode(Op::Capability).operands[0].kind().enumerants;
  const Entry* entry = find(capabilities, capability);
  if (!entry) return false;
  if (entry->name == name) return true;
  for (std::string_view rest = entry->availability.capabilities; !rest.empty();) {
    const std::string_view first = rest.substr(0, rest.find(','));
    const Entry* implied = find(capabilities, first);
    if (implied && implies(implied->number, name)) return true;
    rest.remove_prefix(std::min(rest.size(), first.size() + 2));
  }
  return false;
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
      " BitwiseXor BitwiseAnd Not CooperativeMatrixLengthKHR CooperativeMatrixLengthNV ";
  return has(op, trait::has_type) && names.find(" " + std::string(name_of(op).substr(2)) + " ") != std::string::npos;
}

}  // namespace grammar

ExtendedSet extended_set(std::string_view import_name) {
  // Every OpExtInst asks, and nearly always for the set that the one before asked for.
  thread_local std::string last_name;
  thread_local ExtendedSet set;
  if (import_name == last_name) return set;
  last_name = import_name;
  set = {};
  set.non_semantic = import_name.starts_with("NonSemantic.");
  set.known = set.non_semantic || std::ranges::count(import_names, import_name) != 0;
  if (!set.known) return set;
  // Letters alone match an import to its file, whatever revision either names. The fullest grammar wins.
  const std::string wanted = letters_of(import_name);
  for (const ExtendedGrammar& candidate : all_extended_grammars)
    if (candidate.file == wanted && candidate.instructions.size() > set.instructions.size())
      set.instructions = candidate.instructions;
  set.debug_info = wanted.ends_with("debuginfo") && !set.instructions.empty();
  return set;
}

std::span<const std::string_view> extended_set_names() { return import_names; }

}  // namespace spvflow
