#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/grammar/operand_cursor.h"
#include "analysis/source/by_number.h"

namespace spvflow {

struct DecodedOperand {
  enum class Kind : uint8_t {
    Id,
    Text,    // a number or a name, as it is written
    String,  // without its quotes and escapes
    Word,    // which the grammar cannot place
  };

  Kind kind;
  uint32_t word;  // its first
  std::string text;
};

struct Decoded {
  Op op = Op::Unrecognized;
  std::optional<uint32_t> result;
  std::vector<DecodedOperand> operands;  // as they are written: the result type first
  bool has_open_string = false;
};

// Where an instruction has its result id; 0 if it has none.
inline size_t result_word(Op op) { return !has(op, trait::has_result) ? 0 : has(op, trait::has_type) ? 2 : 1; }

// Of the bytes between the end of a string and the end of its word, where they are not zeros. They mean nothing, and
// only raw words can keep them.
enum class Padding : uint8_t { Ignored, Kept };

// Tells the words of instructions apart. They must come in order, since literals take their form from earlier types.
class BinaryDecoder {
 public:
  BinaryDecoder(size_t dense_ids, Padding padding) : padding_(padding), types_(dense_ids) {}

  // Most code is an opcode and ids, and needs no decoding. Takes such an instruction, and gives its opcode; gives
  // Unrecognized for one that `decode` must take.
  Op take_plain(std::span<const uint32_t> words);
  // Lasts until the next call.
  const Decoded& decode(std::span<const uint32_t> words);

 private:
  struct Numeric {
    enum class Kind : uint8_t { Unsigned, Signed, Float };
    Kind kind;
    uint32_t width;
    uint32_t fraction_bits = 0;  // of a float that is written in hexadecimal
  };

  struct Opcode {
    uint32_t number = UINT32_MAX;
    Op op = Op::Unrecognized;
    size_t plain_words = 0;  // with more, an instruction has something other than ids
  };

  const Opcode& opcode_in(uint32_t first_word);
  std::optional<Numeric> numeric_of(uint32_t id) const;
  bool take_operand(OperandCursor& cursor);
  bool take_name(OperandCursor& cursor);
  bool take_extended_name(OperandCursor& cursor);
  bool take_string();
  bool take_typed_number();
  void add(DecodedOperand::Kind kind, std::string text = {}, size_t words = 1);
  void remember();

  Padding padding_;
  std::span<const uint32_t> rest_;
  Decoded decoded_;
  std::unordered_map<uint32_t, Numeric> numerics_;  // of each scalar type
  ByNumber<uint32_t> types_;                        // of values
  std::array<Opcode, 509> opcodes_;                 // the last that was met of each remainder
  std::unordered_map<uint32_t, ExtendedSet> imports_;
};

}  // namespace spvflow
