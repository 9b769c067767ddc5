#pragma once

#include <vector>

#include "analysis/base/index.h"
#include "analysis/grammar/built_in/built_in.h"

namespace spvflow {

struct Section;

// The index entry of one instruction.
struct Instruction {
  static constexpr uint32_t most_operands = UINT16_MAX;

  uint32_t first_word : 26 = 0;
  uint32_t set : 6 = Grammar::unknown_set;  // that an OpExtInstImport gives, or that an OpExtInst is from
  Traits traits = 0;
  Op op = Op::Unrecognized;
  uint16_t operand_count = 0;  // the result id is not one

  bool is(Traits any) const { return (traits & any) != 0; }
  void set_trait(Traits one, bool holds = true) { traits = holds ? traits | one : traits & ~one; }
  // Counted from its first word; 0 if it has no result id.
  uint32_t result_word() const { return is(trait::result_written) ? (is(trait::result_is_first) ? 1 : 2) : 0; }
  void set_result_word(uint32_t word) {
    set_trait(trait::result_written, word != 0);
    set_trait(trait::result_is_first, word == 1);
  }
};

// A run of instructions as SPIR-V words, with an index. An id's word is its Id. It holds at most one function's
// start, as its first instruction, and at most one function's end, as its last.
struct Code {
  // A Definition has 16 bits for a place among them.
  static constexpr size_t most_instructions = 32767;

  Code() = default;
  Code(Code&&) = default;
  Code& operator=(Code&&) = default;
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  ~Code() = default;

  const Grammar* grammar = &built_in_grammar;
  const uint32_t* words = nullptr;  // in `own_words`, or where the binary lies
  std::vector<uint32_t> own_words;
  std::vector<WordKind> kinds;            // of each word
  std::vector<Instruction> instructions;  // ends with a sentinel, whose first word is past the last
  std::vector<uint32_t> operand_words;    // where each operand starts, of the instructions that have long ones
  Traits traits = 0;                      // of all its instructions together
  uint32_t labels = 0;

  // Where it stands now. Its document keeps these true.
  uint32_t index = 0;
  uint32_t labels_above = 0;  // in its section
  const Section* section = nullptr;
  const Code* next_in_section = nullptr;

  size_t size() const { return instructions.size() - 1; }
  bool opens_function() const { return size() > 0 && instructions.front().op == Op::Function; }
  bool closes_function() const { return size() > 0 && instructions[size() - 1].op == Op::FunctionEnd; }

  // Works out `traits` and `labels`, once it has all its instructions.
  void sum_up();
  // Works out the operand count of an instruction from the kinds of its words, which end before `end`. Instructions
  // must come in order.
  void index_operands(Instruction& instruction, uint32_t end);
};

}  // namespace spvflow
