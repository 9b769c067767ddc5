#include "rules/checks/whole_file.h"

#include <algorithm>

#include "rules/checks/checks.h"
#include "rules/fixes/removal.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::not_text{
    "not-text", Severity::Error, "A SPIR-V binary, a UTF-16 file or other binary data.",
    "spirv-as reads neither. Disassemble a binary with `spirv-dis -o`; PowerShell's `>` is the usual source of UTF-16.",
    ""};

const Rule rule::no_module{"no-module", Severity::Warning, "A file with no SPIR-V module in it.",
                           "Nothing was checked: the file is empty, or holds only comments or a log.", R"(
; OpCapability Shader)"};

const Rule rule::text_outside_module{
    "text-outside-module", Severity::Warning, "Lines before or after a module that are not assembly.",
    "spirv-as refuses a file with a title or a compiler's log in it. The module itself is still checked.", R"(
tests/empty.wgsl.expected.spvasm
; SPIR-V
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450)"};

const Rule rule::unused_function{"unused-function",
                                 Severity::Hint,
                                 "A function that no entry point, export or other reference reaches.",
                                 "It is never called, and drivers still have to read it.",
                                 R"(
  %main = OpFunction %void None %fn
 %entry = OpLabel
          OpReturn
          OpFunctionEnd
%helper = OpFunction %void None %fn
 %start = OpLabel
          OpReturn
          OpFunctionEnd)",
                                 true};

const Rule rule::spirv_val{
    "spirv-val", Severity::Error, "What your own spirv-as or spirv-val says of a module.",
    "spvflow checks syntax, ids and control flow. With `--spirv-val`, or the editor's setting, the real tools check "
    "types, capabilities and decorations in each module that has no other error.",
    ""};

namespace {

Finding outside_text(Span span) {
  return {&rule::text_outside_module, span,
          "this text is not part of a module, and spirv-as refuses it; delete it or start each line with `;`"};
}

Span span_of(const Section& section, InstRange range) {
  return range.first.span().through(section.previous(range.stop).span());
}

}  // namespace

void check_outside_text(Context& context) {
  for (const InstRange range : {context.section.text_before, context.section.text_after})
    if (!range.empty()) context.findings.push_back(outside_text(span_of(context.section, range)));
}

std::optional<Finding> check_whole_file(const Document& document) {
  const Span start{&document.text().chunk(0), 0, 0};
  switch (document.format()) {
    case Format::SpirvBinary:
      return Finding{&rule::not_text, start,
                     "this is a SPIR-V binary, not assembly; disassemble it with `spirv-dis FILE -o FILE.spvasm`"};
    case Format::Utf16:
      return Finding{
          &rule::not_text, start,
          "this file is UTF-16, which spirv-as cannot read; save it as UTF-8, or use `spirv-dis -o` instead of PowerShell's `>`"};
    case Format::OtherBinary: return Finding{&rule::not_text, start, "this file is binary data, not SPIR-V assembly"};
    default: break;
  }
  const auto& modules = document.modules();
  if (std::ranges::none_of(modules, [](const auto& module) { return module->facts().has_code; })) {
    const ChunkedText& text = document.text();
    const bool bare_returns = text.at(text.line_range(0).end) == '\r' && text.whole().find('\n') == std::string::npos;
    if (bare_returns)
      return Finding{&rule::no_module, start,
                     "lines end in a bare CR, which does not end a comment; save the file with LF or CRLF"};
    return Finding{&rule::no_module, start,
                   text.size() == 0 ? "this file is empty" : "there is no SPIR-V module in this file"};
  }
  // A title or log above the first header stands as a module without code.
  const Module& first = *modules.front();
  const Inst top = first.sections().front()->first();
  if (first.facts().has_code || !top) return std::nullopt;
  const Range last = document.range(first.sections().back()->previous({}).span());
  return outside_text({&top.chunk(), top.span().begin, last.end - document.text().start(top.chunk().index)});
}

Finding unused_function_finding(Inst function) {
  const std::string name = function.chunk().section->module.ids.name(function.result());
  return {&rule::unused_function,
          function.head_span(),
          "no entry point or export reaches " + name,
          {},
          offer_function_removal};
}

}  // namespace spvflow
