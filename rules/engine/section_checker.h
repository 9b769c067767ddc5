#pragma once

#include <unordered_map>

#include "analysis/base/workers.h"
#include "analysis/flow/divergence/asides.h"
#include "analysis/model/summary.h"
#include "rules/core/topic.h"
#include "rules/engine/suppressions.h"

namespace spvflow {

// The topics' checks of a section, by what they read.
struct SectionChecks {
  explicit SectionChecks(std::span<const Topic* const> topics);

  std::vector<void (*)(const Context&)> of_section;
  std::vector<void (*)(const Context&)> of_flow;
  std::vector<void (*)(const Context&)> of_code;
  std::vector<void (*)(const Context&, BlockId)> of_block;
};

struct Checked {
  std::vector<Finding> findings;
  std::vector<Id> looked_up;
  bool rests_on_every_id = false;  // since its lookups were not kept
  Summary summary;
  std::vector<Allow> allows;
  std::optional<divergence::Asides> asides;  // of a function whose structure holds
};

// Checks one section and, if it is kept, follows the retouches of that section.
//
// A chunk is quiet if the checks of code and blocks find nothing in it. It stays so until it is replaced, or a value
// that it uses is. Those checks therefore give on the other chunks just what they would give on the whole. A branch
// that does not resolve only withholds findings: it makes no chunk noisy, but none can be found quiet while it lasts.
class SectionChecker {
 public:
  SectionChecker(const Module& module, const Section& section, const SectionChecks& checks, TargetOptions options)
      : module_(module), section_(section), checks_(checks), options_(options), anatomy_(module, section) {}

  const Section& section() const { return section_; }
  Checked check_whole();
  // The same findings, with the checks side by side. The checker is then of no more use.
  Checked check_whole(const Workers& workers);
  // None if the graph has changed otherwise, or may have; the checker is then of no more use. `looked_up` has only what
  // is new.
  std::optional<Checked> check_after(const Retouch& retouch);
  uint64_t chunks_checked() const { return chunks_checked_; }

 private:
  using Positions = std::vector<uint32_t>;  // in the section's chunks, rising

  bool can_follow() const;
  bool follow_flow(const Retouch& retouch);
  void run_on_function(Checked& checked);
  void run_on_blocks(const Context& context) const;
  void run_on(const Portion& portion, std::span<const Function::PlacedPhi> phis, Checked& checked);
  Checked run_on(const Positions& positions);

  Positions unseen_chunks() const;
  void note_uses(uint32_t position);
  void add_users(std::vector<Id> results, Positions& positions) const;
  void add_starts_of_blocks(Positions& positions) const;
  void update_summary(const Positions& due);
  void mark_noisy(Positions candidates);

  const Module& module_;
  const Section& section_;
  const SectionChecks& checks_;
  TargetOptions options_;
  Anatomy anatomy_;
  bool could_follow_ = false;  // at the last check
  bool flow_is_quiet_ = false;
  bool code_was_quiet_ = false;  // when it was checked whole
  uint32_t stamps_seen_ = 0;
  uint64_t chunks_checked_ = 0;
  Summary summary_;

  // These are empty until the first retouch.
  std::vector<uint32_t> stamps_;    // as the section had them at the last check
  std::vector<Summary> summaries_;  // by stamp, as is the next
  std::vector<bool> is_noisy_;
  std::unordered_multimap<uint32_t, uint32_t> users_;  // from an id to the stamps of other chunks than its own
};

}  // namespace spvflow
