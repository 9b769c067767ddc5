#pragma once

#include <cstdint>

namespace spvflow {

// What sort of instruction an opcode is, a bit for each property.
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
inline constexpr Traits graph = 1U << 13;          // SPV_ARM_graph, whose bodies have no blocks
inline constexpr Traits typed_literal = 1U << 14;  // has a number whose form depends on a type
inline constexpr Traits plain_text = 1U << 15;     // a line that is not assembly
inline constexpr Traits known = 1U << 16;          // every opcode of the grammar
inline constexpr Traits may_name_function = 1U << 17;
inline constexpr Traits merge = 1U << 18;
inline constexpr Traits computes = 1U << 19;  // arithmetic and the like, which never takes a pointer
inline constexpr Traits combines_image = 1U << 20;
inline constexpr Traits convergent = 1U << 21;  // a barrier or a derivative, which other invocations must run too
inline constexpr Traits calls = 1U << 22;
inline constexpr Traits specializable = 1U << 23;   // OpSpecConstantOp may name it
inline constexpr Traits vendor_tagged = 1U << 24;   // its name ends in KHR, EXT, NV or the like
inline constexpr Traits needs_enabling = 1U << 25;  // by a capability, an extension or a version

// The rest say how one instruction is written. An opcode has those of a sound instruction.
inline constexpr Traits raw_words = 1U << 26;        // it holds words that the grammar cannot place
inline constexpr Traits damaged = 1U << 27;          // it has a syntax fault, so its operands prove nothing
inline constexpr Traits pending = 1U << 28;          // some operand has no encoding, for want of its type or its set
inline constexpr Traits long_operands = 1U << 29;    // an operand of several words stands before another
inline constexpr Traits result_is_first = 1U << 30;  // its result id is not after a result type
inline constexpr Traits result_written = 1U << 31;
}  // namespace trait

}  // namespace spvflow
