#include "rules/engine/guesses.h"

#include "analysis/base/holes.h"
#include "analysis/source/expectations.h"
#include "analysis/source/foreign_lines.h"

namespace spvflow {

Guesses::Guesses(const Document& document) : document_(document) {
  const ChunkedText& text = document.text();
  for (size_t i = 0; i < text.count(); ++i) {
    const Chunk& chunk = text.chunk(i);
    const bool is_exact = document.module_of(*chunk.section).origin().fidelity == Fidelity::Exact;
    if ((chunk.traits & trait::plain_text) || !is_exact)
      for (size_t index = 0; index < chunk.size(); ++index) {
        const Inst inst(&chunk, index);
        if (inst.known()) continue;
        has_conflict_ = has_conflict_ || bounds_conflict(Span(inst).text());
        has_other_code_ = has_other_code_ || (is_exact && inst.op() == Op::PlainText && may_be_code(Span(inst).text()));
      }
    for (const SyntaxFault& fault : chunk.faults)
      has_other_code_ = has_other_code_ || (is_exact && is_hole(Span{&chunk, fault.begin, fault.end}.text()));
  }
}

bool Guesses::replaces_unread_text(const Edit& edit) const {
  if (edit.range.begin == edit.range.end) return false;
  const ChunkedText& text = document_.text();
  for (size_t i = text.chunk_at(edit.range.begin); i < text.count() && text.start(i) < edit.range.end; ++i)
    for (size_t index = 0; index < text.chunk(i).size(); ++index) {
      const Inst inst(&text.chunk(i), index);
      if (inst.known() && inst.sound()) continue;
      if (const Range range = text.range(inst); range.begin < edit.range.end && edit.range.begin < range.end)
        return true;
    }
  return false;
}

std::string_view Guesses::behind(const Diagnostic& diagnostic, const Fix& fix) {
  const Origin& origin = document_.module_of(diagnostic.section()).origin();
  if (diagnostic.finding->versions != every_version && !fix.suits_every_version)
    return "it depends on the version that this is assembled for";
  if (origin.is_program_string) return "this is a program's string";
  if (origin.fidelity != Fidelity::Exact) return "this is a fragment or a template";
  if (has_other_code_) return "this file has placeholders, directives or code of another language";
  if (!is_test_) is_test_ = states_expectations(document_.file().whole(), document_.form());
  if (*is_test_) return "this test states what it expects";
  if (std::ranges::any_of(fix.change.edits, [&](const Edit& edit) { return replaces_unread_text(edit); }))
    return "it touches text that was not understood";
  return {};
}

void Guesses::weigh(const Diagnostic& diagnostic, Fix& fix) {
  if (fix.safety != Safety::Safe) return;
  fix.caveat = behind(diagnostic, fix);
  if (!fix.caveat.empty()) fix.safety = Safety::Unsafe;
}

}  // namespace spvflow
