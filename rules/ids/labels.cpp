
#include "rules/core/topic.h"
#include "rules/ids/other_ids.h"

namespace spvflow {
namespace {

const Rule target_not_label{"target-not-label", Severity::Error,
                            "A branch or merge instruction that names something other than a block.",
                            "Targets, merge blocks and continue targets are the results of OpLabel.", R"(
%entry = OpLabel
         OpBranch %one)"};

void check_label_operand(const Context& context, Operand use) {
  const Defined definition = context.model.definition(use.id());
  if (!definition.reliable() || definition.op() == Op::Label || definition.damaged()) return;
  context
      .report(target_not_label, use, "{} is an {}, and a block's label is needed here", context.name(use.id()),
              name_of(definition))
      .note_definition(use.id(), "defined here")
      .fix([use](Fixer& fixer) { offer_other_ids(fixer, {use}); });
}

void check_label_operands(const Context& context, BlockId block) {
  const Node& node = context.flow.node(block);
  if (const Merge merge = context.function.merge(block); node.merge_unknown && merge.inst && !merge.inst.damaged())
    for (const Operand label : merge.labels()) check_label_operand(context, label);
  if (const Terminator branch = context.function.terminator(block);
      node.exit == Exit::Unknown && branch.inst && branch.inst.sound())
    for (const Operand target : branch.targets()) check_label_operand(context, target);
}

}  // namespace

extern const Topic label_operands_topic{.rules = {&target_not_label},
                                        .instruction = {on_blocks<check_label_operands>()}};

}  // namespace spvflow
