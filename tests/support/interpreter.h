#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Runs integer programs, so that a test can compare one before and after a fix. It shares no code with the product,
// and ignores merge instructions, so it also runs what is not structured.
namespace spvflow::testing {

struct Run {
  enum class Ending : uint8_t {
    Returned,
    Killed,
    Endless,    // cut off: it stored many values, or went on for long without storing any
    Undefined,  // it came to something that has no meaning, or that the interpreter does not know
  };

  std::vector<uint32_t> stores;  // to global variables: all that a program shows of itself
  Ending ending = Ending::Returned;

  bool operator==(const Run&) const = default;
};

// Runs %main. Every specialization constant takes its value from `setting`.
Run run_program(const std::string& module, uint32_t setting);

// One run of a barrier. Invocations meet there if they have the same text.
struct DynamicInstance {
  // By the merge instructions: the calls, the rounds of declared loops, and the ways taken in constructs that are open.
  std::string declared;
  // The most that can meet, by the branches alone: the calls, and the rounds of the cycles that hold the barrier. This
  // has a meaning where each cycle has one entry.
  std::string widest;
};

// What one invocation did.
struct Trace {
  Run::Ending ending = Run::Ending::Returned;
  std::map<std::string, size_t> visits;  // of each block
  std::vector<DynamicInstance> instances;
  // For each id, the values that it took at each moment: a moment is the calls and the rounds of declared loops.
  std::map<std::string, std::map<std::string, std::vector<uint32_t>>> values;
};

// As `run_program`, for invocations that each find their own number in every Input variable.
std::vector<Trace> run_invocations(const std::string& module, uint32_t setting, uint32_t count);

// Whether `before` can be run, and each of several runs that has a meaning there goes the same way in `after`.
bool computes_the_same(const std::string& before, const std::string& after);
// Whether one of those runs has a meaning.
bool can_be_run(const std::string& module);

}  // namespace spvflow::testing
