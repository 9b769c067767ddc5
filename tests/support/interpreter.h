#pragma once

#include <cstdint>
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

// Whether each of several runs that has a meaning in `before` goes the same way in `after`.
bool computes_the_same(const std::string& before, const std::string& after);
// Whether one of those runs has a meaning.
bool can_be_run(const std::string& module);

}  // namespace spvflow::testing
