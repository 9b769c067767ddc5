#include "analysis/query/format.h"

#include <algorithm>

#include "analysis/syntax/lexer.h"

namespace spvflow {
namespace {

constexpr size_t opcode_column = 15;

// As in spirv-dis, a construct's blocks stand two steps in from its header, and a continue construct's one.
size_t level_of(const Flow& flow, BlockId block) {
  constexpr size_t deepest = 40;
  size_t level = 0;
  for (ConstructId id = flow.around(block); id && level < deepest; id = flow.construct(id).parent) {
    const ConstructKind kind = flow.construct(id).kind;
    if (kind == ConstructKind::Case || kind == ConstructKind::Continue) id = flow.construct(id).parent;
    level += kind == ConstructKind::Continue ? 1 : 2;
  }
  return std::min(level, deepest);
}

class Formatter {
 public:
  Formatter(Reader& reader, Indent indent)
      : reader_(reader), text_(reader.document.text().whole()), nested_(indent == Indent::Nested) {
    const size_t first_break = text_.find('\n');
    if (first_break != std::string::npos && first_break > 0 && text_[first_break - 1] == '\r') line_ending_ = "\r\n";
  }

  // Edits of the file. A module that cannot be edited, such as a diff, is left as it is.
  std::vector<Edit> run() {
    std::vector<Edit> in_file;
    for (const auto& module : reader_.document.modules()) {
      if (!module->facts().has_code) continue;
      for (const auto& section : module->sections()) format(*section);
      if (std::optional<std::vector<Edit>> own = reader_.document.file_edits(std::exchange(edits_, {})))
        std::ranges::move(*own, std::back_inserter(in_file));
    }
    return in_file;
  }

 private:
  static bool is_space(char c) { return c == ' ' || c == '\t'; }

  void set_gap(uint32_t begin, uint32_t end, const std::string& gap) {
    const std::string_view old = std::string_view(text_).substr(begin, end - begin);
    if (old != gap && std::ranges::all_of(old, is_space)) edits_.push_back({{begin, end}, gap});
  }

  void format(const Section& section) {
    const Function* function = nested_ && section.is_function() ? &reader_.function(section) : nullptr;
    BlockId block;
    size_t level = 0;
    for (const Inst inst : section.code) {
      if (function && inst.op() == Op::Label) {
        block = BlockId(block.value + 1);
        level = level_of(function->flow(), block);
      }
      const size_t depth = !block || inst.op() == Op::FunctionEnd ? 0 : level + (inst.op() == Op::Label ? 0 : 1);
      const bool readable = !inst.damaged() && inst.known();
      if (readable) format(inst, std::string(2 * depth, ' '));
      after_readable_ = readable;
    }
  }

  void format(Inst inst, const std::string& nesting) {
    const Range whole = reader_.range(inst);
    const Range opcode = reader_.range(opcode_span(inst));
    const Range result = reader_.range(head_span(inst));
    const std::string indent =
        inst.result() ? std::string(opcode_column - std::min<size_t>(opcode_column, result.end - result.begin + 3), ' ')
                      : std::string(opcode_column, ' ') + nesting;
    uint32_t before = whole.begin;
    while (before > 0 && is_space(text_[before - 1])) --before;
    if (before == 0 || text_[before - 1] == '\n' ||
        std::string_view(text_).substr(0, before).ends_with(byte_order_mark)) {
      set_gap(before, whole.begin, indent);
    } else if (after_readable_ && text_[before - 1] != '\r') {
      set_gap(before, whole.begin, line_ending_ + indent);
    }
    if (inst.result()) {
      uint32_t equals = result.end;
      while (is_space(text_[equals])) ++equals;
      if (text_[equals] == '=') {
        set_gap(result.end, equals, " ");
        set_gap(equals + 1, opcode.begin, " " + nesting);
      }
    }
    uint32_t end = opcode.end;
    for (const Operand written : operands_of(inst)) {
      const Range operand = reader_.range(written);
      set_gap(end, operand.begin, " ");
      end = operand.end;
    }
    uint32_t after = end;
    while (is_space(text_[after])) ++after;
    if (after == text_.size() || text_[after] == '\r' || text_[after] == '\n') set_gap(end, after, "");
  }

  Reader& reader_;
  std::string text_;
  bool nested_;
  std::string line_ending_ = "\n";
  bool after_readable_ = false;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> format_edits(Reader& reader, Indent indent) {
  const Document& document = reader.document;
  if (!document.may_be_formatted()) return {};
  return Formatter(reader, indent).run();
}

}  // namespace spvflow
