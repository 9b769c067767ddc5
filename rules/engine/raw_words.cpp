#include "rules/engine/raw_words.h"

#include <cstring>

#include "analysis/syntax/assembler.h"
#include "rules/engine/analysis.h"
#include "rules/syntax/shared.h"

namespace spvflow {
namespace {

constexpr size_t header_words = 5;

std::string text_of_code(const Document& document, const Module& module) {
  const Section& last = *module.sections().back();
  const Inst first = module.sections().front()->code.first;
  const uint32_t begin = document.range(first).begin;
  // To the end of the line, since the span of an OpUnknown without operands stops at its first blank.
  const uint32_t end = document.text().line_around(document.range(last.previous(last.code.stop)).end).end;
  return document.text().slice({begin, end});
}

// Where each instruction starts among the words of the binary.
std::vector<std::pair<size_t, Inst>> places_in_binary(const Module& module) {
  std::vector<std::pair<size_t, Inst>> places;
  size_t word = header_words;
  for (const auto& section : module.sections())
    for (const Inst inst : section->code) {
      places.emplace_back(word, inst);
      word += inst.words().size();
    }
  return places;
}

}  // namespace

void judge_raw_words(const Document& document, const Module& module, const Settings& settings, MinorVersion version,
                     std::list<Finding>& findings) {
  if (module.sections().front()->code.empty()) return;
  const std::vector<std::pair<size_t, Inst>> places = places_in_binary(module);
  const auto first_raw = std::ranges::find_if(places, [](const auto& place) { return place.second.raw(); });
  if (first_raw == places.end()) return;
  const auto add = [&](Identity identity, Inst inst, std::string_view message) -> Finding& {
    Finding& finding =
        findings.emplace_back(Finding{identity.rule, inst, fmt::format("once assembled, {}", message), identity.code});
    if (!inst.raw())
      finding.note(first_raw->second, "these raw words are decoded there, and ids are numbered in order");
    return finding;
  };
  const Assembled assembled = assemble(module.grammar(), text_of_code(document, module), {version});
  if (assembled.words.empty()) {
    // A name that is newer than the grammar has no words, and a warning of its own.
    if (!module.facts().has_unknown_extension && !assembled.refusals.empty() &&
        assembled.refusals[0].kind == FaultKind::BadLiteral)
      add(identity_of(FaultKind::BadLiteral), first_raw->second, assembled.refusals[0].message);
    return;
  }
  Settings of_binary = settings;
  of_binary.target.environment = Target(settings.target, module.facts()).environment;
  std::string bytes(assembled.words.size() * sizeof(uint32_t), '\0');
  std::memcpy(bytes.data(), assembled.words.data(), bytes.size());
  Analysis binary(std::move(bytes), {.own_grammar = document.hint().own_grammar, .is_final = true}, of_binary);
  for (const Diagnostic& found : binary.linter.diagnostics()) {
    if (found.finding->severity != Severity::Error) continue;
    const auto after = std::ranges::upper_bound(places, binary.document.word_offset(found.range.begin).value_or(0), {},
                                                &std::pair<size_t, Inst>::first);
    // The VUID is put at the end of the message again.
    const std::string& vuid = found.finding->vuid;
    const std::string_view message = found.message();
    add(found.finding->code ? Identity(*found.finding->code) : Identity(found.rule()),
        after == places.begin() ? first_raw->second : after[-1].second,
        vuid.empty() ? message : message.substr(0, message.rfind(" (" + vuid)))
        .cite(vuid);
  }
}

}  // namespace spvflow
