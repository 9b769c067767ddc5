#pragma once

#include <span>

#include "analysis/base/small_vector.h"
#include "analysis/syntax/chunk.h"

// What the parser has read of the chunk in hand. Offsets are into the whole text.
namespace spvflow {

// A result id, an operand, or one word of an instruction.
struct ParsedToken {
  uint32_t offset;
  WordKind kind;
  uint32_t word;  // of a string operand, its length as it is written
};

struct ParsedInstruction {
  uint32_t opcode_offset = 0;
  const Entry* opcode = &Grammar::no_entry;
  Op op = Op::Unrecognized;
  bool has_result = false;
  bool damaged = false;
  bool raw = false;
};

// Of the bytes that a quoted string stands for.
size_t unquoted_length(std::string_view quoted);

// Gathers the words and the index of a chunk, in room that serves for one chunk after another.
class CodeWriter {
 public:
  explicit CodeWriter(std::string_view text) : text_(text) {}

  // `tokens` are the result id, if there is one, and then the operands.
  void add(const ParsedInstruction& parsed, std::span<const ParsedToken> tokens);
  void remove_last();
  std::span<const Instruction> instructions() const { return instructions_; }

  // An instruction can also be put word by word, in the order of a binary, and then closed or taken back.
  uint32_t word_count() const { return static_cast<uint32_t>(words_.size()); }
  void put(uint32_t offset, WordKind kind, uint32_t word) { words_.push_back({offset, kind, word}); }
  void put_string(uint32_t offset, std::string_view bytes);
  // With `trait::long_operands`, its operands are counted when it goes into a chunk.
  void close(const Instruction& instruction) {
    words_[instruction.first_word].word =
        (word_count() - instruction.first_word) << spv::WordCountShift | static_cast<uint16_t>(instruction.op);
    instructions_.push_back(instruction);
  }
  void take_back_from(uint32_t word) { words_.resize(word); }

  // Gives all that it has to a chunk whose text starts at `begin` in the whole.
  void move_to(Chunk& chunk, uint32_t begin);

 private:
  std::string_view text_;
  SmallVector<ParsedToken, 1024> words_;
  SmallVector<Instruction, 256> instructions_;
};

}  // namespace spvflow
