#include "rules/engine/slice.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "analysis/base/characters.h"
#include "analysis/ir/views.h"
#include "rules/engine/section_checker.h"

namespace spvflow {
namespace {

Range extent_of(const ChunkedText& text, const Section& section) {
  return {text.start(section.chunks.front()->index), text.start(section.chunks.back()->index + 1)};
}

bool only_describes_its_target(Inst inst) {
  return inst.sound() && (inst.op() == Op::Name || inst.op() == Op::Decorate);
}

// By spelling, since each document numbers its ids for itself.
std::set<std::string> outward_effects(const Module& module, const Section& function, const Settings& settings) {
  const Summary summary = summarize_for_rules(module, function, settings);
  std::set<std::string> effects;
  for (const Summary::Ids* ids : {&summary.functions_named, &summary.callees, &summary.globals})
    for (const Id id : *ids) effects.insert(module.ids().name(id));
  for (const Demand& demand : summary.demands)
    effects.insert(
        fmt::format("{} {}", demand.kind->name,
                    demand.id ? module.ids().name(demand.id) : std::string(module.grammar().opcode(demand.op).name)));
  return effects;
}

}  // namespace

std::optional<Slice> Slice::of(const Document& whole, const Section& function) {
  Slice slice(whole, function);
  const Module& module = *slice.module_;
  const Range extent = extent_of(whole.text(), function);
  if (!function.is_function() || module.sections().front()->is_function() || module.definitions().any_contested() ||
      !module.facts().reconverging_entry_points.empty() || extent.end - extent.begin > whole.text().size() / 2 ||
      !slice.find_stubs())
    return std::nullopt;
  std::string text;
  slice.copy_declarations(text);
  for (const auto& [place, section] : slice.functions_) {
    if (section == &function) {
      slice.function_start_ = static_cast<uint32_t>(text.size());
      slice.copy(extent, text);
    } else {
      slice.copy_stub(*section, text);
    }
  }
  slice.document_ = std::make_unique<Document>(
      std::move(text), FileHint{.origin = module.origin(), .own_grammar = whole.hint().own_grammar, .is_final = true});
  return slice.function().is_function() ? std::optional(std::move(slice)) : std::nullopt;
}

// False if something other than a function would be missed.
bool Slice::find_stubs() {
  functions_.emplace(original_->chunks.front()->index, original_);
  for (const Section* section : std::array<const Section*, 2>{module_->sections().front().get(), original_})
    for (const Inst inst : section->code)
      for (const Id id : inst.used_ids()) {
        if (only_describes_its_target(inst) || is_at_hand(id)) continue;
        const Definition& definition = module_->definition(id);
        if (definition.op != Op::Function) return false;
        functions_.emplace(definition.code->index, &definition.section());
      }
  return true;
}

// Whether it means in the slice what it does in the whole.
bool Slice::is_at_hand(Id id) const {
  const Definition& definition = module_->definition(id);
  return !definition || &definition.section() == original_ || definition.section().place.is_first ||
         (definition.op == Op::Function && functions_.contains(definition.code->index));
}

void Slice::copy(Range range, std::string& text) {
  if (!runs_.empty() && runs_.back().in_whole.end == range.begin) {
    runs_.back().in_whole.end = range.end;
  } else {
    runs_.push_back({range, static_cast<uint32_t>(text.size())});
  }
  text += whole_->text().slice(range);
}

// Without the names and decorations of what is left out.
void Slice::copy_declarations(std::string& text) {
  const ChunkedText& whole = whole_->text();
  const Section& declarations = *module_->sections().front();
  const auto is_left_out = [&](Inst inst) {
    return inst && only_describes_its_target(inst) && !is_at_hand(Annotation{inst}.target().id());
  };
  Range rest = extent_of(whole, declarations);
  for (Inst inst = declarations.first(); inst; ++inst) {
    if (!is_left_out(inst)) continue;
    copy({rest.begin, whole.range(inst).begin}, text);
    while (is_left_out(inst.next())) ++inst;
    rest.begin = whole.range(inst).end;
  }
  copy(rest, text);
}

void Slice::copy_stub(const Section& function, std::string& text) {
  Inst label = function.first();
  while (label && label.op() != Op::Label) ++label;
  const Range extent = extent_of(whole_->text(), function);
  copy({extent.begin, label ? whole_->text().range(label).end : extent.end}, text);
  if (label) text += "\nOpUnreachable\nOpFunctionEnd\n";
}

uint32_t Slice::in_whole(uint32_t offset) const {
  return offset - function_start_ + extent_of(whole_->text(), *original_).begin;
}

// Outside its body an edit may add declarations, remove its names and decorations, and raise the `; Bound:`.
bool Slice::keeps_to_function(const Edit& edit) const {
  const ChunkedText& text = whole_->text();
  std::istringstream words(edit.text);
  for (std::string word; words >> word;)
    if (word.starts_with('%') && !is_at_hand(module_->ids().find(std::string_view(word).substr(1)))) return false;
  if (edit.range.begin >= text.range(original_->first()).end) return edit.range.end <= extent_of(text, *original_).end;
  const Section& declarations = *module_->sections().front();
  if (edit.range.end > extent_of(text, declarations).end || !declarations.code.first) return false;
  if (edit.range.begin == edit.range.end || edit.range.end <= text.range(declarations.code.first).begin) return true;
  const std::string removed = text.slice(edit.range);
  return edit.text.empty() && removed.find('=') == std::string::npos &&
         (trimmed(removed).starts_with("OpName") || trimmed(removed).starts_with("OpDecorate"));
}

std::optional<std::vector<Edit>> Slice::edits_within(std::span<const Edit> edits) const {
  std::vector<Edit> within;
  for (const Edit& edit : edits) {
    const auto run =
        std::ranges::lower_bound(runs_, edit.range.end, {}, [](const Run& some) { return some.in_whole.end; });
    if (run == runs_.end() || edit.range.begin < run->in_whole.begin || !keeps_to_function(edit)) return std::nullopt;
    const uint32_t begin = edit.range.begin - run->in_whole.begin + run->start;
    within.push_back({{begin, begin + edit.range.end - edit.range.begin}, edit.text});
  }
  return within;
}

bool Slice::is_felt_outside(const Document& after, const Settings& settings) const {
  const Module& old = *document_->modules().front();
  const Module& module = *after.modules().front();
  if (after.modules().size() > 1 || module.sections().size() != old.sections().size() ||
      module.facts().capabilities != old.facts().capabilities || module.facts().extensions != old.facts().extensions ||
      module.facts().has_unknown_extension != old.facts().has_unknown_extension ||
      module.facts().version != old.facts().version)
    return true;
  const auto place = std::ranges::find(old.sections(), &function(), [](const auto& section) { return section.get(); });
  return !std::ranges::includes(
      outward_effects(old, function(), settings),
      outward_effects(module, **(module.sections().begin() + (place - old.sections().begin())), settings));
}

}  // namespace spvflow
