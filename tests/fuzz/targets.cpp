#include "tests/fuzz/targets.h"

#include <fmt/format.h>

#include <numeric>

#include "analysis/query/format.h"
#include "analysis/query/shader_lines.h"
#include "protocol/framing.h"
#include "rules/engine/verified_fixes.h"
#include "server/host/files.h"
#include "server/lsp/features.h"
#include "tests/fuzz/mutator.h"
#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace spvflow::testing {
namespace {

std::string answers_at(Linter& linter, uint32_t offset, std::span<const std::string_view> methods) {
  Reader reader(linter.flows());
  const std::string uri = "file:///fuzz.spvasm";
  const protocol::ClientCapabilities client{.markdown_hover = true, .snippets = true, .nested_symbols = true};
  const Preferences preferences;
  View view(uri, reader, linter, client, preferences);
  const Json here = view.position(offset);
  const Json around = view.range(view.text().line_around(offset));
  const Json params{{"position", here},      {"positions", Json::array({here})},
                    {"range", around},       {"newName", "%renamed"},
                    {"number", offset % 32}, {"item", {{"selectionRange", around}}}};
  std::string all;
  for (const std::string_view method : methods) {
    try {
      all += protocol::serialized(find_feature(method)(view, params));
    } catch (const protocol::RpcError& refusal) {
      all += refusal.what();
    }
  }
  return all;
}

std::string without_white_space(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return text;
}

// Says which of an input's checks are made. The same input always gets the same.
class Sampler {
 public:
  Sampler(const std::string& input, Promises promises) : bits_(std::hash<std::string>{}(input)), promises_(promises) {}

  // `cost` is a rough count of the lints that a check takes, so each adds the same small share to the mean run.
  bool affords(size_t cost) {
    constexpr size_t share = 8;
    return promises_ == Promises::All || draw(share * cost) == 0;
  }

  // Of `count` forms of the input.
  std::vector<size_t> forms(size_t count) {
    if (promises_ == Promises::Sample) return {draw(count)};
    std::vector<size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

 private:
  size_t draw(size_t limit) { return std::exchange(bits_, bits_ / limit) % limit; }

  size_t bits_;
  Promises promises_;
};

void insist_on_fixes(Linter& linter, const std::string& text) {
  const std::span<const Diagnostic> all = linter.diagnostics();
  for (const std::vector<Fix>& fixes : verified_fixes(linter, all.first(std::min<size_t>(all.size(), 4))))
    for (const Fix& fix : fixes)
      for (const Edit& edit : linter.document().file_edits(edits_of(fix)).value_or(std::vector<Edit>()))
        insist(edit.range.begin <= edit.range.end && edit.range.end <= text.size(), "edits lie in the text", text);
}

void exercise(const std::string& text, Promises promises, const FileHint& hint = {}) {
  Sampler sampler(text, promises);
  const Document document(text, hint);
  Linter linter(document, fuzzed_settings(text));
  ShaderLines shader_lines(document);
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    const Range place = document.in_file(diagnostic.range);
    insist(place.begin <= place.end && place.end <= document.file().size(), "findings lie in the file", text);
    shader_lines.at(diagnostic.range.begin);
  }
  const auto finds_the_same = [&](uint32_t chunk_bytes, size_t parts) {
    const Document other(text, hint, chunk_bytes, {.count = parts});
    Linter of_other(other, linter.settings());
    return rendered(of_other) == rendered(linter);
  };
  if (sampler.affords(2)) insist(finds_the_same(1, 1), "chunks do not matter", text);
  if (sampler.affords(2))
    insist(finds_the_same(Document::usual_chunk_bytes, 2 + text.size() % 16), "parts do not matter", text);
  if (sampler.affords(4)) insist_on_fixes(linter, text);
  FlowCache flows(document);
  if (Reader reader(flows); sampler.affords(1)) {
    const std::string formatted = edited(text, format_edits(reader, Indent::Nested));
    // A new line in a quotation gets the quotation's marks.
    const auto words = [&](const std::string& of) {
      return without_white_space(document.form() == Form::Embedded ? replaced(of, ">", "") : of);
    };
    insist(words(formatted) == words(text), "formatting changes white space only", text);
  }
  if (!sampler.affords(1)) return;
  Random random(std::hash<std::string>{}(text));
  const size_t size = document.file().size();
  const auto offset = static_cast<uint32_t>(size - random.below(std::min<size_t>(size, 600) + 1));
  answers_at(linter, document.from_file(offset),
             document_requests().subspan(random.below(document_requests().size() - 1), 2));
}

void exercise_forms(const std::vector<std::string>& forms, Promises promises, const std::string& name) {
  // Hashed apart from the form itself, or a form would always get the same checks.
  for (const size_t form : Sampler(forms[0] + name, promises).forms(forms.size()))
    exercise(forms[form], promises, {name});
}

size_t any_offset(Random& random, const std::string& text) {
  const size_t offset = random.below(text.size() + 1);
  return offset == 0 || random.one_in(2) ? offset : text.rfind('\n', offset - 1) + 1;
}

Edit typed_edit(Random& random, const std::string& text) {
  static const std::vector<std::string> typed = {"",
                                                 "",
                                                 "",
                                                 " ",
                                                 "\n",
                                                 "\r",
                                                 "\r\n",
                                                 "\"",
                                                 ";",
                                                 "%",
                                                 "=",
                                                 "!",
                                                 "\\",
                                                 "x",
                                                 "1",
                                                 "é😀",
                                                 "\xFF",
                                                 "${",
                                                 "$",
                                                 "{x}",
                                                 "\x1b[0m",
                                                 "; SPIR-V\n",
                                                 "; Version: 1.6\n",
                                                 "; spvflow: allow(undefined-id)\n",
                                                 "OpFunctionEnd\n",
                                                 "%f = OpFunction %void None %fn\n",
                                                 "%new = OpLabel\n",
                                                 "OpReturn\n",
                                                 "%int = OpTypeInt 8 0\n",
                                                 "%bool = OpTypeFloat 32\n",
                                                 "OpCapability Kernel\n",
                                                 "OpName %main \"a\nb\"\n",
                                                 "OpUnknown(0, 2) %zero\n"};
  const auto line_end = [&](size_t offset) { return std::min(text.size(), text.find('\n', offset)) + 1; };
  const size_t begin = any_offset(random, text);
  const size_t end = std::min(
      text.size(), random.one_in(3) ? line_end(begin) : begin + random.pick(std::array<size_t, 5>{0, 0, 1, 4, 200}));
  const size_t copied = any_offset(random, text);
  return {{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)},
          random.one_in(4) ? text.substr(copied, line_end(copied) - copied) : random.pick(typed)};
}

