#pragma once

#include <functional>

namespace spvflow {

// How independent jobs are run. The analysis starts no threads; a caller that has some to spare lends them.
struct Workers {
  using Job = std::function<void(size_t)>;

  size_t count = 1;
  // Runs job(0) to job(jobs - 1), and returns when all are done.
  std::function<void(size_t jobs, const Job& job)> run = [](size_t jobs, const Job& job) {
    for (size_t i = 0; i < jobs; ++i) job(i);
  };
};

}  // namespace spvflow
