#pragma once

#include <map>
#include <set>

#include "rules/core/context.h"
#include "rules/core/counterexamples.h"

namespace spvflow {

// Holds the uses of one function's values to the blocks that define them.
class DominanceCheck {
 public:
  explicit DominanceCheck(const Context& context)
      : context_(context),
        function_(context.function),
        flow_(context.structure.mended_flow()),
        counterexamples_(context) {}

  // Whether the instruction in hand can run at all.
  bool executes(Inst inst) const {
    return context_.block && !context_.is_past_terminator(inst) && flow_.reachable(context_.block) &&
           !function_.is_opaque();
  }
  // For an operand of the instruction in hand. True if its definition does not dominate it.
  bool check(Operand use, Defined definition);
  void report();

 private:
  void check_image(Operand use, Defined definition);
  void report_undominated(const std::vector<Operand>& uses);

  const Context& context_;
  const Function& function_;
  const Flow& flow_;
  Counterexamples counterexamples_;
  std::set<Id> reported_;
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Operand>> undominated_;  // by where the value is defined
};

}  // namespace spvflow
