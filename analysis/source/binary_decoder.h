#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/grammar/operand_cursor.h"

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

// Tells the words of instructions apart. They must come in order, since literals take their form from earlier types.
class BinaryDecoder {
 public:
  // Lasts until the next call.
  const Decoded& decode(std::span<const uint32_t> words);

 private:
  struct Numeric {
    enum class Kind : uint8_t { Unsigned, Signed, Float };
    Kind kind;
    uint32_t width;
    uint32_t fraction_bits = 0;  // of a float that is written in hexadecimal
  };

  bool take_operand(OperandCursor& cursor);
  bool take_name(OperandCursor& cursor);
  bool take_extended_name(OperandCursor& cursor);
  bool take_string();
  bool take_typed_number();
  void add(DecodedOperand::Kind kind, std::string text = {}, size_t words = 1);
  void remember();

  std::span<const uint32_t> rest_;
  Decoded decoded_;
  std::unordered_map<uint32_t, Numeric> numerics_;  // of each scalar type, and of each value of one
  std::unordered_map<uint32_t, ExtendedSet> imports_;
};

}  // namespace spvflow
