#include "tests/fuzz/targets.h"

#include <fmt/format.h>

#include "analysis/query/format.h"
#include "analysis/query/shader_lines.h"
#include "protocol/framing.h"
#include "rules/engine/proving.h"
#include "server/host/files.h"
#include "server/lsp/features.h"
#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace spvflow::testing {
namespace {

void insist(bool holds, std::string_view promise, std::string_view evidence) {
  if (!holds) throw Failure(fmt::format("broken promise: {}\n{}", promise, evidence));
}

std::string answers_at(Linter& linter, uint32_t offset, std::span<const std::string_view> methods) {
  Reader reader(linter.document());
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

void exercise(const std::string& text, const FileHint& hint = {}) {
  const Document document(text, hint);
  Linter linter(document, settings_for(text));
  const std::string found = rendered(linter);
  const auto findings = [&](uint32_t chunk_bytes, size_t parts) {
    const Document other(text, hint, chunk_bytes, {.count = parts});
    Linter of_other(other, linter.settings());
    return rendered(of_other);
  };
  insist(found == findings(1, 1), "chunks do not matter", text);
  insist(found == findings(Document::usual_chunk_bytes, 2 + text.size() % 16), "parts do not matter", text);
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    const Range place = document.in_file(diagnostic.range);
    insist(place.begin <= place.end && place.end <= document.file().size(), "findings lie in the file", text);
    ShaderLines(document).at(diagnostic.range.begin);
  }
  for (const std::vector<Fix>& fixes :
       proved_fixes(linter, std::span(linter.diagnostics()).first(std::min<size_t>(linter.diagnostics().size(), 4))))
    for (const Fix& fix : fixes)
      for (const Edit& edit : document.file_edits(edits_of(fix)).value_or(std::vector<Edit>()))
        insist(edit.range.begin <= edit.range.end && edit.range.end <= text.size(), "edits lie in the text", text);
  Reader reader(document);
  insist(without_white_space(edited(text, format_edits(reader, Indent::Nested))) == without_white_space(text),
         "formatting changes white space only", text);
  Random random(std::hash<std::string>{}(text));
  const size_t size = document.file().size();
  const auto offset = static_cast<uint32_t>(size - random.below(std::min<size_t>(size, 600) + 1));
  answers_at(linter, document.from_file(offset),
             document_requests().subspan(random.below(document_requests().size() - 1), 2));
}

}  // namespace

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

void exercise_assembly(const std::string& text) { exercise(example_module(text)); }

void exercise_listing(const std::string& text) { exercise("// Module Version 10000\n" + text); }

void exercise_amber(const std::string& text) {
  exercise(text, {"a.amber"});
  exercise("SHADER compute a SPIRV-ASM\n" + example_module(text), {"a.amber"});
}

void exercise_cpp(const std::string& text) {
  exercise(text, {"a.cpp"});
  exercise("auto a = R\"(" + example_module(text), {"a.cpp"});
  exercise("auto a = \"OpCapability Shader\\n\"\n\"" + replaced(text, "\n", "\\n\"\n\""), {"a.cpp"});
}

void exercise_markdown(const std::string& text) {
  exercise(text, {"a.md"});
  exercise("> ```spirv\n> " + replaced(text, "\n", "\n> "), {"a.md"});
}

void exercise_log(const std::string& text) {
  exercise(text, {"a.log"});
  exercise("1 I: " + replaced(example_module(text), "\n", "\n23 I: "), {"a.log"});
}

void exercise_template(const std::string& text) { exercise("${top}\n" + example_module(text)); }

void exercise_binary(const std::string& bytes) {
  const std::string file = std::string("\3\2#\7\0\0\1\0\0\0\0\0\0\0\1\0\0\0\0\0", 20) + bytes;
  exercise(file);
  const Document document(file);
  Linter linter(document, {});
  const std::string shown = document.file().whole();
  // Text with such bytes in its strings may be taken for another kind of file.
  if (document.why_unreadable().empty() && Document(shown).file().size() == Document(shown).text().size())
    insist(rendered(linter) == findings_in(shown), "a binary has the findings of its disassembly", shown);
}

void exercise_edits(const std::string& bytes) {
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
  constexpr size_t steps = 8;
  Random random(std::hash<std::string>{}(bytes));
  std::string text = bytes.starts_with("; SPIR-V") ? bytes : example_module(bytes);
  Document document(text, random.pick(std::array<uint32_t, 4>{1, 64, 300, Document::usual_chunk_bytes}),
                    {.count = 1 + random.below(3)});
  Linter linter(document, settings_for(text));
  for (size_t step = 0; step < steps; ++step) {
    const auto line_start = [&](size_t offset) { return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1; };
    const auto anywhere = [&] {
      return random.one_in(2) ? random.below(text.size() + 1) : line_start(random.below(text.size() + 1));
    };
    const size_t begin = anywhere();
    const size_t end =
        std::min(text.size(), random.one_in(3) ? std::min(text.size(), text.find('\n', begin)) + 1
                                               : begin + random.pick(std::array<size_t, 5>{0, 0, 1, 4, 200}));
    const size_t source = line_start(anywhere());
    const std::string replacement =
        random.one_in(4) ? text.substr(source, text.find('\n', source) + 1 - source) : random.pick(typed);
    const std::string before = text;
    text.replace(begin, end - begin, replacement);
    document.replace({static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}, replacement);
    if (random.one_in(4)) continue;

    const Document fresh(text);
    Linter fresh_linter(fresh, linter.settings());
    const auto offset = static_cast<uint32_t>(anywhere());
    const auto state = [&](Linter& of) {
      return of.document().file().whole() + rendered(of) +
             answers_at(of, of.document().from_file(offset), document_requests().first(4));
    };
    if (const std::string kept = state(linter); kept != state(fresh_linter))
      insist(false, "edits equal a fresh open",
             fmt::format("[{}, {}) := \"{}\" in\n{}\nincremental:\n{}\nfresh:\n{}", begin, end, replacement, before,
                         kept, state(fresh_linter)));
  }
}

void exercise_framing(const std::string& bytes) {
  const auto frames_of = [&](size_t piece) {
    protocol::FrameReader reader;
    std::string all;
    for (size_t at = 0; at < bytes.size(); at += piece) {
      reader.feed(std::string_view(bytes).substr(at, piece));
      while (const auto frame = reader.next()) {
        all += frame->text + '\n';
        if (frame->kind == protocol::Frame::Kind::Http) return all;
        const protocol::Message message = protocol::read_message(frame->text);
        insist(message.error.has_value() == (message.kind == protocol::Message::Kind::Invalid),
               "an invalid message has an error", frame->text);
        protocol::read_capabilities(message.params);
        read_preferences(message.params);
      }
    }
    return all;
  };
  insist(frames_of(bytes.size()) == frames_of(1), "frames do not depend on how bytes arrive", bytes);
}

}  // namespace spvflow::testing
