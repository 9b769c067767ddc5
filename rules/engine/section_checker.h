#pragma once

#include <unordered_map>

#include "analysis/base/workers.h"
#include "analysis/flow/divergence/conditional_code.h"
#include "analysis/model/summary.h"
#include "rules/engine/dispatch.h"
#include "rules/engine/suppressions.h"

namespace spvflow {

// The checks that are to run, and what they are judged under.
struct Checks {
  const Dispatch* dispatch;
  const Settings* settings;
  Dispatch::Enabled enabled;
};

// With the demands of the rules.
Summary summarize_for_rules(const Module& module, const Section& function, const Settings& settings);

struct Checked {
  std::vector<Finding> findings;
  std::vector<Id> looked_up;
  bool rests_on_every_id = false;  // since its lookups were not kept
  Summary summary;
  std::vector<Allow> allows;
  std::optional<divergence::ConditionalCode> conditional_code;  // of a function whose structure holds
};

// Checks one section and, if it is kept, follows the local edits of that section.
//
// A chunk is quiet if the checks of code and blocks find nothing in it. It stays so until it is replaced, or a value
// that it uses is. Those checks therefore give on the other chunks just what they would give on the whole. A branch
// that does not resolve only withholds findings: it makes no chunk noisy, but none can be found quiet while it lasts.
class SectionChecker {
 public:
  SectionChecker(const Module& module, const Section& section, const Checks& checks)
      : module_(module), section_(section), checks_(checks), section_flow_(module, section) {}

  const Section& section() const { return section_; }
  const Function& function() const { return section_flow_.function; }
  Checked check_whole();
  // The same findings, with the pass over the code beside the other checks. The checker is then of no more use.
  Checked check_whole(const Workers& workers);
  // None if the graph has changed otherwise, or may have; the checker is then of no more use. `looked_up` has only what
  // is new.
  std::optional<Checked> check_after(const LocalEdit& local_edit);
  uint64_t chunks_checked() const { return chunks_checked_; }

 private:
  using Positions = std::vector<uint32_t>;  // in the section's chunks, rising

  bool can_follow() const;
  bool follow_flow(const LocalEdit& local_edit);
  void run_on_function(Checked& checked);
  void run_hooks(std::span<const InstRange> runs, const Dispatch::Enabled& hooks, Checked& checked) const;
  void run_on(std::span<Chunk* const> chunks, std::span<const InstRange> runs, Checked& checked);
  Checked run_on(const Positions& positions);

  Positions unseen_chunks() const;
  void note_uses(uint32_t position);
  void add_users(std::vector<Id> results, Positions& positions) const;
  void add_starts_of_blocks(Positions& positions) const;
  void update_summary(const Positions& due);
  void mark_noisy(Positions candidates);

  const Module& module_;
  const Section& section_;
  const Checks& checks_;
  SectionFlow section_flow_;
  bool could_follow_ = false;  // at the last check
  bool flow_is_quiet_ = false;
  bool code_was_quiet_ = false;  // when it was checked whole
  uint32_t stamps_seen_ = 0;
  uint64_t chunks_checked_ = 0;
  Summary summary_;

  // These are empty until the first local edit.
  std::vector<uint32_t> stamps_;    // as the section had them at the last check
  std::vector<Summary> summaries_;  // by stamp, as is the next
  std::vector<bool> is_noisy_;
  std::unordered_multimap<uint32_t, uint32_t> users_;  // from an id to the stamps of other chunks than its own
};

}  // namespace spvflow
