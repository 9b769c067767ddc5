#pragma once

#include <string_view>

#include "analysis/grammar/grammar.h"

namespace spvflow {

// What a quick scan of some text shows: enough to tell assembly from prose, and a module from a fragment.
struct TextScan {
  size_t instructions = 0;
  size_t instruction_lines = 0;
  size_t other_lines = 0;  // not blank, a comment or a hole
  size_t results = 0;
  size_t functions = 0;
  Op last = Op::Unrecognized;
  bool starts_with_other = false;
  bool has_text_after_function = false;  // a line that is no assembly
  bool has_capability = false;
  bool has_memory_model = false;
  bool has_entry_point = false;
  bool has_linkage = false;
  bool has_types = false;
  bool has_blocks = false;
  bool has_merges = false;
  bool has_kernel_words = false;
  bool has_holes = false;
  bool has_named_holes = false;   // `${name}`, which nobody types by accident
  bool has_quoted_holes = false;  // the same within a string
  bool has_escapes = false;       // `%%` or `\n`: a program has yet to make assembly of it
  bool has_colours = false;       // outside strings and comments
  bool ends_in_function = false;

  bool is_assembly() const {
    return !starts_with_other && !has_escapes && instructions > 1 && instruction_lines > other_lines &&
           (results > 0 || has_capability);
  }
  bool has_settings() const { return has_capability && has_memory_model && !has_holes && !has_quoted_holes; }
  // Whether it seems to have all the parts that a module needs.
  bool is_whole() const {
    return has_settings() && (functions > 0 || (has_types && has_linkage && !has_entry_point)) &&
           (!ends_in_function || has(last, trait::terminator));
  }
};

TextScan scan_text(std::string_view text);

inline bool is_shaped_like_opcode(std::string_view word) {
  return word.size() > 2 && word.starts_with("Op") && word[2] >= 'A' && word[2] <= 'Z';
}

// Whether the line starts like an instruction, and does not go on like a sentence about one.
bool is_instruction_line(std::string_view line);

// Whether it says that lines are left out: `...`, `[...]`, or a comment that starts so.
bool is_elision(std::string_view line);

// Whether it adds or removes an instruction or a comment, as a line of a diff does. There the first column is not the
// assembly's.
bool has_diff_lines(std::string_view text);

}  // namespace spvflow
