#pragma once

#include "analysis/syntax/id_table.h"
#include "analysis/syntax/parsed.h"

namespace spvflow {

struct PlainRun {
  uint32_t end;      // of the last instruction taken; 0 if none was
  uint32_t horizon;  // no byte at or past this offset was looked at
};

// The quick way through generated code: appends the run of instructions from `begin` that stand one to a line and have
// nothing unusual, and that start before `limit`. The result is just what InstructionParser would make of them. It
// stops short of any doubt, and where a function starts or ends a chunk.
PlainRun parse_plain_lines(const Grammar& grammar, const std::string& text, uint32_t begin, uint32_t limit,
                           IdTable& ids, CodeWriter& code);

}  // namespace spvflow
