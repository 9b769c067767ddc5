#include "analysis/rewrite/printer.h"

#include <fmt/format.h>

#include "analysis/rewrite/phi_routes.h"

namespace spvflow {
namespace {

class Printer {
 public:
  Printer(const Draft& draft, Patch& patch) : draft_(draft), patch_(patch), function_(patch.function()) {}

  void run() {
    for (const auto& [block, sketch] : draft_.sketches())
      if (draft_.is_new(block))
        blocks_[block].label = patch_.fresh_id(
            function_.name(sketch.subject) + (sketch.purpose == Draft::Purpose::Merge ? "_merge" : "_continue"),
            function_.block(sketch.subject).label.result());
    reroute_phis(draft_, blocks_, patch_);
    for (const auto& [block, sketch] : draft_.sketches()) {
      if (draft_.is_new(block)) {
        write_block(block, sketch);
      } else {
        update_merge(block, sketch.node);
        update_terminator(block, sketch);
      }
    }
  }

 private:
  std::string label(BlockId block) const {
    return draft_.is_new(block) ? blocks_.at(block).label : function_.name(block);
  }

  void write_block(BlockId block, const Draft::Sketch& sketch) {
    const Inst anchor = function_.last(sketch.after);
    patch_.insert_after(anchor, label(block) + " = OpLabel");
    for (const std::string& phi : blocks_[block].phis) patch_.insert_after(anchor, phi);
    patch_.insert_after(anchor, sketch.jumps.empty() ? "OpUnreachable" : "OpBranch " + label(sketch.jumps[0].target));
  }

  void update_operand(Operand operand, BlockId wanted) {
    if (function_.labelled(operand.id()) != wanted) patch_.replace(operand, label(wanted));
  }

  void update_merge(BlockId block, const Node& node) {
    const Node& old = draft_.original().node(block);
    if (node.merge == old.merge && node.continue_target == old.continue_target) return;
    const Merge written = function_.merge(block);
    if (!node.is_header()) {
      patch_.remove(written.inst);
      return;
    }
    const std::string whole =
        node.is_loop_header() ? fmt::format("OpLoopMerge {} {} None", label(node.merge), label(node.continue_target))
                              : fmt::format("OpSelectionMerge {} None", label(node.merge));
    if (!written.inst) {
      patch_.insert_before(function_.block(block).terminator, whole);
    } else if (written.is_loop() != node.is_loop_header()) {
      patch_.replace(written.inst.span(), whole);
    } else {
      update_operand(written.merge_block(), node.merge);
      if (written.is_loop()) update_operand(written.continue_target(), node.continue_target);
    }
  }

  void update_terminator(BlockId block, const Draft::Sketch& sketch) {
    const Terminator written = function_.terminator(block);
    const auto old_targets = draft_.original().targets(block);
    if (sketch.node.exit != draft_.original().node(block).exit) {
      patch_.replace(written.inst.span(), "OpBranch " + label(sketch.jumps[0].target));
      return;
    }
    // The graph has no slot for a target that is not a block.
    size_t slot = 0;
    for (const Operand target : written.targets())
      if (slot < old_targets.size() && function_.labelled(target.id()))
        update_operand(target, sketch.jumps[slot++].target);
  }

  const Draft& draft_;
  Patch& patch_;
  const Function& function_;
  NewBlocks blocks_;
};

}  // namespace

void print(const Draft& draft, Patch& patch) { Printer(draft, patch).run(); }

}  // namespace spvflow
