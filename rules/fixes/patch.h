#pragma once

#include "analysis/syntax/inst.h"
#include "rules/fixes/fix.h"

namespace spvflow {

class Fixer;

// Builds one fix in terms of instructions, keeping the file's comments, alignment and line endings. New instructions
// are written plainly, as in "%a = OpLabel", and aligned with their neighbours.
class Patch {
 public:
  Patch(Fixer& fixer, Fix fix) : fixer_(fixer), fix_(std::move(fix)) {}

  Patch& replace(Span span, std::string text);
  Patch& remove(Inst inst);
  Patch& remove_operands(Inst inst, size_t first, size_t count);
  Patch& append_operands(Inst inst, const std::string& text);
  Patch& insert_before(Inst inst, const std::string& instruction);
  Patch& insert_after(Inst inst, const std::string& instruction);
  // Moves whole lines, with their comments and those directly above.
  Patch& move_after(Inst anchor, Inst first, Inst last);
  // Removes the instructions from `first` through `last`, and the blank lines among them.
  Patch& remove(Inst first, Inst last);

  // A number if `like` is one, else a name made from `hint`.
  std::string fresh_id(const std::string& hint, Id like);
  // An OpUndef of this type that every function can use, declared if there is none.
  std::string undef(Id type);

  Fix finish();

 private:
  const ChunkedText& text() const;
  // The whole lines of an instruction, with the last one's ending, where nothing else but a comment is on them.
  std::optional<Range> own_lines(Inst inst) const;
  uint32_t blank_run_start(uint32_t offset) const;
  uint32_t blank_run_end(uint32_t offset) const;
  std::string line_ending(Inst near) const;
  std::string aligned(Inst near, const std::string& instruction) const;
  Edit insertion_after(Inst inst, const std::string& lines) const;

  Fixer& fixer_;
  Fix fix_;
  bool adds_ids_ = false;
};

}  // namespace spvflow
