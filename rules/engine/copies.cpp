#include "rules/engine/copies.h"

#include <map>

namespace spvflow {

void remove_copies(const Document& document, std::vector<Diagnostic>& diagnostics) {
  if (document.form() != Form::Embedded) return;
  // Where in the assembly each was first seen. One module may have two findings that look the same.
  std::map<std::tuple<uint32_t, const Rule*, std::string_view>, uint32_t> seen;
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    const std::tuple key(document.in_file(diagnostic.range).begin, &diagnostic.rule(),
                         std::string_view(diagnostic.finding->message));
    return seen.try_emplace(key, diagnostic.range.begin).first->second != diagnostic.range.begin;
  });
}

}  // namespace spvflow
