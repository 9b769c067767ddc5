#pragma once

#include "analysis/flow/function.h"

// Instructions of a function that are in no block.
namespace spvflow {

struct Stray {
  Inst first;
  Inst last;

  explicit operator bool() const { return static_cast<bool>(first); }
  Span span() const { return Span(first).through(last); }
};

// The first and last instructions of `range` for which `matters` is true.
template <class Matters>
Stray ends_of(InstRange range, Matters matters) {
  Stray ends;
  for (const Inst inst : range)
    if (matters(inst)) ends = {ends.first ? ends.first : inst, inst};
  return ends;
}

// Between the parameters and the first label.
Stray code_before_first_label(const Function& function);
// Whether a line that could not be read stands at or above that code, and so may have been its label.
bool may_follow_unread_label(const Function& function, Stray code);

// None where a faulty line, or a missing OpFunctionEnd, explains it.
Stray code_after_terminator(const Function& function, BlockId id);

}  // namespace spvflow
