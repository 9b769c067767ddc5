#include "analysis/source/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "analysis/grammar/operand_cursor.h"
#include "analysis/source/lines.h"

namespace spvflow {
namespace {

struct Numeral {
  uint32_t value;
  std::string_view digits;
};

// Takes `12` or `12(a name)`. A name may hold anything, so it ends at a `)` that `after` or the line's end follows.
std::optional<Numeral> take_number(std::string_view& rest, char after) {
  uint32_t number = 0;
  const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc()) return std::nullopt;
  const std::string_view digits(rest.data(), stop);
  size_t end = digits.size();
  if (end < rest.size() && rest[end] == '(')
    end = std::min(rest.size() - 1, rest.find(std::string{')', after}, end)) + 1;
  if (end < rest.size() ? rest[end] != after : after != ' ') return std::nullopt;
  rest = trimmed(rest.substr(std::min(rest.size(), end + 1)));
  return Numeral{number, digits};
}

bool opens_function(std::string_view line) {
  return take_number(line, ':') && take_number(line, ' ') && take_word(line) == "Function";
}

class ListingReader {
 public:
  ListingReader(std::string_view file, const Grammar& grammar) : out(file), grammar_(grammar) {}

  void read(std::string_view line) {
    if (line.starts_with(listing_marker)) return start_module(line);
    const std::string_view rest = trimmed(line);
    if (!in_module_ || rest.empty()) return;
    // What follows a function is either another function or no part of the module.
    if (last_op_ == Op::FunctionEnd && !opens_function(rest)) return;
    if (continues_string(rest)) return;
    if (rest.starts_with("case ")) return read_case(rest);
    read_instruction(line);
  }

  MappedText out;

 private:
  // A listing prints a literal as its bits, and assembly by its type.
  enum class Notation : uint8_t { Unknown, Unsigned, Signed, Float };

  void start_module(std::string_view line) {
    const std::string_view version = line.substr(listing_marker.size());  // 10300 is 1.3
    out.write(in_module_ ? "\n" : "");
    out.write("; SPIR-V", trimmed(line));
    if (version.starts_with("10") && version.size() > 2) out.write(fmt::format("\n; Version: 1.{}", version[2]));
    in_module_ = true;
    in_string_ = false;
    last_op_ = Op::Unrecognized;
    notations_.clear();
  }

  // Quotes inside a string are not escaped, so only one at the end of a line can close it.
  bool continues_string(std::string_view line) {
    const bool was_in_string = in_string_;
    const auto quotes = std::ranges::count(line, '"');
    in_string_ = was_in_string ? !line.ends_with('"')
                               : quotes % 2 == 1 || (quotes > 0 && line.starts_with("Source") && !line.ends_with('"'));
    return was_in_string;
  }

  void write_word(std::string_view word, std::string_view source) {
    out.write(" ");
    out.write(word, source);
  }
  void write_id(const Numeral& id) { write_word(fmt::format("%{}", id.value), id.digits); }

  void read_case(std::string_view rest) {
    take_word(rest);
    std::string_view literal = take_word(rest);
    const auto bits = take_number(literal, ':');
    const auto target = take_number(rest, ' ');
    if (last_op_ != Op::Switch || !bits || !target) return;
    out.write("\n");
    write_word(written_as(notation_, bits->value), bits->digits);
    write_id(*target);
  }

  static std::string written_as(Notation notation, uint32_t bits) {
    if (notation == Notation::Signed) return fmt::to_string(std::bit_cast<int32_t>(bits));
    return notation == Notation::Float ? fmt::to_string(std::bit_cast<float>(bits)) : fmt::to_string(bits);
  }

