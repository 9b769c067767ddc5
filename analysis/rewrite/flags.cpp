#include "analysis/rewrite/flags.h"

#include <fmt/format.h>

#include <ranges>

#include "analysis/rewrite/routes.h"

namespace spvflow {
namespace {

class FlagWriter {
 public:
  FlagWriter(const Draft& draft, Additions& additions, SsaRepair& ssa, Patch& patch)
      : draft_(draft), additions_(additions), ssa_(ssa), patch_(patch), function_(patch.function()) {}

  void run() {
    find_two_way_choices();
    // A block that collects branches is always made after those that lead to it.
    for (const auto& [block, state] : draft_.states())
      if (carries_several_goals(state)) write_goal_flag(block, state);
    std::map<BlockId, BlockId> chooser_of;
    for (const auto& [block, state] : draft_.states())
      for (const BlockId entry : state.chooses_entry ? state.choices : std::vector<BlockId>())
        chooser_of[entry] = block;
    std::map<BlockId, std::vector<Route::Start>> starts;
    for (const auto& [block, state] : draft_.states())
      for (const Draft::Jump& jump : state.jumps)
        if (chooser_of.contains(jump.meant) && jump.target != jump.meant)
          starts[chooser_of[jump.meant]].push_back({block, jump});
    for (const auto& [chooser, own] : starts) write_entry_flag(chooser, own);
  }

 private:
  const Draft::BlockState& state_of(BlockId block) const { return draft_.states().at(block); }
  static bool carries_several_goals(const Draft::BlockState& state) {
    return !state.chooses_entry && (!state.choices.empty() || (!state.jumps.empty() && !state.jumps.back().goal));
  }
  Id like(BlockId block) const { return function_.block(state_of(block).subject).label.result(); }
  std::string goal_name(BlockId goal) const { return additions_.label(goal).substr(1); }

  // A bool is enough unless an earlier block already needs an integer.
  void find_two_way_choices() {
    std::set<BlockId> numbered;
    for (const auto& [block, state] : draft_.states())
      if (carries_several_goals(state) && !state.jumps.back().goal &&
          (!state.choices.empty() || numbered.contains(block)))
        numbered.insert({block, state.jumps.back().target});
    for (const auto& [block, state] : draft_.states() | std::views::reverse) {
      if (!carries_several_goals(state) || numbered.contains(block)) continue;
      if (!state.choices.empty()) {
        true_goal_[block] = state.choices[0];
      } else if (const auto consumer = true_goal_.find(state.jumps[0].target); consumer != true_goal_.end()) {
        true_goal_[block] = consumer->second;
      }
    }
  }

  // The value that `source` gives a flag, where `code` says what each of its jumps would give, if anything.
  template <class Code>
  std::string value_from(BlockId source, const std::string& type, Code code) {
    const Draft::BlockState& state = state_of(source);
    if (!is_folded(state)) {
      for (const Draft::Jump& jump : state.jumps)
        if (std::string value = code(jump); !value.empty()) return value;
      return "";
    }
    std::string if_true = code(state.jumps[0]);
    std::string if_false = code(state.jumps[1]);
    if (if_true.empty() || if_false.empty() || if_true == if_false) return if_true.empty() ? if_false : if_true;
    std::string condition = ssa_.in(state.origin, function_.terminator(state.origin).subject().id());
    if (condition.empty()) condition = additions_.truth(false);
    const bool is_flag = type == additions_.bool_type();
    if (is_flag && if_true == additions_.truth(true)) return condition;
    std::string value =
        patch_.fresh_id(is_flag ? "%not_" + condition.substr(1) : function_.name(state.origin) + "_next", like(source));
    additions_[source].bottom.push_back(
        is_flag ? fmt::format("{} = OpLogicalNot {} {}", value, type, condition)
                : fmt::format("{} = OpSelect {} {} {} {}", value, type, condition, if_true, if_false));
    return value;
  }

  std::string number_of(BlockId goal) {
    return additions_.selector_constant(numbers_.try_emplace(goal, numbers_.size()).first->second);
  }

  void write_goal_flag(BlockId block, const Draft::BlockState& state) {
    const BlockId true_goal = true_goal_.contains(block) ? true_goal_[block] : BlockId();
    const std::string type = true_goal ? additions_.bool_type() : additions_.selector_type();
    std::vector<Additions::Arrival> arrivals;
    for (const BlockId source : additions_.sources(block))
      arrivals.push_back({source, value_from(source, type, [&](const Draft::Jump& jump) {
                            if (jump.target != block) return std::string();
                            if (!jump.goal) return carried_.at(source);
                            return true_goal ? additions_.truth(jump.goal == true_goal) : number_of(jump.goal);
                          })});
    const std::string hint = true_goal ? "%to_" + goal_name(true_goal) : additions_.label(block) + "_goal";
    std::string& choice = additions_[block].choice = carried_[block] =
        additions_.join(block, type, arrivals, hint, like(block));
    if (true_goal || state.choices.empty()) return;
    choice = patch_.fresh_id("%to_" + goal_name(state.choices[0]), like(block));
    additions_[block].bottom.push_back(fmt::format("{} = OpIEqual {} {} {}", choice, additions_.bool_type(),
                                                   carried_[block], number_of(state.choices[0])));
  }

  void write_entry_flag(BlockId chooser, std::span<const Route::Start> starts) {
    const std::vector<BlockId>& entries = state_of(chooser).choices;
    const bool is_flag = entries.size() == 2;
    const std::string type = is_flag ? additions_.bool_type() : additions_.selector_type();
    std::map<BlockId, std::string> values;
    for (const Route::Start& start : starts)
      if (!values.contains(start.from))
        values[start.from] = value_from(start.from, type, [&](const Draft::Jump& jump) {
          const auto entry = std::ranges::lower_bound(entries, jump.meant);
          if (entry == entries.end() || *entry != jump.meant) return std::string();
          return is_flag ? additions_.truth(entry == entries.begin())
                         : additions_.selector_constant(static_cast<size_t>(entry - entries.begin()));
        });
    const std::string name = is_flag ? "%to_" + goal_name(entries[0]) : function_.name(entries[0]) + "_entry";
    const auto hint = [&](BlockId block) { return draft_.is_new_latch(block) ? name + "_next" : name; };
    additions_[chooser].choice = Route(draft_, additions_, starts, SIZE_MAX)
                                     .carry(std::move(values), additions_, type, hint, like(chooser))[chooser];
  }

  const Draft& draft_;
  Additions& additions_;
  SsaRepair& ssa_;
  Patch& patch_;
  const Function& function_;
  std::map<BlockId, BlockId> true_goal_;  // for the blocks that carry a flag, and not a number
  std::map<BlockId, size_t> numbers_;
  std::map<BlockId, std::string> carried_;
};

}  // namespace

void add_flags(const Draft& draft, Additions& additions, SsaRepair& ssa, Patch& patch) {
  FlagWriter(draft, additions, ssa, patch).run();
}

bool is_folded(const Draft::BlockState& state) {
  return state.node.exit == Exit::Conditional && state.jumps[0].target == state.jumps[1].target &&
         state.jumps[0].meant != state.jumps[1].meant;
}

}  // namespace spvflow
