#include "rules/core/declaration_fixes.h"

#include "analysis/model/module_order.h"

namespace spvflow {

void add_declaration(Patch& patch, const std::string& instruction) {
  const Section& declarations = *patch.editor().module().sections().front();
  const size_t opcode = instruction.starts_with('%') ? instruction.find("= ") + 2 : 0;
  const Op op = find_opcode(std::string_view(instruction).substr(opcode, instruction.find(' ', opcode) - opcode));
  if (const Inst above = patch.editor().end_of_part(part_of(op).value_or(ModulePart::Globals))) {
    patch.declare_after(above, instruction);
  } else if (!declarations.code.empty()) {
    patch.insert_before(declarations.code.first, instruction);
  }
}

std::function<void(Fixer&)> adding(std::string instruction) {
  return [text = std::move(instruction)](Fixer& fixer) {
    add_declaration(fixer.offer("Add " + text, Safety::Unsafe), text);
  };
}

std::function<void(Fixer&)> removing(Decorate decorate) {
  return [decorate](Fixer& fixer) {
    fixer.offer(fmt::format("Remove the {} decoration", text_of(decorate.decoration())), Safety::Unsafe)
        .remove(decorate.inst);
  };
}

std::function<void(Fixer&)> removing_repeat(Inst again) {
  return [again](Fixer& fixer) { fixer.offer("Remove the repeat", Safety::Safe).remove(again); };
}

bool have_same_operands(Inst a, Inst b) {
  return a.operand_count() == b.operand_count() && std::ranges::equal(a.words(), b.words());
}

}  // namespace spvflow
