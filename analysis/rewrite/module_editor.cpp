#include "analysis/rewrite/module_editor.h"

#include <fmt/format.h>

#include <charconv>

#include "analysis/ir/views.h"
#include "analysis/model/pieces.h"

namespace spvflow {
namespace {

std::string without_result(Inst inst) {
  std::string text(name_of(inst));
  for (const Operand operand : operands_from(inst, 0)) text.append(" ").append(text_of(operand));
  return text;
}

}  // namespace

std::span<const Operand> ModuleEditor::uses(Id id) {
  if (!uses_) uses_.emplace(module_);
  return id ? (*uses_)[id] : std::span<const Operand>();
}

std::vector<Id> ModuleEditor::ids_spelt_like(std::string_view name) {
  constexpr size_t few = 16;
  if (++spellings_asked_for_ <= few) return {};
  return (spellings_ ? *spellings_ : spellings_.emplace(module_)).close_to(name);
}

Inst ModuleEditor::end_of_part(ModulePart part) {
  const auto [end, is_new] = ends_of_parts_.try_emplace(part);
  if (is_new) end->second = spvflow::end_of_part(*module_.sections().front(), part);
  return end->second;
}

void ModuleEditor::survey() {
  if (next_number_ > 0) return;
  const Section& first = *module_.sections().front();
  if (const std::optional<Span> field = header_field(first, "Bound:")) {
    const std::string_view text = field->text();
    const char* end = std::from_chars(text.data(), text.data() + text.size(), next_number_).ptr;
    if (next_number_ > 0)
      bound_ = text_.range({field->chunk, field->begin, field->begin + static_cast<uint32_t>(end - text.data())});
  }
  constexpr uint32_t highest_believed = 1U << 29;  // a larger number would no longer be written as a plain one
  next_number_ = std::clamp(next_number_, 1U, highest_believed);
  // The table may remember spellings that edits have removed, so only those in the text count.
  const IdTable& ids = module_.ids();
  for (const auto& section : module_.sections())
    for (const Inst inst : section->code)
      for (const Token token : tokens_of(inst))
        if (const Id id = token.id(); id && ids.is_numeric(id))
          next_number_ = std::max(next_number_, ids.number(id) + 1);
  if (first.is_function()) return;
  for (const Inst inst : first.code)
    if ((inst.op() == Op::Undef || inst.is(trait::type | trait::constant)) && inst.sound() && inst.result())
      declarations_.try_emplace(without_result(inst), Declared{ids.name(inst.result()), std::nullopt});
  if (is_partial()) presume_types();
}

// Guesses the names of types that a fragment does not declare: bool's from a condition and, if the fragment stands
// alone, the others as spirv-dis names them.
void ModuleEditor::presume_types() {
  const auto presume = [&](const char* type, std::string name) {
    declarations_.try_emplace(type, Declared{std::move(name), std::nullopt});
  };
  for (const auto& section : module_.sections())
    for (const Inst inst : section->code) {
      if (inst.op() != Op::BranchConditional) continue;
      if (const Definition& condition = module_.definition(Terminator{inst}.subject().id());
          condition.reliable() && condition.inst().type())
        presume("OpTypeBool", module_.ids().name(condition.inst().type()));
    }
  if (!module_.origin().stands_alone) return;
  presume("OpTypeBool", "%bool");
  if (module_.ids().find("int") && !module_.ids().find("uint")) {
    presume("OpTypeInt 32 1", "%int");
  } else {
    presume("OpTypeInt 32 0", "%uint");
  }
}

std::string ModuleEditor::fresh_id(const std::string& hint, Id like) {
  survey();
  if ((!like || module_.ids().is_numeric(like)) && !is_partial()) return fmt::format("%{}", next_number_++);
  ++named_count_;
  for (size_t& attempt = attempts_[hint];;) {
    std::string name = ++attempt == 1 ? hint : fmt::format("{}_{}", hint, attempt);
    const Id known = module_.ids().find(std::string_view(name).substr(1));
    if (known && (module_.definition(known) || !uses(known).empty())) continue;
    if (is_named_in_other_piece(document_, module_, std::string_view(name).substr(1))) continue;
    if (attempt == 1 || attempts_.try_emplace(name, 1).second) return name;
  }
}

ModuleEditor::Declared& ModuleEditor::declaration(const std::string& instruction) {
  survey();
  return declarations_[instruction];
}

std::optional<std::pair<Range, uint32_t>> ModuleEditor::bound() {
  survey();
  return bound_ ? std::optional(std::pair(*bound_, next_number_ + named_count_)) : std::nullopt;
}

}  // namespace spvflow
