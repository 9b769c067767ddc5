#pragma once

#include "analysis/flow/divergence/globals.h"
#include "analysis/flow/lockstep/shapes.h"

namespace spvflow::lockstep {

// What all runs need of a module's declarations. It lasts until those are edited.
struct Program {
  explicit Program(const Module& of)
      : module(of),
        declarations(*of.sections().front()),
        model(of, declarations),
        untracked(model),
        shapes(declarations, model),
        globals(of) {
    for (const Inst inst : declarations.code.having(trait::variable))
      if (inst.op() == Op::Variable && inst.sound()) variables.push_back(inst);
  }

  const Module& module;
  const Section& declarations;
  Model model;
  const Model::Untracked untracked;
  const Shapes shapes;
  const divergence::Globals globals;
  std::vector<Inst> variables;

  // None unless the declarations define it soundly.
  Inst declaration_of(Id id) const {
    const Defined defined = model.definition(id);
    return defined.sound() ? defined.inst() : Inst();
  }
};

}  // namespace spvflow::lockstep
