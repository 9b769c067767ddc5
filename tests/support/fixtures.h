#pragma once

#include <filesystem>
#include <string>
#include <vector>

// A fixture is an example, as in the rule reference, with each finding marked below its line. Each fix follows as a
// diff. Last comes a near miss: a diff, written by hand, after which the module is valid and the rule stays quiet.
namespace spvflow::testing {

struct Fixture {
  std::filesystem::path path;
  std::string example;  // the file without its marks and diffs
  std::string module;
  std::string near_miss;  // from its heading on; empty if there is none

  // The file's name up to the first dot.
  std::string rule() const;
  std::string near_miss_module() const;
};

// Those that the built-in grammar can read.
std::vector<Fixture> fixtures();

// As comment lines, with one line of context.
std::string short_diff(const std::string& before, const std::string& after);

}  // namespace spvflow::testing
