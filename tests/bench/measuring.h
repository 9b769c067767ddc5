#pragma once

#include <functional>

#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace spvflow::testing {

// In lines.
inline constexpr size_t usual = 100'000;
inline constexpr size_t huge = 1'000'000;

double milliseconds(const std::function<void()>& work);
double processor_milliseconds(const std::function<void()>& work);
double median(std::vector<double> times);
double median_run(const std::vector<std::string>& command, size_t runs = 9);
// The commands take turns, so that a slow spell of the machine falls on all alike.
std::vector<double> interleaved_medians(const std::vector<std::vector<std::string>>& commands, size_t runs);

// What SPIRV-Tools' library takes for a large module, in milliseconds.
struct Peer {
  std::string binary;
  double assemble;
  double validate;
  bool cut_off;  // validating was stopped

  double both() const { return assemble + validate; }
  const char* bound() const { return cut_off ? "over " : ""; }
};
Peer peer_on(const std::string& text);

void measure_shaders(const Folder& folder);
void measure_shaders_in(const std::filesystem::path& folder);
void measure_keystrokes(const Folder& folder);
void measure_requests(const Folder& folder);
// Editing in C++, cancellation and memory.
void measure_server(const Folder& folder);
// What ten times the input costs, for each growing shape.
void measure_growth(const Folder& folder);

}  // namespace spvflow::testing
