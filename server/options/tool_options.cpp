#include "server/options/tool_options.h"

namespace spvflow {

void add_numbering_option(CLI::App& command, bool& preserve_numeric_ids) {
  command.add_flag("--preserve-numeric-ids", preserve_numeric_ids,
                   "Give an id that is written as a number that number");
}

void add_disassembly_options(CLI::App& command, DisassemblyOptions& options) {
  DisassemblyStyle& style = options.style;
  command.add_flag("--raw-id", options.raw_id, "Write ids as their numbers, not as friendly names");
  command.add_flag("--no-header", options.no_header, "Leave out the comments at the top");
  command.add_flag("--no-indent", style.no_indent, "Start each instruction in the first column");
  command.add_flag("--nested-indent", style.nested_indent, "Indent each block by the constructs that it is in");
  command.add_flag("--reorder-blocks", style.reorder_blocks, "Print blocks in the order of their constructs");
  command.add_flag("--offsets", style.offsets, "End each line with its offset in bytes");
  command.add_flag("--comment", style.comments, "Add headings, the numbers of named ids, and each id's decorations");
  command
      .add_flag("--color,!--no-color", style.colour, "Use colours, or none; the default is to use them on a terminal")
      ->take_last();
  command.add_flag("--handle-unknown-opcodes", style.unknown_as_numbers,
                   "Write an instruction that the grammar cannot name as OpUnknown and plain numbers");
}

}  // namespace spvflow
