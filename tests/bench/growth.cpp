#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "tests/bench/measuring.h"
#include "tests/support/growing.h"

namespace spvflow::testing {
namespace {

struct Cost {
  double milliseconds = INFINITY;  // of the processor, on all cores
  double megabytes = INFINITY;
};

double milliseconds_of_children() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return 1e3 * static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-3 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// Noise only adds, so the least of several runs is the steadiest figure.
void lower_by_a_run(Cost& least, const std::string& path) {
  const double before = milliseconds_of_children();
  const Finished run = run_tool({"/usr/bin/time", "-f", "%M", SPVFLOW_PROGRAM, "check", "--format=concise",
                                 "--target-env=vulkan1.2", "--max-struct-depth=100000000", path});
  if (run.status > 1) throw Failure("spvflow cannot check a generated module: " + run.errors);
  least = {std::min(least.milliseconds, milliseconds_of_children() - before),
           std::min(least.megabytes, std::stod(split(run.errors, '\n').back()) * 1024 / 1e6)};
}

}  // namespace

void measure_growth(const Folder& folder) {
  constexpr int runs = 3;
  fmt::print("\n| Shape | 100,000 lines | Memory | Time at 1M | Memory at 1M |\n|---|---|---|---|---|\n");
  for (const GrowingShape& shape : growing_shapes()) {
    const std::string path = folder.write("growing.spvasm", shape.text(usual));
    const std::string tenfold_path = folder.write("grown.spvasm", shape.text(huge));
    Cost once;
    Cost tenfold;
    for (int run = 0; run < runs; ++run) {
      lower_by_a_run(once, path);
      lower_by_a_run(tenfold, tenfold_path);
    }
    fmt::print("| {} | {:.0f} ms | {:.0f} MB | {:.1f}× | {:.1f}× |\n", shape.name, once.milliseconds, once.megabytes,
               tenfold.milliseconds / once.milliseconds, tenfold.megabytes / once.megabytes);
  }
}

}  // namespace spvflow::testing
