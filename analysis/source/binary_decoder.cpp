#include "analysis/source/binary_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace spvflow {
namespace {

using Taken = DecodedOperand::Kind;

// The one spelling that spirv-as has for infinities and NaNs, and the exact one for all else.
std::string hexadecimal_float(uint64_t bits, uint32_t width, uint32_t fraction_bits) {
  const uint64_t implied_one = uint64_t{1} << fraction_bits;
  const uint32_t exponent_bits = width - fraction_bits - 1;
  const std::string_view sign = (bits >> (width - 1) & 1) != 0 ? "-" : "";
  uint64_t fraction = bits & (implied_one - 1);
  auto exponent = static_cast<int>(bits >> fraction_bits & ((1U << exponent_bits) - 1));
  if (exponent == 0 && fraction == 0) return fmt::format("{}0x0p+0", sign);
  if (exponent == 0)
    for (fraction <<= 1; fraction < implied_one; fraction <<= 1) --exponent;
  const uint32_t nibbles = (fraction_bits + 3) / 4;
  std::string digits =
      fmt::format(".{:0{}x}", (fraction & (implied_one - 1)) << (4 * nibbles - fraction_bits), nibbles);
  digits.erase(digits.find_last_not_of(".0") + 1);
  return fmt::format("{}0x1{}p{:+}", sign, digits, exponent - ((1 << (exponent_bits - 1)) - 1));
}

// Of the formats that have no decimal spelling; 0 for any other.
uint32_t fraction_bits_of(uint32_t width, std::string_view encoding) {
  if (width == 16) return encoding.empty() ? 10 : encoding == "BFloat16KHR" ? 7 : 0;
  return width != 8 ? 0 : encoding == "Float8E4M3EXT" ? 3 : encoding == "Float8E5M2EXT" ? 2 : 0;
}

// Empty for a format that has no literals.
std::string float_text(uint64_t bits, uint32_t width, uint32_t fraction_bits = 0) {
  if (fraction_bits > 0) return bits >> width == 0 ? hexadecimal_float(bits, width, fraction_bits) : "";
  if (width == 32) {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(bits));
    return std::isnormal(value) || value == 0 ? fmt::format("{:.9g}", value) : hexadecimal_float(bits, width, 23);
  }
  if (width != 64) return "";
  const auto value = std::bit_cast<double>(bits);
  return std::isnormal(value) || value == 0 ? fmt::format("{:.17g}", value) : hexadecimal_float(bits, width, 52);
}

// Empty where a bit has no name.
std::string mask_text(std::span<const Entry> bits, uint32_t mask) {
  std::string text;
  for (uint32_t rest = mask; rest != 0; rest &= rest - 1) {
    const Entry* bit = grammar::find(bits, uint32_t{1} << std::countr_zero(rest));
    if (!bit) return "";
    text.append(text.empty() ? "" : "|").append(bit->name);
  }
  return text;
}

size_t plain_words_of(Op op) {
  if (!has(op, trait::known) || has(op, trait::type | trait::constant)) return 0;
  const std::span<const OperandSpec> specs = grammar::opcode(op).operands;
  const auto other = std::ranges::find_if(specs, [](const OperandSpec& spec) { return spec.category > Category::Id; });
  if (other == specs.end() && !specs.empty() && specs.back().quantifier >= Quantifier::Many) return SIZE_MAX;
  return 1 + (has(op, trait::has_result) ? 1 : 0) + static_cast<size_t>(other - specs.begin());
}

}  // namespace

const BinaryDecoder::Opcode& BinaryDecoder::opcode_in(uint32_t first_word) {
  const uint32_t number = first_word & 0xFFFF;
  Opcode& known = opcodes_[number % opcodes_.size()];
  if (known.number != number) {
    const Op op = grammar::opcode_numbered(number);
    known = {number, op, plain_words_of(op)};
  }
  return known;
}

Op BinaryDecoder::take_plain(std::span<const uint32_t> words) {
  const Opcode& opcode = opcode_in(words[0]);
  const size_t result = result_word(opcode.op);
  if (words.size() > opcode.plain_words || words.size() <= result) return Op::Unrecognized;
  if (result == 2) types_[words[2]] = words[1];
  return opcode.op;
}

// Of a type, or of an integer value.
std::optional<BinaryDecoder::Numeric> BinaryDecoder::numeric_of(uint32_t id) const {
  if (const auto type = numerics_.find(id); type != numerics_.end()) return type->second;
  const auto type = numerics_.find(types_.of(id));
  return type == numerics_.end() || type->second.kind == Numeric::Kind::Float ? std::nullopt
                                                                              : std::optional(type->second);
}

const Decoded& BinaryDecoder::decode(std::span<const uint32_t> words) {
  decoded_.op = opcode_in(words[0]).op;
  decoded_.result.reset();
  decoded_.operands.clear();
  rest_ = words.subspan(1);
  const size_t types = has(decoded_.op, trait::has_type) ? 1 : 0;
  if (has(decoded_.op, trait::has_result) && rest_.size() > types) {
    if (types > 0) add(Taken::Id);
    decoded_.result = rest_[0];
    rest_ = rest_.subspan(1);
  }
  bool is_placed = has(decoded_.op, trait::known);
  OperandCursor cursor(grammar::opcode(decoded_.op).operands.subspan(decoded_.operands.size()));
  while (is_placed && !rest_.empty() && cursor.expected()) is_placed = take_operand(cursor);
  // Words past the last operand are written as plain numbers, which makes them an error of the text too.
  while (!rest_.empty()) add(is_placed ? Taken::Text : Taken::Word, fmt::to_string(rest_[0]));
  remember();
  return decoded_;
}