Edit edit_between(std::string_view before, std::string_view after) {
  const auto same = static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  while (std::min(before.size(), after.size()) > same && before.back() == after.back()) {
    before.remove_suffix(1);
    after.remove_suffix(1);
  }
  return {{static_cast<uint32_t>(same), static_cast<uint32_t>(before.size())}, std::string(after.substr(same))};
}

}  // namespace

void insist(bool holds, std::string_view promise, std::string_view evidence) {
  if (!holds) throw Failure(fmt::format("broken promise: {}\n{}", promise, evidence));
}

Settings fuzzed_settings(const std::string& text) try { return settings_for(text); } catch (const Failure&) {
  return {};
}

const std::map<std::string_view, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string_view, FuzzTarget> targets = {
      {"assembly", {exercise_assembly, true}}, {"fixes", {exercise_fixes, true}},
      {"edits", {exercise_edits, true}},       {"structurizer", {exercise_structurizer, true}},
      {"amber", {exercise_amber, true}},       {"cpp", {exercise_cpp, true}},
      {"markdown", {exercise_markdown, true}}, {"log", {exercise_log, true}},
      {"template", {exercise_template, true}}, {"listing", {exercise_listing, false}},
      {"binary", {exercise_binary, false}},    {"assembler", {exercise_assembler, true}},
      {"library", {exercise_library, true}},   {"framing", {exercise_framing, false}}};
  return targets;
}

std::span<const std::string_view> document_requests() {
  static const std::vector<std::string_view> methods = {"textDocument/hover",
                                                        "textDocument/definition",
                                                        "textDocument/typeDefinition",
                                                        "textDocument/references",
                                                        "textDocument/documentHighlight",
                                                        "textDocument/prepareRename",
                                                        "textDocument/rename",
                                                        "textDocument/documentSymbol",
                                                        "textDocument/foldingRange",
                                                        "textDocument/selectionRange",
                                                        "textDocument/completion",
                                                        "textDocument/signatureHelp",
                                                        "textDocument/semanticTokens/full",
                                                        "textDocument/semanticTokens/range",
                                                        "textDocument/inlayHint",
                                                        "textDocument/prepareCallHierarchy",
                                                        "callHierarchy/incomingCalls",
                                                        "callHierarchy/outgoingCalls",
                                                        "textDocument/formatting",
                                                        "textDocument/codeAction",
                                                        "spvflow/graph",
                                                        "spvflow/instruction"};
  return methods;
}

void exercise_file(const std::string& file, Promises promises) { exercise(file, promises); }

void exercise_assembly(const std::string& text, Promises promises) { exercise(example_module(text), promises); }

void exercise_fixes(const std::string& text, Promises /*promises*/) {
  const std::string module = example_module(text);
  const Fixed fixed = fix_all(module, fuzzed_settings(module), Safety::Unsafe);
  insist(edited(module, fixed.edits) == fixed.text, "the edits of all passes give the fixed text", module);
}

