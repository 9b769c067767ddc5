#pragma once

#include "analysis/blame/lost_labels.h"
#include "analysis/blame/structure.h"
#include "analysis/model/summary.h"
#include "rules/core/reporter.h"
#include "rules/core/type_checks.h"

namespace spvflow {

// A section as blocks, with what is wrong with its shape.
struct SectionFlow {
  SectionFlow(const Module& module, const Section& section)
      : function(module, section), structure(function), lost_labels(function) {}

  Function function;
  Structure structure;
  LostLabels lost_labels;
};

// All that a check of one section is given. It can change no fact, and it reaches other sections only through `model`,
// so it cannot go stale.
class Context : public Reporter {
 public:
  Context(const SectionFlow& checked, const Settings& settings, const TypeChecks& of_types,
          std::list<Finding>& findings, std::vector<Demand>& demands)
      : Reporter(settings, findings),
        section(checked.function.section()),
        model(checked.function.model()),
        facts(model.facts()),
        target(settings.target, facts),
        version(target.version),
        function(checked.function),
        flow(function.flow()),
        structure(checked.structure),
        lost_labels(checked.lost_labels),
        type_checks(of_types),
        demands_(demands) {}

  const Section& section;
  const Model& model;
  const Facts& facts;
  const Target target;
  const std::optional<MinorVersion> version;
  const Function& function;
  const Flow& flow;
  const Structure& structure;
  const LostLabels& lost_labels;
  const TypeChecks& type_checks;

  // Whether the function's shape is whole and valid, so that a lint on it is more than the echo of an error.
  bool is_well_formed() const { return structure.holds() && flow.complete(); }

  // Of an Id or a BlockId.
  template <class Named>
  std::string name(Named named) const {
    return function.name(named);
  }

  // Leaves a demand on the function, for a check of the module to hold against each entry point that reaches it. The
  // topic must say that it `leaves_demands`.
  void demand(const Demand& left) const {
    if (section.is_function() && (demands_.empty() || demands_.back() != left)) demands_.push_back(left);
  }

  // Where the instruction in hand stands; none above the first label.
  BlockId block;
  // Of the instruction in hand.
  bool is_past_terminator(Inst inst) const {
    const Inst terminator = block ? function.block(block).terminator : Inst();
    return terminator && terminator.comes_before(inst);
  }

  // For the engine, as it goes through the code.
  using Reporter::finding_count;
  using Reporter::withdraw_from;
  void enter(InstRange run) {
    block = run.first == section.code.first ? BlockId() : BlockId(function.blocks_starting_in(run).first - 1);
  }

 private:
  std::vector<Demand>& demands_;
};

}  // namespace spvflow
