#include "analysis/model/debug_sources.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <utility>

namespace spvflow {
namespace {

void add_line_lengths(std::string_view text, std::vector<uint32_t>& lengths) {
  if (text.empty()) return;
  if (lengths.empty()) lengths.push_back(0);
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lengths.back() += static_cast<uint32_t>(end);
    lengths.push_back(0);
    text.remove_prefix(end + 1);
  }
  lengths.back() += static_cast<uint32_t>(text.size());
}

}  // namespace

DebugSources::DebugSources(const Section& declarations, const Definitions& definitions) {
  if (!(declarations.traits & trait::extended)) return;
  // Any number of sources may share one long string. Past this many words, the rest count as having no text.
  size_t affordable_words = size_t{1} << 24;
  Id source;
  for (const Inst inst : declarations.code) {
    if (!inst.is(trait::extended) || !is_dwarf_like(inst.set())) continue;
    const bool starts = names(Extended{inst}.instruction(), NonSemanticShaderDebugInfo100DebugSource);
    if (!starts && !names(Extended{inst}.instruction(), NonSemanticShaderDebugInfo100DebugSourceContinued)) continue;
    if (starts) source = inst.result();
    const Definition& text = definitions[inst.id(Extended::first_argument + (starts ? 1 : 0))];
    if (source && text.op == Op::String && text.reliable() && text.inst().sound() && &text.section() == &declarations &&
        text.inst().words().size() <= affordable_words) {
      affordable_words -= text.inst().words().size();
      add_line_lengths(text.inst().string(0), lengths_[source]);
    } else {
      lengths_.erase(std::exchange(source, {}));
    }
  }
}

std::span<const uint32_t> DebugSources::line_lengths(Id source) const {
  const auto found = lengths_.find(source);
  return found == lengths_.end() ? std::span<const uint32_t>() : found->second;
}

void DebugSources::add_differences(const DebugSources& other, std::vector<Id>& ids) const {
  for (const auto& [source, lengths] : lengths_)
    if (!std::ranges::equal(lengths, other.line_lengths(source))) ids.push_back(source);
  for (const auto& [source, lengths] : other.lengths_)
    if (!lengths_.contains(source)) ids.push_back(source);
}

}  // namespace spvflow
