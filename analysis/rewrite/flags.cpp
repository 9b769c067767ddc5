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
    for (const auto& [block, sketch] : draft_.sketches())
      if (carries_several_goals(sketch)) write_goal_flag(block, sketch);
    std::map<BlockId, BlockId> chooser_of;
    for (const auto& [block, sketch] : draft_.sketches())
      for (const BlockId entry : sketch.chooses_entry ? sketch.choices : std::vector<BlockId>())
        chooser_of[entry] = block;
    std::map<BlockId, std::vector<Route::Start>> starts;
    for (const auto& [block, sketch] : draft_.sketches())
      for (const Draft::Jump& jump : sketch.jumps)
        if (chooser_of.contains(jump.meant) && jump.target != jump.meant)
          starts[chooser_of[jump.meant]].push_back({block, jump});
    for (const auto& [chooser, own] : starts) write_entry_flag(chooser, own);
  }

 private:
  const Draft::Sketch& sketch_of(BlockId block) const { return draft_.sketches().at(block); }
  static bool carries_several_goals(const Draft::Sketch& sketch) {
    return !sketch.chooses_entry && (!sketch.choices.empty() || (!sketch.jumps.empty() && !sketch.jumps.back().goal));
  }
  Id like(BlockId block) const { return function_.block(sketch_of(block).subject).label.result(); }
  std::string goal_name(BlockId goal) const { return additions_.label(goal).substr(1); }

  // A plain flag serves where nothing upstream has already asked for a number.
  void find_two_way_choices() {
    std::set<BlockId> numbered;
    for (const auto& [block, sketch] : draft_.sketches())
      if (carries_several_goals(sketch) && !sketch.jumps.back().goal &&
          (!sketch.choices.empty() || numbered.contains(block)))
        numbered.insert({block, sketch.jumps.back().target});
    for (const auto& [block, sketch] : draft_.sketches() | std::views::reverse) {
      if (!carries_several_goals(sketch) || numbered.contains(block)) continue;
      if (!sketch.choices.empty()) {
        true_goal_[block] = sketch.choices[0];
      } else if (const auto consumer = true_goal_.find(sketch.jumps[0].target); consumer != true_goal_.end()) {
        true_goal_[block] = consumer->second;
      }
    }
  }

  // The value that `source` gives a flag, where `code` says what each of its jumps would give, if anything.
  template <class Code>
  std::string value_from(BlockId source, const std::string& type, Code code) {
    const Draft::Sketch& sketch = sketch_of(source);
    if (!is_folded(sketch)) {
      for (const Draft::Jump& jump : sketch.jumps)
        if (std::string value = code(jump); !value.empty()) return value;
      return "";
    }
    std::string if_true = code(sketch.jumps[0]);
    std::string if_false = code(sketch.jumps[1]);
    if (if_true.empty() || if_false.empty() || if_true == if_false) return if_true.empty() ? if_false : if_true;
    std::string condition = ssa_.in(sketch.origin, function_.terminator(sketch.origin).subject().id());
    if (condition.empty()) condition = additions_.truth(false);
    const bool is_flag = type == additions_.bool_type();
    if (is_flag && if_true == additions_.truth(true)) return condition;
    std::string value = patch_.fresh_id(
        is_flag ? "%not_" + condition.substr(1) : function_.name(sketch.origin) + "_next", like(source));
    additions_[source].bottom.push_back(
        is_flag ? fmt::format("{} = OpLogicalNot {} {}", value, type, condition)
                : fmt::format("{} = OpSelect {} {} {} {}", value, type, condition, if_true, if_false));
    return value;
  }

  std::string number_of(BlockId goal) {
    return additions_.selector_constant(numbers_.try_emplace(goal, numbers_.size()).first->second);
  }

  void write_goal_flag(BlockId block, const Draft::Sketch& sketch) {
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
    if (true_goal || sketch.choices.empty()) return;
    choice = patch_.fresh_id("%to_" + goal_name(sketch.choices[0]), like(block));
    additions_[block].bottom.push_back(fmt::format("{} = OpIEqual {} {} {}", choice, additions_.bool_type(),
                                                   carried_[block], number_of(sketch.choices[0])));
  }

  void write_entry_flag(BlockId chooser, std::span<const Route::Start> starts) {
    const std::vector<BlockId>& entries = sketch_of(chooser).choices;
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

bool is_folded(const Draft::Sketch& sketch) {
  return sketch.node.exit == Exit::Conditional && sketch.jumps[0].target == sketch.jumps[1].target &&
         sketch.jumps[0].meant != sketch.jumps[1].meant;
}

}  // namespace spvflow
