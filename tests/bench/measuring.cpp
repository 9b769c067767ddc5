#include "tests/bench/measuring.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "server/platform/failure.h"
#include "tests/bench/libraries.h"

namespace spvflow::testing {

double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double processor_milliseconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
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

Peer peer_on(const std::string& text) {
  const PeerLibrary library("spv1.3");
  Peer peer{};
  peer.assemble = processor_milliseconds([&] { peer.binary = library.assemble(text); });
  // It validates in a copy of this process, which an alarm can stop.
  const pid_t copy = fork();
  if (copy == 0) {
    constexpr unsigned most_seconds = 10;
    alarm(most_seconds);
    _exit(library.accepts(peer.binary) ? 0 : 1);
  }
  int status = 0;
  rusage used{};
  if (wait4(copy, &status, 0, &used) != copy || (WIFEXITED(status) && WEXITSTATUS(status) != 0))
    throw Failure("SPIRV-Tools refuse a generated module");
  for (const timeval part : {used.ru_utime, used.ru_stime})
    peer.validate += 1e3 * static_cast<double>(part.tv_sec) + 1e-3 * static_cast<double>(part.tv_usec);
  peer.cut_off = !WIFEXITED(status);
  return peer;
}

}  // namespace spvflow::testing
