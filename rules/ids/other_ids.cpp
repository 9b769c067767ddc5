#include "rules/ids/other_ids.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"
#include "analysis/blame/guesses.h"
#include "rules/core/declaration_fixes.h"

namespace spvflow {
namespace {

// The closest spelling among the ids that could stand at `use`.
std::optional<std::string> nearest_id(Fixer& fixer, Operand use) {
  const Module& module = fixer.module();
  const Id written = use.id();
  const bool wants_label = is_label_operand(use);
  // One number is no misspelling of another.
  if (module.ids().is_numeric(written)) return std::nullopt;
  const std::string spelling = module.ids().name(written);
  Nearest nearest(spelling);
  const auto offer = [&](Inst inst) {
    fixer.spend(1);
    if (inst.result() && !module.ids().is_numeric(inst.result()) && inst.result() != written && inst != use.inst &&
        (use.inst.is(trait::annotation) || wants_label == (inst.op() == Op::Label)))
      nearest.offer(module.ids().name(inst.result()));
  };
  const Section* own = use.inst.code().section;
  for (const Id id : fixer.editor().ids_spelt_like(spelling))
    if (const Definition& close = module.definition(id);
        &close.section() == own || (!wants_label && (!close.is_local() || use.inst.is(trait::annotation))))
      offer(close.inst());
  if (!nearest.best().empty()) return nearest.best();
  for (const Inst inst : own->code) offer(inst);
  for (const auto& section : module.sections()) {
    if (wants_label) break;
    if (section.get() == own || !section->first()) continue;
    const bool whole = !section->is_function() || use.inst.is(trait::annotation);
    for (const Inst inst : whole ? section->code : InstRange{section->first(), section->first().next()}) offer(inst);
  }
  return nearest.best().empty() ? std::nullopt : std::optional(nearest.best());
}

// The numeric ids that the text holds, as `%24x` and `%2x4` hold `%24`, and that are of the kind that `use` needs.
std::vector<std::string> numbers_within(Fixer& fixer, Operand use) {
  const Module& module = fixer.module();
  const std::string written = module.ids().name(use.id()).substr(1);
  constexpr size_t longest_number = 10;
  if (written.size() > longest_number || module.definition(use.id())) return {};
  std::string digits = written;
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  std::vector<std::string> spellings;
  if (digits.size() + 2 >= written.size()) spellings.push_back(digits);
  // A number with a digit too many may be a label that is still to be written, so a branch gets no such guess.
  for (size_t dropped = written.size(); digits == written && !is_label_operand(use) && dropped-- > 0;)
    spellings.push_back(std::string(written).erase(dropped, 1));
  std::vector<std::string> found;
  for (const std::string& spelling : spellings) {
    const Defined meant = fixer.function().model().definition(module.ids().find(spelling));
    const bool wants_type = use.kind() == WordKind::ResultType;
    const bool fits = use.inst.is(trait::annotation) ||
                      (is_label_operand(use) == (meant.op() == Op::Label) && (!wants_type || meant.is(trait::type)));
    if (meant && fits && (digits != written || fixer.uses(module.ids().find(spelling)).empty()))
      found.push_back("%" + spelling);
  }
  return found;
}

std::vector<BlockId> likely_labels(const Function& function, Operand use) {
  const Flow& flow = function.flow();
  const BlockId block = function.block_of(use.inst);
  if (!block || !is_label_operand(use)) return {};
  if (use.inst.is(trait::terminator)) {
    std::vector<BlockId> guesses = guess_targets(flow, block);
    if (use.inst.op() != Op::Switch) std::erase_if(guesses, [&](BlockId guess) { return flow.branches(block, guess); });
    return guesses;
  }
  if (use.inst.op() != Op::Phi)
    return use == Merge{use.inst}.merge_block() ? guess_merges(flow, block).merges
                                                : guess_continue_targets(flow, block);
  std::vector<BlockId> unlisted;
  for (const BlockId parent : flow.predecessors(block))
    if (unlisted.size() < 4 && !function.pair_for({use.inst}, parent)) unlisted.push_back(parent);
  return unlisted;
}

// The module's import of the usual set, or a new one. The verification tells whether the instructions are of that set.
void offer_import(Fixer& fixer, const std::vector<Operand>& uses) {
  const Model& model = fixer.function().model();
  const std::string set = model.facts().declares(spv::Capability::Kernel) ? "OpenCL.std" : "GLSL.std.450";
  for (const Inst inst : fixer.module().sections().front()->code) {
    fixer.spend(1);
    if (inst.op() != Op::ExtInstImport || model.import_name(inst.result()) != set) continue;
    Patch& patch =
        fixer.offer(fmt::format("Use {} instead of {}", model.name(inst.result()), text_of(uses[0])), Safety::Unsafe);
    for (const Operand use : uses) patch.replace(use, model.name(inst.result()));
    return;
  }
  adding(fmt::format("{} = OpExtInstImport \"{}\"", text_of(uses[0]), set))(fixer);
}

bool is_phi_parent(Operand use) { return use.inst.op() == Op::Phi && is_label_operand(use); }

}  // namespace

void offer_renamed_definition(Fixer& fixer, Inst definition, Id id) {
  const std::string name = fixer.function().name(id);
  const uint32_t line = fixer.text().line_at(fixer.text().range(definition).begin) + 1;
  fixer
      .offer(fmt::format("Define {} instead of {} on line {}", name, head_span(definition).text(), line),
             Safety::Unsafe, Verification::Compare)
      .replace(head_span(definition), name);
}

void offer_other_ids(Fixer& fixer, const std::vector<Operand>& uses) {
  const Function& function = fixer.function();
  const auto offer_use_of = [&](const std::string& name, Verification verification) {
    Patch& patch =
        fixer.offer(fmt::format("Use {} instead of {}", name, text_of(uses[0])), Safety::Unsafe, verification);
    for (const Operand use : uses) patch.replace(use, name);
  };
  if (uses[0].inst.op() == Op::ExtInst && uses[0] == Extended{uses[0].inst}.set()) offer_import(fixer, uses);
  // If it brings no error, it beats any guess that merely leaves fewer warnings.
  std::vector<std::string> names = numbers_within(fixer, uses[0]);
  for (const std::string& name : names) offer_use_of(name, Verification::Confirm);
  if (std::optional<std::string> nearest = nearest_id(fixer, uses[0])) names.push_back(std::move(*nearest));
  // Several uses outvote a definition that has none.
  if (const Id near = names.empty() ? Id() : fixer.module().ids().find(std::string_view(names[0]).substr(1));
      near && !fixer.module().ids().is_numeric(near) && uses.size() > 1 && !fixer.module().definition(uses[0].id()) &&
      fixer.uses(near).empty())
    offer_renamed_definition(fixer, fixer.module().definition(near).inst(), uses[0].id());
  for (const BlockId block : likely_labels(function, uses[0]))
    if (names.size() < 6 && std::ranges::count(names, function.name(block)) == 0) names.push_back(function.name(block));
  for (const std::string& name : names) offer_use_of(name, Verification::Compare);
  if (is_phi_parent(uses[0])) {
    // While some branch has no block to go to, the parent may be one whose label is lost.
    Patch& patch =
        fixer.offer("Drop the pair for " + std::string(text_of(uses[0])),
                    names.empty() && function.flow().complete() ? Safety::Safe : Safety::Unsafe, Verification::Compare);
    for (Operand use : uses)
      if (is_phi_parent(use)) patch.remove(*Phi::pair_with(use));
  }
  if (std::ranges::all_of(uses, Annotation::is_target)) {
    Patch& patch = fixer.offer("Remove the names and decorations of " + std::string(text_of(uses[0])), Safety::Unsafe,
                               Verification::Compare);
    for (Operand use : uses) patch.remove(use.inst);
  }
}

}  // namespace spvflow
