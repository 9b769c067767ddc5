#pragma once

#include "analysis/flow/lockstep/machine.h"

namespace spvflow::lockstep {

// A loop is followed round by round while its tests are known, and for two rounds if they are not. Then what changes
// from one round to the next is forgotten (widening), until one round stands for all the later ones.
struct LoopState {
  uint32_t rounds = 0;
  GuardId guard;                  // under which the round began
  bool is_cut = false;            // its tests are known, but there is no time for all its rounds
  bool may_have_ended = false;    // lanes came to an exit on an unknown condition
  std::optional<Path> at_header;  // as the round began, once widening is near
  Symbol first_widened;           // none until it has begun
};

// Makes the running path cover both the last round's start and its own. False if that start covered it already.
bool widen(Machine& machine, LoopState& state);
// Forgets what the running path no longer knows once it has left the loop.
void leave_loop(Machine& machine, LoopState& state);

}  // namespace spvflow::lockstep
