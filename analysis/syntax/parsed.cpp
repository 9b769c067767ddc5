#include "analysis/syntax/parsed.h"

#include <algorithm>
#include <cstring>

#include "analysis/ir/inst.h"

namespace spvflow {
namespace {

// Calls `visit` with each run of the bytes that a quoted string stands for. A backslash only shields the byte after it.
template <class Visit>
void for_each_run(std::string_view quoted, Visit visit) {
  std::string_view rest = quoted.substr(1, std::max<size_t>(quoted.size(), 2) - 2);
  for (size_t shielded = 0; !rest.empty(); shielded = 1) {
    const size_t end = std::min(rest.size(), rest.find('\\', shielded));
    visit(rest.substr(0, end));
    rest.remove_prefix(std::min(rest.size(), end + 1));
  }
}

std::string unquoted(std::string_view quoted) {
  std::string bytes;
  for_each_run(quoted, [&](std::string_view run) { bytes += run; });
  return bytes;
}

}  // namespace

size_t unquoted_length(std::string_view quoted) {
  size_t bytes = 0;
  for_each_run(quoted, [&](std::string_view run) { bytes += run.size(); });
  return bytes;
}

void CodeWriter::put_string(uint32_t offset, std::string_view bytes) {
  WordKind kind = WordKind::String;
  for (uint32_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word), kind = WordKind::Continued) {
    std::memcpy(&word, bytes.data(), sizeof word);
    put(offset, kind, word);
  }
  // The zeros above the last bytes end the string.
  uint32_t last = 0;
  for (size_t i = bytes.size(); i-- > 0;) last = last << 8 | static_cast<unsigned char>(bytes[i]);
  put(offset, kind, last);
}

void CodeWriter::add(const ParsedInstruction& parsed, std::span<const ParsedToken> tokens) {
  auto operands = tokens.subspan(parsed.has_result ? 1 : 0);
  std::optional<uint32_t> raw_opcode;
  if (parsed.op == Op::RawWords && !operands.empty()) {
    raw_opcode = operands[0].word;
    operands = operands.subspan(1);
  }
  // Only an instruction that is too long has more.
  operands = operands.first(std::min<size_t>(operands.size(), Instruction::most_operands));
  const bool type_first = parsed.has_result && parsed.opcode->is(trait::has_type) && !operands.empty();
  Instruction instruction{.first_word = word_count(),
                          .traits = parsed.op == Op::PlainText ? trait::plain_text : parsed.opcode->traits,
                          .op = parsed.op,
                          .operand_count = static_cast<uint16_t>(operands.size())};
  instruction.set_result_word(parsed.has_result ? (type_first ? 2U : 1U) : 0U);
  instruction.set_trait(trait::damaged, parsed.damaged);
  instruction.set_trait(trait::raw_words, parsed.raw);

  put(parsed.opcode_offset, WordKind::Opcode, 0);
  if (type_first) words_.push_back(operands[0]);
  if (parsed.has_result) put(tokens[0].offset, WordKind::Result, tokens[0].word);
  for (const ParsedToken& token : operands.subspan(type_first ? 1 : 0)) {
    if (token.kind == WordKind::Pending) instruction.set_trait(trait::pending);
    if (token.kind == WordKind::String) {
      instruction.set_trait(trait::long_operands);
      put_string(token.offset, unquoted(text_.substr(token.offset, token.word)));
    } else {
      words_.push_back(token);
    }
  }
  close(instruction);
  if (raw_opcode) words_[instruction.first_word].word = *raw_opcode;
}

void CodeWriter::remove_last() {
  take_back_from(instructions_.back().first_word);
  instructions_.pop_back();
}

void CodeWriter::move_to(Chunk& chunk, uint32_t begin) {
  chunk.own_words.resize(words_.size());
  chunk.kinds.assign(words_.size(), WordKind::Invalid);
  chunk.offsets.resize(words_.size());
  chunk.words = chunk.own_words.data();
  uint32_t* word = chunk.own_words.data();
  WordKind* kind = chunk.kinds.data();
  uint32_t* offset = chunk.offsets.data();
  for (const ParsedToken& token : words_) {
    *word++ = token.word;
    *kind++ = token.kind;
    *offset++ = token.offset - begin;
  }

  instructions_.push_back({.first_word = word_count()});
  chunk.instructions.assign(instructions_.begin(), instructions_.end());
  chunk.sum_up();
  for (size_t i = 0; i < chunk.size(); ++i) {
    Instruction& instruction = chunk.instructions[i];
    if (instruction.is(trait::long_operands)) chunk.index_operands(instruction, instructions_[i + 1].first_word);
    if (instruction.op == Op::ExtInstImport) instruction.set = chunk.grammar->find_set(Inst(&chunk, i).string(0));
  }
  words_.clear();
  instructions_.clear();
}

}  // namespace spvflow
