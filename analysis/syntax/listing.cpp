#include "analysis/syntax/listing.h"

#include <algorithm>
#include <charconv>

#include "analysis/grammar/operand_cursor.h"
#include "analysis/syntax/lexer.h"

namespace spvflow {
namespace {

// A definition is addressed by a 16-bit index into its chunk.
constexpr size_t listing_chunk_instructions = 1024;

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Takes `12` or `12(a name)`. A name may hold anything, so it ends at a `)` that `after` or the line's end follows.
std::optional<uint32_t> take_number(std::string_view& rest, char after) {
  uint32_t number = 0;
  const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc()) return std::nullopt;
  auto end = static_cast<size_t>(stop - rest.data());
  if (end < rest.size() && rest[end] == '(')
    end = std::min(rest.size() - 1, rest.find(std::string{')', after}, end)) + 1;
  if (end < rest.size() ? rest[end] != after : after != ' ') return std::nullopt;
  rest = trimmed(rest.substr(std::min(rest.size(), end + 1)));
  return number;
}

std::string_view take_word(std::string_view& rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  rest = trimmed(rest.substr(word.size()));
  return word;
}

Id listed_id(IdTable& ids, uint32_t number) { return ids.intern(std::to_string(number)); }

bool opens_function(std::string_view line) {
  line = trimmed(line);
  return take_number(line, ':') && take_number(line, ' ') && take_word(line) == "Function";
}

}  // namespace

std::unique_ptr<Chunk> ListingReader::next(IdTable& ids) {
  auto chunk = std::make_unique<Chunk>();
  chunk->storage = storage_;
  chunk->is_listing = true;
  chunk->starts_module = at_module_header();
  size_t at = begin_;
  while (at < text_.size()) {
    const size_t end = std::min(text_.size() - 1, text_.find('\n', at)) + 1;
    std::string_view line = text_.substr(at, end - at);
    if (at == 0 && line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.starts_with(listing_marker)) {
      if (in_module_ && at > begin_) break;
      in_module_ = true;
      in_string_ = after_function_ = false;
      chunk->comments.push_back(static_cast<uint32_t>(line.data() - text_.data() - begin_));
    } else if (in_module_) {
      const bool opens = !in_string_ && opens_function(line);
      if (opens && !chunk->instructions.empty()) break;
      // What follows a function is either another function or no part of the module.
      if (opens) after_function_ = false;
      if (!after_function_) {
        const size_t instructions = chunk->instructions.size();
        const size_t tokens = chunk->tokens.size();
        read_line(line, *chunk, ids);
        if (chunk->instructions.size() > listing_chunk_instructions) {
          chunk->instructions.resize(instructions);
          chunk->tokens.resize(tokens);
          in_string_ = false;
          break;
        }
        after_function_ = !chunk->instructions.empty() && chunk->instructions.back().op == Op::FunctionEnd;
      }
    }
    at = end;
  }
  for (const Instruction& instruction : chunk->instructions)
    chunk->traits |= grammar::traits[static_cast<uint16_t>(instruction.op)];
  chunk->instructions.push_back({.first_token = static_cast<uint32_t>(chunk->tokens.size())});
  chunk->text = text_.substr(begin_, at - begin_);
  begin_ = at;
  return chunk;
}

void ListingReader::add(Chunk& chunk, std::string_view at, TokenKind kind, uint32_t value) const {
  chunk.tokens.push_back({static_cast<uint32_t>(at.data() - text_.data() - begin_), kind, value});
}

void ListingReader::read_line(std::string_view line, Chunk& chunk, IdTable& ids) {
  std::string_view rest = trimmed(line);
  const bool was_in_string = in_string_;
  // Quotes inside a string are not escaped, so only one at the end of a line can close it.
  const auto quotes = std::ranges::count(rest, '"');
  in_string_ = was_in_string ? !rest.ends_with('"')
                             : quotes % 2 == 1 || (quotes > 0 && rest.starts_with("Source") && !rest.ends_with('"'));
  if (was_in_string || rest.empty()) return;

  if (rest.starts_with("case ")) {
    if (chunk.instructions.empty() || chunk.instructions.back().op != Op::Switch) return;
    take_word(rest);
    const std::string_view literal = take_word(rest);
    const std::string_view target_text = rest;
    const auto target = take_number(rest, ' ');
    if (!target) return;
    add(chunk, literal, TokenKind::Number, 0);
    add(chunk, target_text, TokenKind::Id, listed_id(ids, *target).value);
    return;
  }

  const std::string_view result_text = rest;
  const auto result = take_number(rest, ':');
  const std::string_view type_text = rest;
  const auto type = result ? take_number(rest, ' ') : std::nullopt;
  const std::string_view name = take_word(rest);
  if (name.empty() || name[0] < 'A' || name[0] > 'Z' || (!result && !is_blank(line[0]))) return;
  Op op = grammar::find_opcode("Op" + std::string(name));
  if (has(op, trait::has_result) != result.has_value() || has(op, trait::has_type) != type.has_value())
    op = Op::Unrecognized;
  chunk.instructions.push_back({.opcode_offset = static_cast<uint32_t>(name.data() - text_.data() - begin_),
                                .first_token = static_cast<uint32_t>(chunk.tokens.size()),
                                .op = op,
                                .has_result = result.has_value(),
                                .damaged = op == Op::Unrecognized});
  if (result) add(chunk, result_text, TokenKind::Result, listed_id(ids, *result).value);
  if (type) add(chunk, type_text, TokenKind::Type, listed_id(ids, *type).value);
  read_operands(rest, chunk, ids);
}

void ListingReader::read_operands(std::string_view rest, Chunk& chunk, IdTable& ids) {
  Instruction& instruction = chunk.instructions.back();
  const auto specs = grammar::opcode(instruction.op).operands;
  OperandCursor cursor(specs.subspan(has(instruction.op, trait::has_type) ? 1 : 0));
  static constexpr std::array<OperandSpec, 1> any_ids = {{{Category::Id, Quantifier::Many, 0, "Operand"}}};
  while (cursor.expected() && !rest.empty()) {
    const Category category = cursor.expected()->category;
    const std::string_view at = rest;
    if (category == Category::String) {
      const size_t closing = rest.find('"', 1);
      if (!rest.starts_with('"') || closing == std::string_view::npos || rest.find('\\') < closing) return;
      add(chunk, at, TokenKind::String, 0);
      rest = trimmed(rest.substr(closing + 1));
      cursor.advance();
    } else if (category >= Category::Value) {
      const OperandCursor::Named named = cursor.take_name(take_word(rest));
      add(chunk, at, named.known ? TokenKind::Enumerant : TokenKind::Invalid, named.value);
      // A mask's names are written apart, with its parameters after them all.
      if (!named.known || (category == Category::Mask && instruction.op != Op::Function)) return;
    } else {
      const auto number = take_number(rest, ' ');
      if (!number || category == Category::SpecOpcode) break;
      add(chunk, at, category == Category::Id ? TokenKind::Id : TokenKind::Number,
          category == Category::Id ? listed_id(ids, *number).value : *number);
      cursor.advance();
      if (category == Category::ExtendedName) cursor = OperandCursor(any_ids);
    }
  }
  instruction.damaged = instruction.damaged || cursor.needs_more();
}

}  // namespace spvflow
