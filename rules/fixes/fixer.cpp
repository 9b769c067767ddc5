#include "rules/fixes/fixer.h"

#include <fmt/format.h>

#include <charconv>

namespace spvflow {

// A finding is charged the size of its section, so the budget lets every function have its first few dozen fixes.
Fixer::Fixer(const Document& document) : document_(document), budget_(size_t{2} * document.text().size() + 4'000'000) {}

std::vector<Fix> Fixer::fixes_of(const Diagnostic& diagnostic) {
  section_ = &diagnostic.section();
  if (!diagnostic.finding->offer_fixes || document_.format() != Format::Assembly || budget_ == 0) return {};
  for (const Chunk* chunk : section_->chunks) spend(chunk->size());
  diagnostic.finding->offer_fixes(*this);
  std::vector<Fix> fixes;
  for (Patch& patch : patches_) spend(64 * fixes.emplace_back(patch.finish()).edits.size());
  patches_.clear();
  return fixes;
}

Patch& Fixer::offer(std::string title, Safety safety, Proof proof) {
  return patches_.emplace_back(*this, Fix{std::move(title), safety, proof});
}

const Function& Fixer::function() {
  if (!function_ || &function_->section() != section_) function_.emplace(*section_);
  return *function_;
}

// Types and functions often have names where nothing else has, so a label shows the habit best.
Id Fixer::typical_id() {
  return function().size() > 0 ? function().block(Graph::entry).label.result() : section_->function_id();
}

std::span<const Use> Fixer::uses(Id id) {
  std::optional<Uses>& index = names_[&module()].uses;
  if (!index) index.emplace(module());
  return id ? (*index)[id] : std::span<const Use>();
}

Fixer::Names& Fixer::surveyed_names() {
  Names& names = names_[&module()];
  if (names.next_number > 0) return names;
  const IdTable& ids = module().ids;
  if (const auto field = header_field(*module().sections().front(), "Bound:"))
    std::from_chars(field->text().data(), field->text().data() + field->text().size(), names.bound);
  names.bound = std::min(names.bound, 1U << 30);
  names.next_number = std::max(names.bound, 1U);
  // The table may remember spellings that edits have removed, so only those in the text count.
  const auto count = [&](Id id) {
    if (id && ids.is_numeric(id)) names.next_number = std::max(names.next_number, ids.number(id) + 1);
  };
  for (const auto& section : module().sections())
    for (const Inst inst : section->code) {
      for (const Token& token : inst.tokens()) count(token.id());
      if (inst.op() == Op::Undef && inst.sound() && !section->is_function() && section == module().sections().front())
        names.undefs.try_emplace(inst.type(), Names::Undef{ids.name(inst.result()), std::nullopt});
    }
  return names;
}

std::string Fixer::fresh_id(const std::string& hint, Id like) {
  Names& names = surveyed_names();
  if (!like || module().ids.is_numeric(like)) return fmt::format("%{}", names.next_number++);
  ++names.named_count;
  for (size_t attempt = 1;; ++attempt) {
    std::string name = attempt == 1 ? hint : fmt::format("{}_{}", hint, attempt);
    const Id known = module().ids.find(std::string_view(name).substr(1));
    if ((!known || (!module().definition(known) && uses(known).empty())) && names.taken.insert(name).second)
      return name;
  }
}

}  // namespace spvflow
