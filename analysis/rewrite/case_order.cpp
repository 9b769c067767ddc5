#include "analysis/rewrite/case_order.h"

#include "analysis/flow/violations.h"
#include "analysis/model/types.h"

#include "analysis/syntax/literals.h"

namespace spvflow {
namespace {

// `order` has the old slot of each case.
bool keeps_first_matches_of(const Function& function, Terminator branch, std::span<const size_t> order) {
  const bool is_typed = function.model().type_of(branch.subject().id()).is_integer();
  // A fragment may lack the selector's type.
  const auto value_of = [&](Operand literal) {
    if (is_typed || !literal) return literal.bits();
    const ParsedNumber number = parse_number(text_of(literal), {.kind = NumberType::Kind::Signed, .width = 64});
    return number.problem.empty() ? std::optional(number.bits) : std::nullopt;
  };
  std::map<uint64_t, size_t> taken;
  for (const size_t slot : order.subspan(1))
    if (const std::optional<uint64_t> value = value_of(branch.literal(slot)))
      if (const size_t first = taken.try_emplace(*value, slot).first->second;
          slot < first && branch.target(slot).id() != branch.target(first).id())
        return false;
  return true;
}

}  // namespace

bool keeps_first_matches(const Function& function, const Draft& draft) {
  for (const auto& [block, state] : draft.states()) {
    if (draft.is_new(block) || function.flow().node(block).exit != Exit::Switch) continue;
    const Draft::BlockState* last_part = &state;
    while (last_part->tail) last_part = &draft.states().at(last_part->tail);
    if (!last_part->case_order.empty() &&
        !keeps_first_matches_of(function, function.terminator(block), last_part->case_order))
      return false;
  }
  return true;
}

CaseOrder::CaseOrder(const Flow& flow) : flow_(flow), falls_into_(flow.size()), fallen_from_(flow.size()) {
  for (const auto& [from_case, edge] : find_fallthroughs(flow)) {
    falls_into_[from_case] = edge.to;
    fallen_from_[edge.to] = from_case;
  }
}

// Each chain of fallthroughs is written where its first case stood.
std::vector<size_t> CaseOrder::of(BlockId header) const {
  const auto targets = flow_.targets(header);
  std::map<BlockId, std::vector<size_t>> slots;
  for (size_t slot = 1; slot < targets.size(); ++slot) slots[targets[slot]].push_back(slot);
  std::vector<size_t> order{0};
  for (const BlockId target : targets.subspan(1)) {
    BlockId before = fallen_from_[target];
    if (before == targets[0] && !slots.contains(before)) before = fallen_from_[before];
    if (before) continue;
    size_t steps = 0;
    for (BlockId link = target; link && steps++ <= targets.size(); link = falls_into_[link]) {
      if (!slots.contains(link)) continue;
      if (slots[link].empty()) break;
      order.insert(order.end(), slots[link].begin(), slots[link].end());
      slots[link].clear();
    }
  }
  return order.size() == targets.size() ? order : std::vector<size_t>();
}

}  // namespace spvflow
