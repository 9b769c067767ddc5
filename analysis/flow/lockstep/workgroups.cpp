#include "analysis/flow/lockstep/workgroups.h"

#include "analysis/base/cancellation.h"

namespace spvflow::lockstep {
namespace {

// Far more than real kernels need. A module's entry points share what sixteen could take.
constexpr size_t most_steps_of_one = 600'000;
constexpr size_t most_steps_of_all = 16 * most_steps_of_one;

}  // namespace

void Workgroups::refresh() {
  const Section& first = *module_.sections().front();
  std::optional<std::pair<uint64_t, uint32_t>> now;
  if (!first.is_function() && module_.facts().fidelity == Fidelity::Exact && !module_.definitions().any_contested())
    now = {first.serial, first.stamps_issued};
  if (std::exchange(declarations_, now) != now) {
    runs_.clear();
    program_.reset();
    launches_ = now ? launches_in(first, Model(module_, first)) : std::vector<Launch>();
    runs_.resize(2 * launches_.size());
  }
  const auto is_as_it_was = [&](const Run::Called& called) { return called == called_now(module_, called.id); };
  for (std::unique_ptr<Run>& run : runs_)
    if (run && !std::ranges::all_of(run->functions, is_as_it_was)) run.reset();
}

const Run* Workgroups::run_of(const Launch& launch) {
  return kept_run(2 * static_cast<size_t>(&launch - launches_.data()), launch);
}

const Run* Workgroups::run_of_any_size(const Launch& launch) {
  return kept_run(2 * static_cast<size_t>(&launch - launches_.data()) + 1, launch.of_any_size());
}

const Run* Workgroups::kept_run(size_t place, const Launch& launch) {
  if (!launch.has_workgroups()) return nullptr;
  std::unique_ptr<Run>& run = runs_[place];
  if (!run) {
    if (!program_) program_.emplace(module_);
    ++runs_made_;
    run = std::make_unique<Run>(
        run_workgroup(*program_, launch, purpose_, std::min(most_steps_of_one, most_steps_of_all / launches_.size())));
    if (is_cancelled()) run.reset();
  }
  return run.get();
}

}  // namespace spvflow::lockstep
