#include "analysis/rewrite/printer.h"

#include <fmt/format.h>

#include "analysis/rewrite/block_order.h"
#include "analysis/rewrite/flags.h"
#include "analysis/rewrite/phi_routes.h"

namespace spvflow {
namespace {

using Lines = std::vector<std::string>;

void append(Lines& lines, const Lines& more) { lines.insert(lines.end(), more.begin(), more.end()); }

class Printer {
 public:
  Printer(const Draft& draft, Patch& patch)
      : draft_(draft), patch_(patch), function_(patch.function()), additions_(draft, patch) {}

  void print_changes() {
    reroute_phis(draft_, additions_, nullptr, patch_);
    for (const auto& [block, state] : draft_.states()) {
      if (draft_.is_new(block)) {
        write_new_block(block, state.after);
        continue;
      }
      const Node& old = draft_.original().node(block);
      if (state.node.merge != old.merge || state.node.continue_target != old.continue_target) update_ending(block);
      update_terminator(block, state);
    }
  }

  void print_whole() {
    const Flow flow(draft_.graph());
    SsaRepair ssa(flow, additions_, patch_);
    if (draft_.is_flattened) ssa.use_variables_only();
    add_flags(draft_, additions_, ssa, patch_);
    reroute_phis(draft_, additions_, &ssa, patch_);
    ssa.mend_uses([&](Inst inst) {
      const BlockId block = function_.block_of(inst);
      return inst == function_.block(block).terminator && is_rewritten(block, state_of(last_part_of(block)));
    });

    for (const Inst extra : function_.extra_merges()) {
      extra_merges_.emplace(function_.block_of(extra), Merge{extra});
      patch_.remove(extra);
    }
    for (const BlockId block : function_.blocks()) {
      write_beginning(block);
      update_ending(block);
      update_terminator(block, state_of(last_part_of(block)));
    }
    place_blocks(flow);
  }

 private:
  const Draft::BlockState& state_of(BlockId block) const { return draft_.states().at(block); }
  std::string label(BlockId block) const { return additions_.label(block); }

  // The block that ends in the terminator that this one had.
  BlockId last_part_of(BlockId block) const {
    while (state_of(block).tail) block = state_of(block).tail;
    return block;
  }

  // The controls come from a merge instruction of the same kind that the block had.
  std::string merge_instruction(BlockId block) const {
    const Draft::BlockState& state = state_of(block);
    const Node& node = state.node;
    std::string controls = " None";
    const auto take_controls = [&](Merge old) {
      if (!old.inst || old.is_loop() != node.is_loop_header() || (state.tail && !old.is_loop())) return;
      controls.clear();
      for (const Operand operand : operands_from(old.inst, old.controls().position))
        controls.append(" ").append(text_of(operand));
    };
    if (state.origin && state.purpose != Draft::Purpose::Case) {
      for (auto [extra, end] = extra_merges_.equal_range(state.origin); extra != end; ++extra)
        take_controls(extra->second);
      take_controls(function_.merge(state.origin));
    }
    return node.is_loop_header()
               ? fmt::format("OpLoopMerge {} {}{}", label(node.merge), label(node.continue_target), controls)
               : fmt::format("OpSelectionMerge {}{}", label(node.merge), controls);
  }

  std::string new_terminator(BlockId block) {
    const Draft::BlockState& state = state_of(block);
    const std::string& choice = additions_[block].choice;
    if (state.jumps.empty()) return "OpUnreachable";
    const std::string first = label(state.jumps[0].target);
    if (state.node.exit == Exit::Branch || is_folded(state)) return "OpBranch " + first;
    if (state.node.exit == Exit::Conditional)
      return fmt::format("OpBranchConditional {} {} {}", choice, first, label(state.jumps[1].target));
    std::string instruction =
        fmt::format("OpSwitch {} {}", choice.empty() ? additions_.selector_constant(0) : choice, first);
    for (size_t slot = 1; slot < state.jumps.size(); ++slot)
      instruction += fmt::format(" {} {}", slot, label(state.jumps[slot].target));
    return instruction;
  }

  Lines beginning_of(BlockId block) {
    Lines lines{label(block) + " = OpLabel"};
    append(lines, additions_[block].phis);
    append(lines, additions_[block].top);
    return lines;
  }

  void write_new_block(BlockId first, BlockId after) {
    for (BlockId block = first; block; block = state_of(block).tail) {
      Lines lines = beginning_of(block);
      append(lines, additions_[block].bottom);
      if (state_of(block).node.is_header()) lines.push_back(merge_instruction(block));
      lines.push_back(new_terminator(block));
      for (const std::string& line : lines) patch_.insert_after(extent_of_block(function_, after).last, line);
    }
  }

