#pragma once

#include "analysis/grammar/grammar.h"
#include "analysis/grammar/stages.h"

// What is known of an instruction beyond its grammar. The generator makes these from instructions/*.def, whose
// notation docs/architecture.md explains.
namespace spvflow {

// A set of kinds of scalar.
using Scalars = uint8_t;

namespace scalar {
inline constexpr Scalars floats = 1;
inline constexpr Scalars signed_integers = 2;
inline constexpr Scalars unsigned_integers = 4;
inline constexpr Scalars bools = 8;
inline constexpr Scalars integers = signed_integers | unsigned_integers;
inline constexpr Scalars numbers = floats | integers;
inline constexpr Scalars all = numbers | bools;
}  // namespace scalar

// A set of types, or of the numbers that go into one.
struct TypePattern {
  enum class Form : uint8_t {
    Any,
    Either,          // any of its parts
    Number,          // just `number`
    Scalar,          // one of `scalars`; its part is the width
    ScalarOrVector,  // its parts are the component and the count, which is 1 for a scalar
    Declared,        // by the opcode `number`; its parts are the first operands of that
  };

  static constexpr uint8_t most_variables = 8;

  Form form = Form::Any;
  uint8_t variable = 0;  // counted from 1. All that one variable matches in an instruction must be the same
  Scalars scalars = 0;
  uint32_t number = 0;
  const TypePattern* first_part = nullptr;
  uint32_t part_count = 0;

  std::span<const TypePattern> parts() const { return {first_part, part_count}; }
  // Equal lists of parts are stored once.
  bool operator==(const TypePattern&) const = default;
};

// The types that an instruction takes and gives.
struct Signature {
  std::span<const TypePattern>
      parameters;  // the operands after the result type, or after an extended instruction's name
  TypePattern result;
  bool last_repeats = false;

  // Null for an argument of which it says nothing.
  const TypePattern* parameter(size_t argument) const {
    if (argument < parameters.size()) return &parameters[argument];
    return last_repeats ? &parameters.back() : nullptr;
  }
};

// How a result differs between invocations, beside differing where an operand does.
enum class Uniformity : uint8_t {
  Pure,
  Unknown,
  PerInvocation,
  ReadsMemory,
  ReadsImage,
  SameInQuad,
  SameInSubgroup,
  SubgroupBallot,
  SubgroupPick,  // takes the value of the invocation that its last operand names
  // The rest name a scope in their first operand.
  SameInGroup,
  GroupBallot,
  GroupPick,
  GroupExchange,
  GroupExtreme,  // of equal values, it gives that value
  GroupSum,      // it depends on how many take part
  BitCount,
};

// Which other invocations must run an instruction together with this one.
enum class Convergence : uint8_t {
  None,
  Derivative,  // its derivative group, which is a quad or a whole primitive
  Quad,
  Scoped,  // those of the scope that its first operand names
  Workgroup,
};

struct Description {
  const Signature* signature = nullptr;
  std::string_view verb;  // what it does to its operands, such as "adds"; may be empty
  Stages stages = stage::all;
  Uniformity uniformity = Uniformity::Pure;
  // Each component of a vector result rests only on that component of each vector operand, and on the scalars.
  bool componentwise = false;
  Convergence convergence = Convergence::None;  // any other gives the opcode trait::convergent
};

inline const Signature* signature_of(const Entry& entry) {
  return entry.description ? entry.description->signature : nullptr;
}
inline Convergence convergence_of(const Entry& entry) {
  return entry.description ? entry.description->convergence : Convergence::None;
}
inline Stages stages_running(const Entry& entry) { return entry.description ? entry.description->stages : stage::all; }

}  // namespace spvflow
