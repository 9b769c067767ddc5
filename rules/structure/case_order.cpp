#include "rules/structure/case_order.h"

#include "analysis/rewrite/case_order.h"
#include "analysis/rewrite/printer.h"

namespace spvflow {

void offer_case_order(Fixer& fixer, BlockId header) {
  const Flow& flow = fixer.function().flow();
  fixer.spend(flow.size());
  Draft draft(flow);
  if (!(draft.state(header).case_order = CaseOrder(flow).of(header)).empty())
    print(draft, fixer.offer("List each case directly before the one it falls into",
                             keeps_first_matches(fixer.function(), draft) ? Safety::Safe : Safety::ChangesBehaviour));
}

}  // namespace spvflow
