
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule not_text{
    "not-text", Severity::Error, "A SPIR-V binary, a UTF-16 file or other binary data.",
    "spirv-as reads neither. Disassemble a binary with `spirv-dis -o`; PowerShell's `>` is the usual source of UTF-16.",
    ""};

const Rule no_module{"no-module", Severity::Warning, "A file with no SPIR-V module in it.",
                     "Nothing was checked: the file is empty, or holds only comments or a log.", R"(
; OpCapability Shader)"};

const Rule text_outside_module{
    "text-outside-module", Severity::Warning, "Lines before or after a module that are not assembly.",
    "spirv-as refuses a file with a title or a compiler's log in it. The module itself is still checked.", R"(
tests/empty.wgsl.expected.spvasm
; SPIR-V
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450)"};

constexpr std::string_view not_in_a_module =
    "this text is not part of a module, and spirv-as refuses it; delete it or start each line with `;`";

Span span_of(const Section& section, InstRange range) {
  return range.first.span().through(section.previous(range.stop).span());
}

void check_outside_text(const Context& context) {
  for (const InstRange range : {context.section.text_before, context.section.text_after})
    if (!range.empty()) context.report(text_outside_module, span_of(context.section, range), "{}", not_in_a_module);
}

std::optional<Finding> check_whole_file(const Document& document) {
  const Span start{&document.text().chunk(0), 0, 0};
  if (!document.why_unreadable().empty()) return Finding{&not_text, start, std::string(document.why_unreadable())};
  const auto& modules = document.modules();
  if (std::ranges::none_of(modules, [](const auto& module) { return module->facts().has_code; })) {
    const ChunkedText& text = document.text();
    const bool bare_returns = text.at(text.line_range(0).end) == '\r' && text.whole().find('\n') == std::string::npos;
    if (bare_returns)
      return Finding{&no_module, start,
                     "lines end in a bare CR, which does not end a comment; save the file with LF or CRLF"};
    return Finding{&no_module, start,
                   text.size() == 0 ? "this file is empty" : "there is no SPIR-V module in this file"};
  }
  // A title or log above the first header stands as a module without code.
  const Module& first = *modules.front();
  const Inst top = first.sections().front()->first();
  if (first.facts().has_code || !top) return std::nullopt;
  const Range last = document.range(first.sections().back()->previous({}).span());
  const Span title{&top.chunk(), top.span().begin, last.end - document.text().start(top.chunk().index)};
  return Finding{&text_outside_module, title, std::string(not_in_a_module)};
}

}  // namespace

extern const Topic outside_text_topic{.rules = {&not_text, &no_module, &text_outside_module},
                                      .check_section = check_outside_text,
                                      .check_document = check_whole_file};

}  // namespace spvflow
