#pragma once

#include "analysis/flow/divergence/divergence.h"
#include "rules/core/fixer.h"

// Each of these gives a program that could be run another behaviour, so only a person may choose it.
namespace spvflow {

inline bool is_control_barrier(Inst inst) {
  return is_one_of(inst.op(), Op::ControlBarrier, Op::ControlBarrierArriveEXT, Op::ControlBarrierWaitEXT);
}

// Moves a convergent operation, with what it needs, up to the nearest block that invocations reach together.
void offer_hoisting(Fixer& fixer, Inst inst, Divergence& divergence, divergence::Question question);
// Moves a barrier down to where they meet again.
void offer_sinking(Fixer& fixer, Inst barrier, Divergence& divergence, divergence::Question question);
void offer_explicit_lod(Fixer& fixer, Inst sample);
// For `kill`, which may be a call that kills, and the others of its function that may come before the derivative.
void offer_demotion(Fixer& fixer, Inst kill, Inst derivative);

}  // namespace spvflow
