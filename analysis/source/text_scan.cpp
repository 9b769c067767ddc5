#include "analysis/source/text_scan.h"

#include "analysis/base/holes.h"
#include "analysis/source/lines.h"

namespace spvflow {
namespace {

// The next word, which may be a string that spans lines. Empty at the end of a line, which it passes.
std::string_view take_token(std::string_view& rest) {
  while (!rest.empty() && rest[0] != '\n' && is_blank(rest[0])) rest.remove_prefix(1);
  if (rest.empty() || rest[0] == '\n' || rest[0] == ';') return take_line(rest).substr(0, 0);
  size_t end = 0;
  for (bool quoted = false; end < rest.size() && (quoted || (!is_blank(rest[end]) && rest[end] != ';')); ++end) {
    if (rest[end] == '"') quoted = !quoted && end == 0;
    if (rest[end] == '\\' && quoted) ++end;
  }
  const std::string_view word = rest.substr(0, end);
  rest.remove_prefix(word.size());
  return word;
}

// `$` or `user@host`, which have the marks of a hole.
bool is_shell_prompt(std::string_view word) {
  return word.ends_with('$') || (std::ranges::count(word, '@') == 1 && !word.starts_with('@'));
}

void count_opcode(Op op, TextScan& found) {
  ++found.instructions;
  found.last = op;
  found.functions += op == Op::Function ? 1 : 0;
  found.ends_in_function = op == Op::Function || (found.ends_in_function && op != Op::FunctionEnd);
  found.has_capability |= op == Op::Capability;
  found.has_memory_model |= op == Op::MemoryModel;
  found.has_entry_point |= op == Op::EntryPoint;
  found.has_blocks |= op == Op::Label;
  found.has_types |= has(op, trait::type);
  found.has_merges |= has(op, trait::merge);
}

void count_word(std::string_view word, TextScan& found) {
  if (is_shaped_like_opcode(word))
    if (const Op op = find_opcode(word); op != Op::Unrecognized) return count_opcode(op, found);
  found.results += word == "=" ? 1 : 0;
  found.has_linkage |= word == "Linkage";
  found.has_holes |= is_hole(word);
  (word[0] == '"' ? found.has_quoted_holes : found.has_named_holes) |= contains(word, "${");
  found.has_colours |= word[0] != '"' && contains(word, "\x1b[");
  found.has_escapes |= word.starts_with("%%") || (word[0] != '"' && contains(word, "\\"));
  found.has_kernel_words |= word == "Kernel" || word == "OpenCL" || contains(word, "CrossWorkgroup");
}

}  // namespace

TextScan scan_text(std::string_view text) {
  TextScan found;
  for (std::string_view rest = without_byte_order_mark(text); !rest.empty();) {
    const char* const start = rest.data();
    const std::string_view first = take_token(rest);
    if (first.empty()) continue;
    const bool follows_function = found.last == Op::FunctionEnd;
    for (std::string_view word = first; !word.empty(); word = take_token(rest)) count_word(word, found);
    if (is_instruction_line({start, rest.data()})) {
      ++found.instruction_lines;
    } else if (!is_hole(first) || is_shell_prompt(first)) {
      ++found.other_lines;
      found.starts_with_other |= found.instruction_lines == 0;
      found.has_text_after_function |= follows_function && first[0] != '%';
    }
  }
  return found;
}

bool is_elision(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(";/ \t([")));
  return line.starts_with("...") || line.starts_with("…");
}

bool has_diff_lines(std::string_view text) {
  for (bool in_string = false; !text.empty();) {
    const std::string_view line = take_line(text);
    if (!in_string && (line[0] == '+' || line[0] == '-') &&
        (is_instruction_line(line.substr(1)) || without_indent(line.substr(1)).starts_with(';')))
      return true;
    in_string = leaves_string_open(line, in_string);
  }
  return false;
}

bool is_instruction_line(std::string_view line) {
  line = trimmed(line);
  std::string_view word = take_word(line);
  if (line.starts_with("= ") || line.starts_with("=\t")) {
    const bool is_result = word.starts_with('%') || is_hole(word);
    take_word(line);
    return is_result && is_shaped_like_opcode(line);
  }
  word = word.substr(0, word.find(';'));
  const bool is_sentence = !line.empty() && line[0] >= 'a' && line[0] <= 'z';
  return is_shaped_like_opcode(word) && !is_sentence && word.find_first_of(":,.'`\"=") == std::string_view::npos;
}

}  // namespace spvflow