void exercise_listing(const std::string& text, Promises promises) {
  exercise("// Module Version 10000\n" + text, promises);
}

void exercise_amber(const std::string& text, Promises promises) {
  exercise_forms({text, "SHADER compute a SPIRV-ASM\n" + example_module(text)}, promises, "a.amber");
}

void exercise_cpp(const std::string& text, Promises promises) {
  exercise_forms({text, "auto a = R\"(" + example_module(text),
                  "auto a = \"OpCapability Shader\\n\"\n\"" + replaced(text, "\n", "\\n\"\n\""),
                  "const auto a = R\"(OpCapability Shader\n)\"; f(a + a); f(a + R\"(" + example_module(text) + ")\");",
                  "int a[] = {0x07230203, 0x10000, 0, 99, 0, " + text + "};"},
                 promises, "a.cpp");
  for (const char* name : {"a.py", "a.rs"}) exercise("a = " + text, promises, {name});
}

void exercise_markdown(const std::string& text, Promises promises) {
  exercise_forms({text, "> ```spirv\n> " + replaced(text, "\n", "\n> "), "Text\n\n" + example_module(text),
                  "```diff\n+" + replaced(example_module(text), "\n", "\n "),
                  "00: 0302 2307 0000 0100 0000 0000 6300 0000  ..#.\n10: " + text},
                 promises, "a.md");
}

void exercise_log(const std::string& text, Promises promises) {
  exercise_forms({text, "1 I: " + replaced(example_module(text), "\n", "\n23 I: ")}, promises, "a.log");
}

void exercise_template(const std::string& text, Promises promises) {
  exercise("${top}\n" + example_module(text), promises);
}

void exercise_edits(const std::string& bytes, Promises promises) {
  Random random(std::hash<std::string>{}(bytes));
  exercise_edits_of_file(bytes.starts_with("; SPIR-V") ? bytes : example_module(bytes), {}, random, promises);
}

void exercise_edits_of_file(std::string text, const FileHint& hint, Random& random, Promises promises) {
  // The fuzzer makes many short runs, and compares only their ends. A function is locally edited from its second edit
  // on.
  const size_t steps = promises == Promises::All ? 8 : 3;
  Document document(text, hint, random.pick(std::array<uint32_t, 4>{1, 64, 300, Document::usual_chunk_bytes}),
                    {.count = 1 + random.below(3)});
  Linter linter(document, fuzzed_settings(text));
  for (size_t step = 0; step < steps && document.form() != Form::Disassembly; ++step) {
    const Edit edit = !hint.name.empty() || random.one_in(2) ? typed_edit(random, text)
                                                             : edit_between(text, nearly_valid_mutation(random, text));
    const std::string before = std::exchange(text, edited(text, {&edit, 1}));
    document.replace(edit.range, edit.text);
    if (promises == Promises::Sample && step + 1 < steps) {
      linter.diagnostics();
      continue;
    }
    if (promises == Promises::All && random.one_in(4)) continue;

    const Document fresh(text, hint);
    Linter fresh_linter(fresh, linter.settings());
    const auto offset = static_cast<uint32_t>(any_offset(random, text));
    const auto state = [&](Linter& of) {
      return of.document().file().whole() + rendered(of) +
             answers_at(
                 of, of.document().from_file(offset),
                 promises == Promises::All ? document_requests().first(4) : document_requests().subspan(offset % 4, 1));
    };
    if (const std::string kept = state(linter); kept != state(fresh_linter))
      insist(false, "edits equal a fresh open",
             fmt::format("[{}, {}) := \"{}\" in\n{}\nincremental:\n{}\nfresh:\n{}", edit.range.begin, edit.range.end,
                         edit.text, before, kept, state(fresh_linter)));
  }
}

void exercise_framing(const std::string& bytes, Promises /*promises*/) {
  const auto frames_of = [&](size_t piece) {
    protocol::FrameReader reader;
    std::string all;
    for (size_t at = 0; at < bytes.size(); at += piece) {
      reader.feed(std::string_view(bytes).substr(at, piece));
      while (const auto frame = reader.next()) {
        all += frame->text + '\n';
        if (frame->kind == protocol::Frame::Kind::Http) return all;
        if (piece < bytes.size()) continue;
        const protocol::Message message = protocol::read_message(frame->text);
        insist(message.error.has_value() == (message.kind == protocol::Message::Kind::Invalid),
               "an invalid message has an error", frame->text);
        if (message.params.empty()) continue;
        protocol::read_capabilities(message.params);
        read_preferences(message.params, Paths::Taken);
      }
    }
    return all;
  };
  insist(frames_of(bytes.size()) == frames_of(1 + std::hash<std::string>{}(bytes) % 32),
         "frames do not depend on how bytes arrive", bytes);
}

}  // namespace spvflow::testing
