#include "rules/engine/refusals.h"

#include "rules/engine/registry.h"
#include "rules/syntax/shared.h"

namespace spvflow {

Refusals::Refusals(const Document& document, std::span<const Refusal> refusals) {
  const ChunkedText& text = document.text();
  for (const auto& [kind, range, message] : refusals) {
    const Rule* rule = identity_of(kind).rule;
    if (kind == FaultKind::Redefinition) rule = find_rule("duplicate-id");
    if (kind == FaultKind::WrongVersion) rule = find_rule("wrong-version");
    const size_t chunk = text.chunk_at(range.begin);
    const Span span{&text.chunk(chunk), range.begin - text.start(chunk), range.end - text.start(chunk)};
    diagnostics.push_back({&findings_.emplace_back(Finding{rule, span, message}), Severity::Error, range});
  }
}

}  // namespace spvflow