  void read_instruction(std::string_view line) {
    std::string_view rest = trimmed(line);
    const auto result = take_number(rest, ':');
    const auto type = result ? take_number(rest, ' ') : std::nullopt;
    const std::string_view name = take_word(rest);
    if (name.empty() || name[0] < 'A' || name[0] > 'Z' || (!result && !is_blank(line[0]))) return;
    last_op_ = find_opcode("Op" + std::string(name), grammar_);
    if (const Entry& named = grammar_.opcode(last_op_);
        named.is(trait::has_result) != result.has_value() || named.is(trait::has_type) != type.has_value())
      last_op_ = Op::Unrecognized;
    const Entry& opcode = grammar_.opcode(last_op_);
    out.write("\n");
    if (result) {
      write_id(*result);
      out.write(" =");
      notation_ = notations_[result->value] = type ? notations_[type->value] : declared_notation(rest);
    }
    // This name is far from every opcode, so the parser takes it for none of them.
    write_word(last_op_ == Op::Unrecognized ? "OpNotInTheGrammar" : opcode.name, name);
    if (type) write_id(*type);
    OperandCursor cursor(grammar_, opcode.operands.subspan(opcode.is(trait::has_type) ? 1 : 0));
    bool readable = true;
    while (readable && cursor.expected() && !rest.empty()) readable = read_operand(cursor, rest);
    if (!readable || cursor.needs_more()) out.write(" !0");
  }

  Notation declared_notation(std::string_view operands) const {
    if (last_op_ == Op::TypeFloat && operands == "32") return Notation::Float;
    if (last_op_ != Op::TypeInt || !operands.starts_with("32 ")) return Notation::Unknown;
    return operands.ends_with('0') ? Notation::Unsigned : Notation::Signed;
  }

  bool read_operand(OperandCursor& cursor, std::string_view& rest) {
    const WordKind kind = cursor.expected()->kind;
    if (is_enumerant(kind)) return read_name(cursor, rest);
    cursor.advance();
    if (kind == WordKind::String) return read_string(rest);
    const auto number = take_number(rest, ' ');
    if (!number || kind == WordKind::SpecOpcode) return false;
    if (is_id(kind)) {
      write_id(*number);
      if (last_op_ == Op::Switch && cursor.needs_more()) notation_ = notations_[number->value];
    } else if (kind == WordKind::TypedNumber) {
      if (notation_ == Notation::Unknown ||
          (notation_ == Notation::Float && !std::isfinite(std::bit_cast<float>(number->value))))
        return false;
      write_word(written_as(notation_, number->value), number->digits);
    } else {
      write_word(number->digits, number->digits);
    }
    if (kind == WordKind::ExtendedName) cursor.take_extended(grammar_.sets[Grammar::other_non_semantic_set], nullptr);
    return true;
  }

  bool read_string(std::string_view& rest) {
    const size_t closing = rest.find('"', 1);
    if (!rest.starts_with('"') || closing == std::string_view::npos || rest.find('\\') < closing) return false;
    write_word(rest.substr(0, closing + 1), rest.substr(0, closing + 1));
    rest = trimmed(rest.substr(closing + 1));
    return true;
  }

  // A mask's names are listed apart, with its parameters after them all.
  bool read_name(OperandCursor& cursor, std::string_view& rest) {
    const OperandSpec& spec = *cursor.expected();
    std::string_view source = take_word(rest);
    std::string word(source);
    for (std::string_view ahead = rest; grammar_.kind(spec.kind).is_mask; rest = ahead) {
      const std::string_view next = take_word(ahead);
      if (!grammar_.kind(spec.kind).enumerants.find(next)) break;
      word.append("|").append(next);
      source = {source.data(), next.data() + next.size()};
    }
    const std::optional<uint32_t> number = number_named(grammar_, spec.kind, word).number;
    if (!number) return false;
    cursor.take(*number);
    write_word(word, source);
    return true;
  }

  const Grammar& grammar_;
  bool in_module_ = false;
  bool in_string_ = false;
  Op last_op_ = Op::Unrecognized;
  Notation notation_ = Notation::Unknown;             // of the last instruction's literals
  std::unordered_map<uint32_t, Notation> notations_;  // of each type, and of each value's type
};

}  // namespace

Source read_listing(std::string_view file, const Grammar& grammar) {
  ListingReader reader(file, grammar);
  std::string_view rest = without_byte_order_mark(file);
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    reader.read(line);
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  reader.out.map.settle();
  return {.assembly = std::move(reader.out.text) + "\n",
          .map = std::move(reader.out.map),
          .origins = {{.fidelity = Fidelity::Approximate}},
          .why_read_only = "a glslang listing is read-only"};
}

}  // namespace spvflow
