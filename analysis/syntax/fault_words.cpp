#include "analysis/syntax/fault_words.h"

#include <fmt/format.h>

namespace spvflow {

std::string_view what_fits(const OperandSpec& spec) {
  if (is_id(spec.kind)) return "an id such as %name";
  if (spec.kind == WordKind::String) return "a string in double quotes";
  return spec.kind <= WordKind::TypedNumber ? "a number" : "a name";
}

std::string missing_operand_message(const Grammar& grammar, std::string_view operation, const OperandSpec& missing) {
  const OperandKind& kind = grammar.kind(missing.kind);
  return fmt::format("{} lacks its {} operand, {}", operation, missing.name,
                     kind.is_mask && kind.enumerants.find("None") ? "such as None" : what_fits(missing));
}

}  // namespace spvflow
