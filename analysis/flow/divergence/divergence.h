#pragma once

#include <memory>

#include "analysis/flow/divergence/globals.h"
#include "analysis/flow/function.h"

namespace spvflow::divergence {

// Something in a function that may differ between invocations. It lasts until the next `refresh`.
struct Subject {
  const Section* section = nullptr;
  FactId fact;
};

// The scope within which something differs, and how sure that is.
struct Verdict {
  std::optional<Scope> together;  // the widest scope within which it is surely uniform
  Evidence evidence;              // the strongest that it differs within the next wider scope

  Scope narrowest() const { return together ? static_cast<Scope>(static_cast<int>(*together) + 1) : Scope::Quad; }
};

// The uniformity analysis: which values differ between a module's invocations, and which blocks they do not reach
// together.
//
// Each function has a dependence graph, and for each question a summary: the input ports from which divergence can
// reach each fact. Summaries are computed from callees to callers; then the inputs that do diverge are propagated from
// callers to callees. A question is solved when it is first asked, and an edit redoes only the functions whose text or
// callees changed.
class Divergence {
 public:
  Divergence();
  Divergence(Divergence&& other) noexcept;
  Divergence& operator=(Divergence&& other) noexcept;
  ~Divergence();

  // Call this first, and after every edit. If it is cancelled, everything counts as uniform until it has run again.
  // `at_hand` is null, or a function of the module that has been read already.
  void refresh(const Module& module, const Function* at_hand = nullptr);
  bool is_whole() const { return is_whole_; }

  // Whether the block runs, and how often.
  Subject block(const Section& section, BlockId block) const;
  // The way that its terminator goes.
  Subject branch(const Section& section, BlockId block) const;
  // None unless the id is a value of that function, in a block that can run.
  std::optional<Subject> value(const Section& section, Id id) const;
  // Each convergent operation, with the invocations that reach it.
  std::vector<std::pair<Inst, Subject>> convergent_ops() const;
  // Each operand without NonUniform through which a resource is accessed, with the choice of its descriptor.
  std::vector<std::pair<Operand, Subject>> undecorated_resources() const;
  // Whether some entry point takes derivatives among a whole primitive, and not only a quad.
  bool derives_by_primitive() const { return globals_->derives_by_primitive(); }
  // The functions of which nothing is known, because tracing them would take too long.
  std::vector<const Section*> functions_past_bound() const;

  bool differs(Subject subject, Question question);
  // Whether all invocations that start together run the block the same number of times.
  bool is_uniform(const Section& section, BlockId id) {
    return !differs(block(section, id), {Scope::Workgroup, Evidence::Unknown});
  }
  // None if it is the same for all.
  std::optional<Verdict> verdict(Subject subject);
  // The facts from a divergent subject back to its source, each the cause of the one before. A null stands for omitted
  // steps.
  std::vector<const Fact*> chain(Subject subject, Question question);

  uint64_t functions_traced() const { return functions_traced_; }

 private:
  struct Unit;
  struct Answer;

  bool declarations_changed(const Module& module);
  Unit* unit_of(const Section& section) const;
  Unit* unit_named(Id function) const;
  void order_units();
  void retrace(Unit& unit, const Function* at_hand);
  void solve(Question question);
  std::vector<Dependences::Link> links_through_calls(const Unit& unit, Question question,
                                                     std::vector<FactId>& sources) const;
  void summarize(Unit& unit, Question question);
  void propagate_to_callees(Unit& unit, Question question) const;
  const Answer& explained(Unit& unit, Question question) const;

  const Module* module_ = nullptr;
  std::vector<uint64_t> declarations_;  // the serial numbers of the sections that `globals_` was read from
  std::optional<Globals> globals_;
  std::unordered_map<uint64_t, std::unique_ptr<Unit>> units_;  // by their sections' serial numbers
  std::vector<Unit*> order_;                                   // callees first
  bool is_whole_ = false;
  std::array<bool, Question::count> solved_{};
  uint64_t functions_traced_ = 0;
  uint64_t summaries_made_ = 0;
};

}  // namespace spvflow::divergence

namespace spvflow {
using divergence::Divergence;
}