  void write_beginning(BlockId block) {
    const Additions::Code& code = additions_[block];
    const Inst label = function_.block(block).label;
    for (const std::string& phi : code.phis) patch_.insert_after(label, phi);
    if (code.top.empty()) return;
    const std::vector<Phi> phis = function_.phis(block);
    for (const std::string& line : code.top) patch_.insert_after(phis.empty() ? label : phis.back().inst, line);
  }

  void update_operand(Operand operand, BlockId wanted) {
    if (function_.labelled(operand.id()) != wanted) patch_.replace(operand, label(wanted));
  }

  // Writes all that goes above the terminator, the blocks split off from this one included. The old merge
  // instruction stays on its line where one of them can use it.
  void update_ending(BlockId first) {
    const Inst terminator = function_.block(first).terminator;
    const Merge written = function_.merge(first);
    bool is_spare = written.inst && written.inst.next() == terminator;
    bool is_reused = false;
    const auto add = [&](const std::string& line) { patch_.insert_before(is_spare ? written.inst : terminator, line); };
    for (BlockId block = first; block; block = state_of(block).tail) {
      const Draft::BlockState& state = state_of(block);
      if (block != first) std::ranges::for_each(beginning_of(block), add);
      std::ranges::for_each(additions_[block].bottom, add);
      if (const Node& node = state.node; node.is_header()) {
        const bool same_kind = is_spare && written.is_loop() == node.is_loop_header();
        if (!is_spare || (state.tail && !(same_kind && written.is_loop()))) {
          add(merge_instruction(block));
        } else {
          if (same_kind) update_operand(written.merge_block(), node.merge);
          if (same_kind && written.is_loop()) update_operand(written.continue_target(), node.continue_target);
          if (!same_kind) patch_.replace(Span(written.inst), merge_instruction(block));
          is_reused = true;
          is_spare = false;
        }
      }
      if (state.tail) add(new_terminator(block));
    }
    if (written.inst && !is_reused) patch_.remove(written.inst);
  }

  bool is_rewritten(BlockId block, const Draft::BlockState& last_part) const {
    return last_part.node.exit != draft_.original().node(block).exit || is_folded(last_part);
  }

  void update_terminator(BlockId block, const Draft::BlockState& last_part) {
    const Terminator written = function_.terminator(block);
    if (is_rewritten(block, last_part)) {
      patch_.replace(Span(written.inst),
                     last_part.jumps.empty() ? "OpUnreachable" : "OpBranch " + label(last_part.jumps[0].target));
      return;
    }
    // The graph has no slot for a target that is not a block.
    size_t slot = 0;
    for (const Operand target : written.targets()) {
      if (!function_.labelled(target.id())) continue;
      const size_t old_slot = last_part.case_order.empty() ? slot : last_part.case_order[slot];
      if (old_slot != slot) patch_.replace(written.literal(slot), std::string(text_of(written.literal(old_slot))));
      update_operand(target, last_part.jumps[old_slot].target);
      ++slot;
    }
  }

  // New blocks below the same old one come in the order in which they run.
  void place_blocks(const Flow& flow) {
    BlockTable<BlockId> written_with(flow.size());
    std::vector<BlockId> preferred;
    for (const BlockId block : flow.order()) {
      if (!state_of(block).after) continue;
      preferred.push_back(block);
      for (BlockId part = block; part; part = state_of(part).tail) written_with[part] = block;
    }
    std::ranges::stable_sort(preferred, {},
                             [&](BlockId block) { return std::pair(state_of(block).after, draft_.is_new(block)); });
    BlockId anchor;
    for (const auto [block, is_deferred] : in_dominance_order(flow, preferred, written_with)) {
      if (draft_.is_new(block)) {
        write_new_block(block, anchor);
      } else if (is_deferred) {
        move_block_below(patch_, anchor, block);
      } else {
        anchor = block;
      }
    }
  }

  const Draft& draft_;
  Patch& patch_;
  const Function& function_;
  Additions additions_;
  std::multimap<BlockId, Merge> extra_merges_;
};

}  // namespace

void print(const Draft& draft, Patch& patch) { Printer(draft, patch).print_changes(); }

void print_whole(const Draft& draft, Patch& patch) { Printer(draft, patch).print_whole(); }

}  // namespace spvflow
