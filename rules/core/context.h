#pragma once

#include <fmt/format.h>

#include <list>

#include "analysis/blame/lost_labels.h"
#include "analysis/blame/structure.h"
#include "rules/core/finding.h"

namespace spvflow {

// A section as blocks, with what is wrong with its shape.
struct Anatomy {
  Anatomy(const Module& module, const Section& section)
      : function(module, section), structure(function), lost_labels(function) {}

  Function function;
  Structure structure;
  LostLabels lost_labels;
};

// All that a check is given: facts about one section, and a way to report. It can change no fact and read no finding,
// so checks cannot depend on their order; and it reaches other sections only through `model`, so it cannot go stale.
class Context {
 public:
  Context(const Anatomy& checked, const Portion& due, std::span<const Function::PlacedPhi> due_phis,
          const TargetOptions& options, std::list<Finding>& findings)
      : section(due.section),
        portion(due),
        phis(due_phis),
        model(checked.function.model()),
        facts(model.facts()),
        target(options, facts),
        version(target.version),
        function(checked.function),
        flow(function.flow()),
        structure(checked.structure),
        lost_labels(checked.lost_labels),
        findings_(findings) {}

  const Section& section;
  // What a `check_code` is to look at: the whole section, or after a small edit a part of it.
  const Portion portion;
  const std::span<const Function::PlacedPhi> phis;
  const Model& model;
  const Facts& facts;
  const Target target;
  const std::optional<MinorVersion> version;
  const Function& function;
  const Flow& flow;
  const Structure& structure;
  const LostLabels& lost_labels;

  // Whether the function's shape is whole and valid, so that a lint on it is more than the echo of an error.
  bool is_well_formed() const { return structure.holds() && flow.complete(); }

  // Of an Id or a BlockId.
  template <class Named>
  std::string name(Named named) const {
    return function.name(named);
  }

  // The finding stays where it is while others are reported.
  template <class... Args>
  Finding& report(const Rule& rule, Span span, fmt::format_string<Args...> message, Args&&... args) const {
    return findings_.emplace_back(Finding{&rule, span, fmt::format(message, std::forward<Args>(args)...)});
  }

 private:
  std::list<Finding>& findings_;
};

}  // namespace spvflow
