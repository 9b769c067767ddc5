#include "rules/pipeline/stage.h"

#include "rules/core/type_words.h"

namespace spvflow {

void PipelineStage::note(Finding& finding, Span span, std::string message) const {
  if (!file) {
    finding.note(span, std::move(message));
    return;
  }
  const Document& document = *file->document;
  finding.foreign_notes.push_back({file->name, &document, document.in_file(document.range(span)), std::move(message)});
}

std::string PipelineStage::name_of(const vulkan::Part& part) const {
  const std::string variable = model().name(part.variable->id());
  return part.block ? fmt::format("{} of {}", member_in_words(model(), part.block, part.member), variable) : variable;
}

}  // namespace spvflow
