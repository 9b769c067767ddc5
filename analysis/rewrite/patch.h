#pragma once

#include "analysis/flow/function.h"
#include "analysis/rewrite/change.h"
#include "analysis/rewrite/module_editor.h"

namespace spvflow {

// Turns changes to instructions into text edits. It keeps the file's comments, alignment and line endings. New
// instructions are given plainly, as in "%a = OpLabel", and aligned with their neighbours.
class Patch {
 public:
  Patch(ModuleEditor& editor, const Function& function) : editor_(editor), function_(function) {}

  ModuleEditor& editor() const { return editor_; }
  const Function& function() const { return function_; }

  Patch& replace(Span span, std::string text);
  Patch& replace(Operand operand, std::string text) { return replace(Span(operand), std::move(text)); }
  // Keeps a trailing comment, and aligns the new instruction.
  Patch& replace(Inst inst, const std::string& instruction);
  Patch& remove(Inst inst);
  // Removes the instructions from `first` through `last`, and the blank lines among them.
  Patch& remove(Inst first, Inst last);
  Patch& remove(Operand operand);
  Patch& remove(Phi::Incoming pair) { return remove(pair.value).remove(pair.parent); }
  Patch& append_operands(Inst inst, const std::string& text);
  Patch& insert_before(Inst inst, const std::string& instruction);
  Patch& insert_after(Inst inst, const std::string& instruction);
  // Likewise outside functions, where other patches may insert too.
  Patch& declare_after(Inst inst, const std::string& instruction);
  // Moves whole lines, with their comments and those directly above, and with this patch's edits of them.
  Patch& move_after(Inst anchor, Inst first, Inst last);

  // Other patches may insert where this one does, since the order of the lines does not matter.
  void share_insertions() { shares_insertions_ = true; }

  // A number if `like` is one, else a name made from `hint`.
  std::string fresh_id(const std::string& hint, Id like);
  // An id that shows whether new ones should be names or numbers.
  Id typical_id() const;
  // A type, constant or OpUndef that every function can use, declared if there is none.
  std::string declared(const std::string& instruction, const std::string& hint);
  std::string undef(const std::string& type) { return declared("OpUndef " + type, "%undef_" + type.substr(1)); }
  std::string undef(Id type) { return undef(function_.name(type)); }

  Change finish();

 private:
  const ChunkedText& text() const { return editor_.text(); }
  // The whole lines of an instruction, with the last one's ending, where nothing else but a comment is on them.
  std::optional<Range> own_lines(Inst inst) const;
  uint32_t blank_run_start(uint32_t offset) const;
  uint32_t blank_run_end(uint32_t offset) const;
  std::string line_ending(Inst near) const;
  std::string aligned(Inst near, const std::string& instruction) const;
  Edit insertion_after(Inst inst, const std::string& lines) const;
  Edit declaration_of(const std::string& instruction) const;

  void carry_edits_with_moves();

  struct Move {
    Range from;
    size_t insertion;  // among the edits
  };

  ModuleEditor& editor_;
  const Function& function_;

  Change change_;
  std::vector<Move> moves_;
  std::set<const ModuleEditor::Declared*> declared_;
  bool adds_ids_ = false;
  bool shares_insertions_ = false;
};

}  // namespace spvflow
