#include "tests/bench/measuring.h"

#include <algorithm>
#include <chrono>

#include "server/platform/failure.h"

namespace spvflow::testing {

double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double median_run(const std::vector<std::string>& command, size_t runs) {
  std::vector<double> times(runs);
  for (double& time : times) time = milliseconds([&] { run_tool(command); });
  return median(times);
}

std::vector<double> interleaved_medians(const std::vector<std::vector<std::string>>& commands, size_t runs) {
  std::vector<std::vector<double>> times(commands.size());
  for (size_t run = 0; run < runs; ++run)
    for (size_t i = 0; i < commands.size(); ++i) times[i].push_back(median_run(commands[i], 1));
  std::vector<double> medians(commands.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

Peer peer_on(const std::string& path) {
  const double assemble = median_run({"spirv-as", "--target-env", "spv1.3", path, "-o", path + ".spv"}, 1);
  Finished validated;
  const double validate = milliseconds([&] { validated = run_tool({"timeout", "10", "spirv-val", path + ".spv"}); });
  constexpr int timed_out = 124;
  if (validated.status != 0 && validated.status != timed_out)
    throw Failure("spirv-val refuses a generated module: " + validated.errors);
  return {assemble, assemble + validate, validated.status == timed_out};
}

}  // namespace spvflow::testing
