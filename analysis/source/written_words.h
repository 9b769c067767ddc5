#pragma once

#include "analysis/source/excerpt.h"
#include "analysis/source/program_tokens.h"

// Binaries that are written out as numbers: arrays in a program, and hex dumps.
namespace spvflow {

// The bytes of one binary, as they are collected from a file.
struct WrittenWords {
  // `source` is the number that the byte is a part of.
  void add(char byte, std::string_view source);
  // Whether it has the magic number, a version, and something past the header.
  bool is_module() const;

  std::string bytes;
  std::vector<std::string_view> sources;  // of each word
  std::string damage;                     // of the way in which it is written
};

// Adds the binary's disassembly, in which each operand maps to its number. Words that stand alone are an example
// for people, who may show only their start.
void add_written_words(const WrittenWords& words, const Origin& origin, const Reading& reading, HostSource& source);

// Lists of words or of bytes, with commas between them.
std::vector<WrittenWords> find_number_lists(const ProgramTokens& tokens);
// As xxd, hexdump, od and Format-Hex write them, or bare. Each line has its ending.
std::vector<WrittenWords> find_hex_dumps(std::span<const std::string_view> lines);
// Adds both kinds. There is at least one line.
void find_written_words(std::span<const std::string_view> lines, const Origin& origin, const Reading& reading,
                        HostSource& source);

// False only if the magic number is not written out in the text.
bool may_hold_written_words(std::string_view text);

}  // namespace spvflow
