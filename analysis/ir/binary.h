#pragma once

#include <string>

#include "analysis/ir/code.h"

namespace spvflow {

// Offsets into its disassembly have 32 bits.
inline constexpr size_t max_binary_size = size_t{128} << 20;
inline constexpr size_t header_words = 5;

// A binary, indexed where it lies. Words that the grammar cannot place are marked Raw, and words past an instruction's
// last operand Invalid.
struct Binary {
  // An instruction that ends too early.
  struct Shortfall {
    uint32_t run;
    uint32_t instruction;
    const OperandSpec* missing;  // null for the result id
  };

  // Why the file cannot be cut into instructions, or breaks its own bound. Unless it is empty, the rest means nothing.
  std::string damage;
  std::span<const uint32_t> words;  // in the file, or else in `copy`
  std::vector<uint32_t> copy;
  std::vector<Code> runs;
  std::vector<Shortfall> shortfalls;
  bool has_damaged_instructions = false;
  // An id is its own Id, unless the bound is far above what the file could use. Then this has the number of each Id.
  std::vector<uint32_t> id_numbers;

  MinorVersion version() const { return words[1] >> 8 & 0xFF; }
  uint32_t generator() const { return words[2]; }
  uint32_t bound() const { return words[3]; }
  uint32_t schema() const { return words[4]; }
  size_t id_count() const { return id_numbers.empty() ? bound() : id_numbers.size(); }
  uint32_t number_of(Id id) const { return id_numbers.empty() ? id.value : id_numbers[id.value]; }
};

// `file` starts with the magic number. It and the grammar must outlive the result.
Binary read_binary(std::string_view file, const Grammar& grammar);

}  // namespace spvflow
