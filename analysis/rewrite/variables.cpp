#include "analysis/rewrite/variables.h"

#include <fmt/format.h>

namespace spvflow {

void hoist_variable(Patch& patch, Inst variable, Inst anchor) {
  const Function& function = patch.function();
  const Operand initializer = Variable{variable}.initializer();
  const bool runs_once =
      function.block_of(variable) == Graph::entry && function.flow().predecessors(Graph::entry).empty();
  if (!initializer || runs_once) {
    patch.move_after(anchor, variable, variable);
    return;
  }
  std::string declaration = fmt::format("{} = {}", function.name(variable.result()), name_of(variable));
  for (const Operand operand : operands_from(variable, 0))
    if (operand != initializer) declaration.append(" ").append(text_of(operand));
  patch.insert_after(anchor, declaration)
      .replace(variable, fmt::format("OpStore {} {}", function.name(variable.result()), text_of(initializer)));
}

void add_first_block(Patch& patch) {
  const Function& function = patch.function();
  const Block& first = function.block(Graph::entry);
  const Inst above = function.section().previous(first.label);
  const std::string label = patch.fresh_id("%entry", first.label.result());
  patch.insert_after(above, label + " = OpLabel");
  for (const Inst inst : first.after_label()) {
    if (inst.is(trait::variable)) hoist_variable(patch, inst, above);
    if (inst.op() == Op::Phi && function.model().definition(inst.type()))
      patch.append_operands(inst, patch.undef(inst.type()) + " " + label);
  }
  patch.insert_after(above, "OpBranch " + function.name(Graph::entry));
}

}  // namespace spvflow
