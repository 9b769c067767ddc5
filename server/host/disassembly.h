#pragma once

#include "analysis/syntax/styled_disassembly.h"

namespace spvflow {

// The file itself, or what it spells as a hex stream. Throws a Failure that says what it is, if it is neither.
std::string binary_in(std::string file);

// Throws a Failure that says why the file is not a sound binary.
std::string disassembled(std::string_view file, IdNames names);

struct DisassemblyOptions {
  bool raw_id = false;
  bool no_header = false;
  DisassemblyStyle style;
};

struct PrintedBinary {
  std::string text;      // of all the instructions that can be read
  std::string damage;    // empty if there is none
  bool is_whole = true;  // false if the damage kept a part from being printed
  std::optional<size_t>
      first_undecoded;  // the word at which the first instruction starts that the grammar cannot place
};

// `binary` starts with the magic number.
PrintedBinary print_binary(std::string_view binary, const DisassemblyOptions& options, const Grammar& grammar);

}  // namespace spvflow
