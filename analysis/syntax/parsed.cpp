#include "analysis/syntax/parsed.h"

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

class WordWriter {
 public:
  WordWriter(Chunk& chunk, uint32_t begin) : chunk_(chunk), begin_(begin) {}

  void write(std::span<const ParsedInstruction> instructions, std::span<const ParsedToken> tokens) {
    size_t words = instructions.size() + tokens.size();
    for (const ParsedToken& token : tokens)
      if (token.kind == WordKind::String) words += unquoted_length(text_of(token)) / 4;
    chunk_.own_words.resize(words);
    chunk_.kinds.resize(words);
    chunk_.offsets.resize(words);
    chunk_.words = words_ = chunk_.own_words.data();
    kinds_ = chunk_.kinds.data();
    offsets_ = chunk_.offsets.data();
    chunk_.instructions.resize(instructions.size() + 1);
    for (size_t i = 0; i < instructions.size(); ++i) {
      const size_t end = i + 1 < instructions.size() ? instructions[i + 1].first_token : tokens.size();
      write(instructions[i], tokens.first(end).subspan(instructions[i].first_token), i);
    }
    chunk_.instructions.back().first_word = at_;
    chunk_.kinds.resize(at_);
  }

 private:
  std::string_view text_of(const ParsedToken& string) const {
    return chunk_.text.substr(string.offset - begin_, string.word);
  }

  void put(uint32_t offset, WordKind kind, uint32_t word) {
    words_[at_] = word;
    kinds_[at_] = kind;
    offsets_[at_++] = offset - begin_;
  }

  void put_string(const ParsedToken& string) {
    // The words start as zeros, which end the string.
    char* const first = reinterpret_cast<char*>(words_ + at_);
    char* next = first;
    for_each_run(text_of(string), [&](std::string_view run) { next = std::ranges::copy(run, next).out; });
    const uint32_t count = static_cast<uint32_t>(next - first) / 4 + 1;
    std::fill_n(kinds_ + at_, count, WordKind::Continued);
    std::fill_n(offsets_ + at_, count, string.offset - begin_);
    kinds_[at_] = WordKind::String;
    at_ += count;
  }

  void write(const ParsedInstruction& parsed, std::span<const ParsedToken> tokens, size_t index) {
    const uint32_t first = at_;
    auto operands = tokens.subspan(parsed.has_result ? 1 : 0);
    std::optional<uint32_t> raw_opcode;
    if (parsed.op == Op::RawWords && !operands.empty()) {
      raw_opcode = operands[0].word;
      operands = operands.subspan(1);
    }
    // Only an instruction that is too long has more.
    operands = operands.first(std::min<size_t>(operands.size(), Instruction::most_operands));
    const bool type_first = parsed.has_result && parsed.opcode->is(trait::has_type) && !operands.empty();
    put(parsed.opcode_offset, WordKind::Opcode, 0);
    if (type_first) put(operands[0].offset, operands[0].kind, operands[0].word);
    if (parsed.has_result) put(tokens[0].offset, WordKind::Result, tokens[0].word);
    bool is_pending = false;
    bool has_string = false;
    for (const ParsedToken& token : operands.subspan(type_first ? 1 : 0)) {
      is_pending |= token.kind == WordKind::Pending;
      has_string |= token.kind == WordKind::String;
      token.kind == WordKind::String ? put_string(token) : put(token.offset, token.kind, token.word);
    }
    words_[first] = raw_opcode.value_or((at_ - first) << spv::WordCountShift | static_cast<uint16_t>(parsed.op));

    Instruction instruction{.first_word = first,
                            .result_word = parsed.has_result ? (type_first ? 2U : 1U) : 0U,
                            .damaged = parsed.damaged,
                            .raw = parsed.raw,
                            .pending = is_pending,
                            .op = parsed.op,
                            .operand_count = static_cast<uint16_t>(operands.size())};
    instruction.classify(*parsed.opcode);
    if (parsed.op == Op::PlainText) instruction.traits = trait::plain_text;
    if (has_string) chunk_.index_operands(instruction, at_);
    chunk_.traits |= instruction.traits | (parsed.raw ? trait::raw_words : 0);
    chunk_.labels += parsed.op == Op::Label ? 1 : 0;
    chunk_.instructions[index] = instruction;
    if (parsed.op != Op::ExtInstImport) return;
    chunk_.instructions[index + 1].first_word = at_;
    chunk_.instructions[index].set = chunk_.grammar->find_set(Inst(&chunk_, index).string(0));
  }

  Chunk& chunk_;
  const uint32_t begin_;
  uint32_t at_ = 0;
  uint32_t* words_ = nullptr;
  WordKind* kinds_ = nullptr;
  uint32_t* offsets_ = nullptr;
};

}  // namespace

size_t unquoted_length(std::string_view quoted) {
  size_t bytes = 0;
  for_each_run(quoted, [&](std::string_view run) { bytes += run.size(); });
  return bytes;
}

void lay_out(std::span<const ParsedInstruction> instructions, std::span<const ParsedToken> tokens, uint32_t begin,
             Chunk& chunk) {
  WordWriter(chunk, begin).write(instructions, tokens);
}

}  // namespace spvflow
