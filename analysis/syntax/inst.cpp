#include "analysis/syntax/inst.h"

#include <algorithm>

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

Span comment_at(const Chunk& chunk, uint32_t offset) { return rest_of_line(chunk, offset); }

std::string Inst::string(size_t operand) const {
  if (operand >= operands().size() || operands()[operand].kind != TokenKind::String) return {};
  const std::string_view text = operand_span(operand).text();
  std::string contents;
  for (size_t i = 1; i + 1 < text.size(); ++i) contents += text[text[i] == '\\' ? ++i : i];
  return contents;
}

Span Inst::span(const Token& token) const {
  if (token.kind == TokenKind::Result)
    return {chunk_, token.offset, end_of_run(chunk_->text, token.offset, " \t\r\n;=")};
  return {
      chunk_, token.offset,
      end_of_word(chunk_->text, token.offset, token.kind == TokenKind::String ? Quotes::SpanLines : Quotes::EndWithLine)
          .end};
}

Span Inst::opcode_span() const {
  const uint32_t begin = data_->opcode_offset;
  return op() == Op::PlainText ? rest_of_line(*chunk_, begin)
                               : Span{chunk_, begin, end_of_word(chunk_->text, begin, Quotes::EndWithLine).end};
}

Span Inst::span() const {
  Span whole = opcode_span();
  if (const auto all = tokens(); !all.empty()) {
    whole.begin = std::min<uint32_t>(whole.begin, all.front().offset);
    whole.end = std::max(whole.end, span(all.back()).end);
  }
  return whole;
}

}  // namespace spvflow
