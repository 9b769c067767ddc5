#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace spvflow {

// A dense index into the opcode table, not the opcode's number.
enum class Op : uint16_t {
  Unrecognized,  // an instruction whose opcode is not in the grammar
  RawWords,      // `!word ...` or `OpUnknown(...)`
  PlainText,     // a line that is not assembly
#include "analysis/grammar/op.inc"
};

using Traits = uint32_t;

namespace trait {
inline constexpr Traits has_result = 1U << 0;
inline constexpr Traits has_type = 1U << 1;
inline constexpr Traits terminator = 1U << 2;
inline constexpr Traits control_flow = 1U << 3;  // shapes functions, blocks or edges
inline constexpr Traits type = 1U << 4;
inline constexpr Traits constant = 1U << 5;
inline constexpr Traits setting = 1U << 6;     // capabilities, memory model, entry points, execution modes
inline constexpr Traits annotation = 1U << 7;  // names and decorations
inline constexpr Traits refers_forward = 1U << 8;
inline constexpr Traits needs_block = 1U << 9;
inline constexpr Traits variable = 1U << 10;
inline constexpr Traits extended = 1U << 11;  // OpExtInst and its variants
inline constexpr Traits line = 1U << 12;
inline constexpr Traits graph = 1U << 13;  // SPV_ARM_graph, whose bodies have no blocks
inline constexpr Traits typed_literal = 1U << 14;
inline constexpr Traits plain_text = 1U << 15;
inline constexpr Traits known = 1U << 16;  // every opcode of the grammar
inline constexpr Traits may_name_function = 1U << 17;
inline constexpr Traits merge = 1U << 18;
}  // namespace trait

enum class Category : uint8_t {
  ResultType,
  Id,
  Integer,
  Float,
  TypedNumber,
  String,
  ExtendedName,
  SpecOpcode,
  Value,
  Mask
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
};

struct OpcodeName {
  std::string_view name;
  Op op;
};

namespace grammar {

extern const Traits* const traits;

std::string_view revision();
const Entry& opcode(Op op);
std::span<const OpcodeName> opcode_names();  // aliases included
Op find_opcode(std::string_view name);
Op opcode_numbered(uint32_t number);
const Entry* find(std::span<const Entry> entries, std::string_view name);
const Entry* find(std::span<const Entry> entries, uint32_t number);
// Whether declaring `capability` also declares the one called `name`.
bool implies(uint32_t capability, std::string_view name);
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
