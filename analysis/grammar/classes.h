#pragma once

#include <cstdint>

// How opcodes and operands are sorted. The generator shares this file, so it needs no generated one.
namespace spvflow {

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
inline constexpr Traits computes = 1U << 19;  // arithmetic and the like, which never takes a pointer
inline constexpr Traits combines_image = 1U << 20;
inline constexpr Traits gathers = 1U << 21;  // a barrier or a derivative, which other invocations must run too
inline constexpr Traits calls = 1U << 22;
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

}  // namespace spvflow
