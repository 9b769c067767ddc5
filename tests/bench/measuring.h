#pragma once

#include <functional>

#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace spvflow::testing {

// In lines.
inline constexpr size_t usual = 100'000;
inline constexpr size_t huge = 1'000'000;

double milliseconds(const std::function<void()>& work);
double median(std::vector<double> times);
double median_run(const std::vector<std::string>& command, size_t runs = 9);
// The commands take turns, so that a slow spell of the machine falls on all alike.
std::vector<double> interleaved_medians(const std::vector<std::vector<std::string>>& commands, size_t runs);

struct Peer {
  double assemble;
  double both;
  bool cut_off;
};
// Leaves the binary beside the file, with `.spv` added to its name.
Peer peer_on(const std::string& path);

void measure_keystrokes(const Folder& folder);
void measure_requests(const Folder& folder);
// Editing in C++, cancellation and memory.
void measure_server(const Folder& folder);
// What ten times the input costs, for each growing shape.
void measure_growth(const Folder& folder);

}  // namespace spvflow::testing
