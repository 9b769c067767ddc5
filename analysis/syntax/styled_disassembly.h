#pragma once

#include "analysis/syntax/disassembly.h"

namespace spvflow {

// The options of spirv-dis that shape its lines.
struct DisassemblyStyle {
  bool no_indent = false;
  bool nested_indent = false;
  bool reorder_blocks = false;
  bool offsets = false;
  bool comments = false;
  bool colour = false;
  bool unknown_as_numbers = false;  // an instruction that the grammar cannot name is `OpUnknown` and plain numbers
  std::string (*shown_string)(std::string) = nullptr;  // what to print for the text of a string, if not that

  bool operator==(const DisassemblyStyle&) const = default;
};

// The instructions of a disassembly that has been written into `text`, without its header. `words` are those of the
// file.
std::string styled_instructions(const Disassembly& disassembly, const ChunkedText& text,
                                std::span<const uint32_t> words, const DisassemblyStyle& style);

}  // namespace spvflow