void BinaryDecoder::add(Taken kind, std::string text, size_t words) {
  decoded_.operands.push_back({kind, rest_[0], std::move(text)});
  rest_ = rest_.subspan(words);
}

// False, with nothing taken, if the words have no spelling as that operand.
bool BinaryDecoder::take_operand(OperandCursor& cursor) {
  const Category category = cursor.expected()->category;
  if (category == Category::ExtendedName) return take_extended_name(cursor);
  if (category >= Category::SpecOpcode) return take_name(cursor);
  cursor.advance();
  if (category == Category::String) return take_string();
  if (category == Category::TypedNumber) return take_typed_number();
  if (category <= Category::Id) {
    add(Taken::Id);
  } else {
    add(Taken::Text, category == Category::Float ? float_text(rest_[0], 32) : fmt::to_string(rest_[0]));
  }
  return true;
}

bool BinaryDecoder::take_name(OperandCursor& cursor) {
  const OperandSpec& spec = *cursor.expected();
  std::string name;
  if (spec.category == Category::SpecOpcode) {
    if (const Op op = grammar::opcode_numbered(rest_[0]); grammar::is_specializable(op)) name = name_of(op).substr(2);
  } else if (spec.category == Category::Mask && rest_[0] != 0) {
    name = mask_text(spec.kind().enumerants, rest_[0]);
  } else if (const Entry* entry = grammar::find(spec.kind().enumerants, rest_[0])) {
    name = entry->name;
  }
  if (name.empty()) return false;
  cursor.take_name(name);
  add(Taken::Text, std::move(name));
  return true;
}

bool BinaryDecoder::take_extended_name(OperandCursor& cursor) {
  static constexpr std::array<OperandSpec, 1> any_ids = {{{Category::Id, Quantifier::Many, 0, "Operand"}}};
  const auto import = imports_.find(decoded_.operands.back().word);
  if (import == imports_.end()) return false;
  const ExtendedSet& set = import->second;
  const Entry* entry = grammar::find(set.instructions, rest_[0]);
  if (!entry && !set.non_semantic) return false;
  cursor = OperandCursor(set.non_semantic ? any_ids : std::span<const OperandSpec>());
  if (entry) cursor.push(entry->operands);
  add(Taken::Text, entry ? std::string(entry->name) : fmt::to_string(rest_[0]));
  return true;
}

bool BinaryDecoder::take_string() {
  std::string text;
  for (size_t count = 0; count < rest_.size(); ++count)
    for (uint32_t shift = 0; shift < 32; shift += 8) {
      const uint32_t unread = rest_[count] >> shift;
      if (unread == 0 || (padding_ == Padding::Ignored && (unread & 0xFF) == 0)) {
        add(Taken::String, std::move(text), count + 1);
        return true;
      }
      if (text += static_cast<char>(unread); text.back() == '\0') return false;
    }
  decoded_.has_open_string = true;
  return false;
}

bool BinaryDecoder::take_typed_number() {
  // The first operand is a constant's type, or a switch's selector.
  const std::optional<Numeric> known = numeric_of(decoded_.operands.empty() ? 0 : decoded_.operands[0].word);
  if (!known && decoded_.op != Op::Switch) return false;
  const auto [kind, width, fraction_bits] = known.value_or(Numeric{Numeric::Kind::Unsigned, 32});
  const size_t words = width > 32 ? 2 : 1;
  if (width == 0 || width > 64 || words > rest_.size()) return false;
  const uint64_t bits = rest_[0] | (words == 2 ? uint64_t{rest_[1]} << 32 : 0);
  // A narrow integer is extended to whole words, and has no spelling if its upper bits say otherwise.
  const uint32_t spare = 64 - width;
  const int64_t as_signed = static_cast<int64_t>(bits << spare) >> spare;
  std::string text;
  if (kind == Numeric::Kind::Float) {
    text = float_text(bits, width, fraction_bits);
  } else if (kind == Numeric::Kind::Unsigned) {
    if (bits << spare >> spare == bits) text = fmt::to_string(bits);
  } else if ((words == 2 ? static_cast<uint64_t>(as_signed) : static_cast<uint32_t>(as_signed)) == bits) {
    text = fmt::to_string(as_signed);
  }
  if (text.empty()) return false;
  add(Taken::Text, std::move(text), words);
  return true;
}

void BinaryDecoder::remember() {
  const auto& operands = decoded_.operands;
  if (!decoded_.result || operands.empty()) return;
  const uint32_t id = *decoded_.result;
  if (decoded_.op == Op::TypeInt && operands.size() == 2) {
    numerics_[id] = {operands[1].word != 0 ? Numeric::Kind::Signed : Numeric::Kind::Unsigned, operands[0].word};
  } else if (decoded_.op == Op::TypeFloat) {
    const uint32_t fraction_bits = fraction_bits_of(operands[0].word, operands.size() > 1 ? operands[1].text : "");
    if (operands.size() == 1 || fraction_bits > 0)
      numerics_[id] = {Numeric::Kind::Float, operands[0].word, fraction_bits};
  } else if (decoded_.op == Op::ExtInstImport) {
    imports_[id] = extended_set(operands[0].text);
  } else if (has(decoded_.op, trait::has_type)) {
    types_[id] = operands[0].word;
  }
}

}  // namespace spvflow
