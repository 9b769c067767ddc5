#include "analysis/syntax/spans.h"

#include "analysis/base/characters.h"
#include "analysis/syntax/disassembly.h"
#include "analysis/syntax/lexer.h"

namespace spvflow {
namespace {

uint32_t end_of_run(std::string_view text, uint32_t begin, std::string_view stops) {
  return static_cast<uint32_t>(std::min(text.size(), text.find_first_of(stops, begin)));
}

Span rest_of_line(const Chunk& chunk, uint32_t begin) {
  uint32_t end = end_of_run(chunk.text, begin, "\n");
  while (end > begin && is_blank(chunk.text[end - 1])) --end;
  return {&chunk, begin, end};
}

}  // namespace

const Chunk& chunk_with_text(const Code& code) {
  const Chunk& chunk = chunk_of(code);
  if (chunk.disassembly) chunk.disassembly->write();
  return chunk;
}

Span comment_at(const Chunk& chunk, uint32_t offset) { return rest_of_line(chunk, offset); }

Span::Span(Operand operand)
    : chunk(&chunk_with_text(operand.inst.code())),
      begin(chunk->offsets[operand.inst.word_of(operand.position)]),
      end(end_of_word(chunk->text, begin, operand.kind() == WordKind::String ? Quotes::SpanLines : Quotes::EndWithLine)
              .end) {}

Span::Span(Inst inst) : Span(opcode_span(inst)) {
  if (inst.result()) {
    const Span result = head_span(inst);
    begin = std::min(begin, result.begin);
    end = std::max(end, result.end);
  }
  if (inst.operand_count() > 0) end = std::max(end, Span(Operand{inst, inst.operand_count() - 1}).end);
}

Span opcode_span(Inst inst) {
  const Chunk& chunk = chunk_with_text(inst.code());
  const uint32_t begin = chunk.offsets[inst.first_word()];
  return inst.op() == Op::PlainText ? rest_of_line(chunk, begin)
                                    : Span(&chunk, begin, end_of_word(chunk.text, begin, Quotes::EndWithLine).end);
}

Span head_span(Inst inst) {
  if (!inst.result()) return opcode_span(inst);
  const Chunk& chunk = chunk_with_text(inst.code());
  const uint32_t begin = chunk.offsets[inst.result_word()];
  return {&chunk, begin, end_of_run(chunk.text, begin, " \t\r\n;=")};
}

}  // namespace spvflow
