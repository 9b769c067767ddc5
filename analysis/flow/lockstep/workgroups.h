#pragma once

#include <memory>

#include "analysis/flow/lockstep/executor.h"

namespace spvflow::lockstep {

// The runs of a module's entry points. Each is made when it is first asked for, and again only after an edit of the
// declarations or of a function that it called.
class Workgroups {
 public:
  Workgroups(const Module& module, Purpose purpose) : module_(module), purpose_(purpose) {}

  // Call this first, and after every edit.
  void refresh();

  // Empty for a module that is not written out whole, or has an id with two definitions.
  std::span<const Launch> launches() const { return launches_; }
  // Of one of `launches`. Null if that has no workgroups, or the work is cancelled. It lasts until the next edit.
  const Run* run_of(const Launch& launch);
  // Likewise, but it knows no numbers of single invocations, and so assumes no sizes.
  const Run* run_of_any_size(const Launch& launch);

  uint64_t runs_made() const { return runs_made_; }

 private:
  const Run* kept_run(size_t place, const Launch& launch);

  const Module& module_;
  Purpose purpose_;
  std::optional<std::pair<uint64_t, uint32_t>> declarations_;  // the serial number and stamps of their section
  std::vector<Launch> launches_;
  std::optional<Program> program_;
  std::vector<std::unique_ptr<Run>> runs_;  // two for each launch: its own, and that of any size
  uint64_t runs_made_ = 0;
};

}  // namespace spvflow::lockstep
