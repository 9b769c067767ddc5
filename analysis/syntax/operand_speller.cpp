#include "analysis/syntax/operand_speller.h"

#include <fmt/format.h>

#include "analysis/grammar/operand_cursor.h"
#include "analysis/ir/views.h"
#include "analysis/syntax/literals.h"

namespace spvflow {

void OperandSpeller::learn(Inst inst) {
  if (!inst.result()) return;
  if (const std::optional<NumberType> declared =
          inst.is(trait::type) ? number_declared_by(inst.words()) : std::nullopt) {
    numbers_[inst.result()] = static_cast<uint32_t>(types_.size());
    types_.push_back(*declared);
  } else {
    numbers_[inst.result()] = inst.type() ? numbers_[inst.type()] : 0;
  }
}

std::string OperandSpeller::spell(Operand operand) const {
  const Inst inst = operand.inst;
  if (!operand) return "";
  const uint32_t word = inst.code().words[inst.word_of(operand.position)];
  switch (operand.kind()) {
    case WordKind::Raw: return "";
    case WordKind::String: return operand.string();
    case WordKind::Float: return number_text(word, {.kind = NumberType::Kind::Float});
    case WordKind::TypedNumber: {
      const NumberType& type = types_[inst.id(0) ? numbers_[inst.id(0)] : 0];
      const bool is_no_selector = inst.op() == Op::Switch && type.kind == NumberType::Kind::Float;
      return number_text(operand.bits().value_or(0), is_no_selector ? NumberType() : type);
    }
    case WordKind::ExtendedName:
      if (const Entry* entry = Extended{inst}.entry()) return std::string(entry->name);
      return fmt::to_string(word);
    default:
      return operand.kind() >= WordKind::SpecOpcode ? name_of_number(inst.grammar(), operand.kind(), word)
                                                    : fmt::to_string(word);
  }
}

}  // namespace spvflow
