#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/grammar/classes.h"

namespace spvflow {

// A dense index into the opcode table, not the opcode's number.
enum class Op : uint16_t {
  Unrecognized,  // an instruction whose opcode is not in the grammar
  RawWords,      // `!word ...` or `OpUnknown(...)`
  PlainText,     // a line that is not assembly
#include "analysis/grammar/op.inc"
};

// A repeated pair is two operands: an optional first, and a second after which the first may come again.
enum class Quantifier : uint8_t { One, Optional, Many, PairFirst, PairSecond };

struct OperandKind;

struct OperandSpec {
  Category category;
  Quantifier quantifier;
  uint16_t kind_index;
  std::string_view name;  // never empty: the kind's name stands in

  const OperandKind& kind() const;
};

struct Availability {
  std::string_view version;  // "None" where only an extension brings it
  std::string_view last_version;
  std::string_view capabilities;  // separated by ", "
  std::string_view extensions;
};

// An opcode, an extended instruction or an enumerant: a name with a number, and the operands that follow it.
struct Entry {
  std::string_view name;
  uint32_t number;
  std::span<const OperandSpec> operands;  // without the result id, which is written before the `=`
  Availability availability;
};

struct OperandKind {
  std::string_view name;
  std::span<const Entry> enumerants;  // aliases follow their main spelling
  Category category;
};

struct OpcodeName {
  std::string_view name;
  Op op;
};

namespace grammar {

// Several times what SPIR-V has. Traits lie in one fixed array, since every instruction is asked for them.
inline constexpr size_t most_opcodes = 4096;
extern const Traits* const traits;

std::string_view revision();
const Entry& opcode(Op op);
std::span<const OpcodeName> opcode_names();  // aliases included
Op find_opcode(std::string_view name);
Op opcode_numbered(uint32_t number);
const Entry* find(std::span<const Entry> entries, std::string_view name);
const Entry* find(std::span<const Entry> entries, uint32_t number);
// All the enumerants that have the number.
std::span<const Entry> spellings_of(std::span<const Entry> enumerants, uint32_t number);
std::span<const Entry> capabilities();
// The enumerants of the operand kind of this name, such as "BuiltIn".
std::span<const Entry> enumerants_of(std::string_view kind);
// Empty if the kind has no such enumerant.
std::string_view enumerant_name(std::string_view kind, uint32_t number);
// The names in one of an Availability's lists.
std::vector<std::string_view> names_in(std::string_view list);
// Appends each spelling of `capability`, and of all that declaring it also declares, unless `names` has it already.
void add_implied(uint32_t capability, std::vector<std::string_view>& names);
bool knows_enumerant(std::string_view name);
bool knows_extension(std::string_view name);
// Whether the name ends as an extension's names do, in KHR, EXT, NV or the like.
bool has_vendor_tag(std::string_view name);
// Whether OpSpecConstantOp may name this opcode.
bool is_specializable(Op op);

}  // namespace grammar

inline bool has(Op op, Traits traits) { return (grammar::traits[static_cast<uint16_t>(op)] & traits) != 0; }
inline std::string_view name_of(Op op) { return grammar::opcode(op).name; }

struct ExtendedSet {
  bool known = false;
  bool non_semantic = false;  // takes any instruction number, and extra ids
  bool debug_info = false;
  std::span<const Entry> instructions;  // empty where the headers lack the set's grammar
};

ExtendedSet extended_set(std::string_view import_name);
std::span<const std::string_view> extended_set_names();

}  // namespace spvflow
