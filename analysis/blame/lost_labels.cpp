#include "analysis/blame/lost_labels.h"

#include <algorithm>

#include "analysis/flow/strays.h"

namespace spvflow {
namespace {

// More undefined labels than this do not come from one or two mistakes.
constexpr size_t most_undefined_uses = 64;

std::vector<Operand> undefined_label_uses(const Function& function) {
  std::vector<Operand> uses;
  for (const Inst inst : function.section().code)
    if (inst.is(trait::control_flow) && !inst.damaged())
      for (const Operand use : operands_from(inst, 0))
        if (is_label_operand(use) && use.id() && !function.model().definition(use.id())) uses.push_back(use);
  return uses;
}

std::vector<Inst> places_without_label(const Function& function) {
  std::vector<Inst> places;
  for (const BlockId block : function.blocks()) {
    if (!function.flow().node(block).merge_unknown) continue;
    const Inst label = function.block(block).label;
    if (const Defined first = function.model().definition(label.result());
        first && first.inst() != label && !first.damaged() && !label.damaged())
      places.push_back(label);
  }
  // Among several repeated labels, none is likelier to be the lost one.
  if (places.size() > 1) places.clear();
  if (!function.is_readable()) return places;
  if (const Stray code = code_before_first_label(function); code && !may_follow_unread_label(function, code))
    places.push_back(code.first);
  for (const BlockId block : function.blocks())
    if (const Stray code = code_after_terminator(function, block); code && code.last.is(trait::terminator))
      places.push_back(code.first);
  return places;
}

}  // namespace

LostLabels::LostLabels(const Function& function) {
  if (function.flow().complete() && function.phis().empty()) return;
  const std::vector<Inst> places = places_without_label(function);
  if (places.empty()) return;
  const std::vector<Operand> uses = undefined_label_uses(function);
  if (uses.size() > most_undefined_uses) return;
  for (const Operand use : uses)
    if (pairs_.size() < places.size() && !accounts_for(use.id())) pairs_.push_back({places[pairs_.size()], use});
}

Operand LostLabels::meant_for(Inst place) const {
  const auto found = std::ranges::find(pairs_, place, &Pair::place);
  return found == pairs_.end() ? Operand() : found->use;
}

bool LostLabels::accounts_for(Id label) const {
  return std::ranges::any_of(pairs_, [&](const Pair& pair) { return pair.use.id() == label; });
}

}  // namespace spvflow
