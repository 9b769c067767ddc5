#include "rules/core/finding.h"

namespace spvflow {

void cite_vuids(std::list<Finding>& findings, const Target& target) {
  for (Finding& finding : findings) {
    if (!target.is_vulkan() && !finding.presumes_vulkan) finding.vuid.clear();
    if (!finding.vuid.empty()) finding.message += " (" + finding.vuid + ")";
  }
}

std::vector<Related> Diagnostic::related(const Document& document) const {
  std::vector<Related> places;
  for (const Note& note : finding->notes) {
    if (!note.definition) {
      places.push_back({document.range(note.span), note.message});
    } else if (const Definition& definition = document.module_of(section()).definition(note.definition)) {
      places.push_back({document.range(head_span(definition.inst())), note.message});
    }
  }
  for (const Finding* repeat : repeats) places.push_back({document.range(repeat->span), "also used here"});
  return places;
}

}  // namespace spvflow
