#pragma once

#include <cstddef>
#include <cstdint>

namespace spvflow::divergence {

// The invocations that are compared. In a stage without workgroups, the widest is all that start together. A primitive
// stands for those of its fragments that share a subgroup.
enum class Scope : uint8_t { Quad, Primitive, Subgroup, Workgroup };

enum class Evidence : uint8_t {
  Certain,   // it comes from the invocation's id, an input or the like
  Possible,  // it comes from memory that invocations can write, and may well be the same for all
  Unknown,   // it comes from something that the analysis does not follow
};

// What the analysis is asked: can something differ within this scope, on this evidence or stronger?
struct Question {
  static constexpr size_t count = 12;

  Scope scope;
  Evidence evidence;

  constexpr size_t index() const { return 3 * static_cast<size_t>(scope) + static_cast<size_t>(evidence); }
};

using Questions = uint16_t;

// The questions answered with yes for something that differs so: this one, and any with a wider scope or weaker
// evidence.
constexpr Questions differing(Scope scope, Evidence evidence) {
  Questions all = 0;
  for (size_t index = Question{scope, evidence}.index(); index < Question::count; ++index)
    if (index % 3 >= static_cast<size_t>(evidence)) all |= static_cast<Questions>(1U << index);
  return all;
}

constexpr bool includes(Questions questions, Question question) { return (questions >> question.index() & 1) != 0; }

namespace differs {
inline constexpr Questions never = 0;
inline constexpr Questions between_subgroups = differing(Scope::Workgroup, Evidence::Certain);
inline constexpr Questions between_primitives = differing(Scope::Subgroup, Evidence::Certain);
inline constexpr Questions between_quads = differing(Scope::Primitive, Evidence::Certain);
inline constexpr Questions certainly = differing(Scope::Quad, Evidence::Certain);
inline constexpr Questions possibly = differing(Scope::Quad, Evidence::Possible);
inline constexpr Questions for_all_we_know = differing(Scope::Quad, Evidence::Unknown);
}  // namespace differs

}  // namespace spvflow::divergence
