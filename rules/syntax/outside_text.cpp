
#include "analysis/base/characters.h"
#include "analysis/source/foreign_lines.h"
#include "analysis/source/lines.h"
#include "rules/core/fixer.h"
#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {
namespace {

const Rule not_text{"not-text", Severity::Error, "A file that is neither text nor a SPIR-V binary.",
                    "Text is UTF-8, or UTF-16 with a byte order mark. The message says what the file holds instead.",
                    ""};

const Rule damaged_binary{
    "damaged-binary", Severity::Error, "A SPIR-V binary that cannot be read as instructions.",
    "It is cut short, has more after its end, has an instruction of no words, or has a version or an id that its header cannot "
    "have. Nothing else in it is checked.",
    ""};

const Rule module_cut_short{
    "module-cut-short", Severity::Warning, "A module in a log, or a pasted hex dump, that stops before its end.",
    "Loggers limit the length of a message. What there is of assembly is checked as a fragment.", ""};

const Rule no_module{"no-module", Severity::Warning, "A file with no SPIR-V module in it.",
                     "Nothing was checked: the file is empty, or holds only comments or a log. It is an error "
                     "in a `.spv` file, in GLSL source and in a Git LFS pointer.",
                     R"(
; OpCapability Shader)"};

const Rule text_outside_module{
    "text-outside-module", Severity::Warning, "Lines before or after a module that are not assembly.",
    "spirv-as refuses a file with a title or a compiler's log in it. The module itself is still checked.", R"(
tests/empty.wgsl.expected.spvasm
; SPIR-V
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450)"};

const DiagnosticCode file_of_other_kind{no_module, "other-kind-of-file"};
const DiagnosticCode bare_carriage_returns{no_module, "bare-cr"};
const DiagnosticCode empty_file{no_module, "empty"};
const DiagnosticCode file_without_assembly{no_module, "no-assembly"};

constexpr std::string_view not_in_a_module =
    "this text is not part of a module, and spirv-as refuses it; delete it or start each line with `;`";

Span span_of(const Section& section, InstRange range) {
  return Span(range.first).through(section.previous(range.stop));
}

// A row of `=` among other text is taken to underline it.
Inst conflict_marker_in(InstRange text) {
  for (const Inst inst : text)
    if (bounds_conflict(Span(inst).text())) return inst;
  return !text.empty() && text.first.next() == text.stop && is_conflict_marker(Span(text.first).text()) ? text.first
                                                                                                        : Inst();
}

bool holds_code(const ChunkedText& text, Range range) {
  const std::string lines = text.slice(range);
  for (std::string_view rest = lines; !rest.empty();)
    if (const std::string_view line = trimmed(take_line(rest)); !line.starts_with(';') && may_be_code(line))
      return true;
  return false;
}

void offer_comments(Fixer& fixer, Span span) {
  const ChunkedText& text = fixer.text();
  const Range whole = text.range(span);
  const Range first_line = text.line_around(whole.begin);
  const Range last_line = text.line_around(whole.end);
  // A comment would swallow an instruction on the same line.
  const std::string after = text.slice({whole.end, last_line.end});
  if (!trimmed(after).empty() && !trimmed(after).starts_with(';')) return;
  // That the text means nothing is a guess at best.
  Patch& patch =
      fixer.offer("Turn the text into comments", holds_code(text, whole) ? Safety::ChangesBehaviour : Safety::Unsafe);
  for (uint32_t line = text.line_at(first_line.begin); line <= text.line_at(last_line.begin); ++line) {
    const Range range{std::max(whole.begin, text.line_range(line).begin), text.line_range(line).end};
    const std::string contents = text.slice(range);
    const std::string_view words = trimmed(contents);
    if (words.empty() || words.starts_with(';')) continue;
    const bool would_be_header =
        words.starts_with("SPIR-V") || words.starts_with("Version:") || words.starts_with("Bound:");
    const uint32_t offset = span.begin + (range.begin - whole.begin);
    patch.replace(Span{span.chunk, offset, offset}, would_be_header ? "; > " : "; ");
  }
}

void check_outside_text(const Context& context) {
  for (const InstRange range : {context.section.text_before, context.section.text_after})
    if (const Inst marker = conflict_marker_in(range)) {
      report_conflict(context, marker);
    } else if (!range.empty() && context.facts.fidelity != Fidelity::Partial) {
      const Span span = span_of(context.section, range);
      context.report(text_outside_module, span, "{}", not_in_a_module).fix([span](Fixer& fixer) {
        offer_comments(fixer, span);
      });
    }
}

void check_module_end(const ModuleContext& context) {
  if (context.module.origin().missing_part != MissingPart::CutShort) return;
  Inst last;
  for (const auto& section : context.module.sections())
    for (const Inst inst : section->code)
      if (inst.known()) last = inst;
  if (last)
    context.report(module_cut_short, last,
                   "the log cuts this module short after here, so only a part of it was checked");
}

void check_written_words(const ModuleContext& context) {
  const Origin& origin = context.module.origin();
  if (origin.damage.empty()) return;
  const Span words(context.module.sections().front()->first().next());
  if (origin.stands_alone) {
    context.report(module_cut_short, words, "{}, so nothing in it was checked", origin.damage);
  } else {
    context.report(damaged_binary, words, "{}", origin.damage);
  }
}

void report_missing_module(const ModuleContext& context, Span start) {
  const Document& document = context.document;
  if (const std::string why = document.why_module_is_missing(); !why.empty()) {
    const Identity as = context.module.facts().is_binary ? Identity(damaged_binary) : file_of_other_kind;
    context.report(as, start, "{}", why).severity = Severity::Error;
    return;
  }
  const ChunkedText& text = document.text();
  if (text.at(text.line_range(0).end) == '\r' && text.whole().find('\n') == std::string::npos) {
    context.report(bare_carriage_returns, start,
                   "lines end in a bare CR, which does not end a comment; save the file with LF or CRLF");
  } else if (document.file().size() == 0) {
    context.report(empty_file, start, "this file is empty");
  } else {
    context.report(file_without_assembly, start, "there is no SPIR-V module in this file");
  }
}

// A title or log above the first header stands as a module without code.
void report_title(const ModuleContext& context, Inst top) {
  if (const Inst marker = conflict_marker_in({top, {}})) return report_conflict(context, marker);
  const Range last = context.document.range(context.module.sections().back()->previous({}));
  const Span title{&chunk_of(top.code()), Span(top).begin, last.end - context.document.text().start(top.code().index)};
  context.report(text_outside_module, title, "{}", not_in_a_module).fix([title](Fixer& fixer) {
    offer_comments(fixer, title);
  });
}

void check_whole_file(const ModuleContext& context) {
  const Document& document = context.document;
  if (&context.module != document.modules().front().get() ||
      (context.module.facts().has_code && document.why_unreadable().empty()))
    return;
  const Span start{&document.text().chunk(0), 0, 0};
  if (!document.why_unreadable().empty()) {
    context.report(document.form() == Form::Disassembly ? damaged_binary : not_text, start, "{}",
                   document.why_unreadable());
  } else if (!document.has_code()) {
    report_missing_module(context, start);
  } else if (const Inst top = context.module.sections().front()->first()) {
    report_title(context, top);
  }
}

}  // namespace

extern const Topic outside_text_topic{
    .rules = {&not_text, &damaged_binary, &no_module, &module_cut_short, &text_outside_module},
    .section = {{check_outside_text}},
    .module = {check_module_end, check_written_words, check_whole_file}};

}  // namespace spvflow
