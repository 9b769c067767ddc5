#include "analysis/model/module_order.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule section_order{
    "section-order", Severity::Error, "A declaration outside its part of the module.",
    "The order is capabilities, extensions, imports, the memory model, entry points, execution modes, strings and sources, "
    "names, decorations, then types, constants and variables, and last the functions.",
    R"(
         OpName %out "out"
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn
         OpFunctionEnd)"};

const Rule incomplete_module{
    "incomplete-module", Severity::Error, "A module without exactly one memory model, or with no entry point.",
    "Only a module with the Linkage capability, which is a library, may do without an entry point.", R"(
OpCapability Shader
OpCapability Linkage)"};

const DiagnosticCode above_or_below_its_part{section_order, "out-of-place"};
const DiagnosticCode addressing_mode_misplaced{section_order, "addressing-mode"};
const DiagnosticCode nothing_to_continue{section_order, "nothing-to-continue"};
const DiagnosticCode memory_model_repeated{incomplete_module, "two-memory-models"};
const DiagnosticCode memory_model_missing{incomplete_module, "no-memory-model"};
const DiagnosticCode entry_point_missing{incomplete_module, "no-entry-point"};
const DiagnosticCode memory_model_not_vulkan{incomplete_module, "not-vulkan-memory-model"};
const DiagnosticCode addressing_mode_missing{incomplete_module, "no-addressing-mode"};

// Line information and OpUndef may stand in functions too, but no higher than the types.
std::optional<ModulePart> part_among_declarations(Inst inst) {
  return inst.is(trait::line) || inst.op() == Op::Undef ? ModulePart::Globals : part_of(inst.op());
}

struct Placed {
  Inst inst;
  ModulePart part;
  bool stays = false;
};

// Keeps the longest run that is in order, so that one stray instruction is blamed and not all that it displaces.
void choose_what_stays(std::vector<Placed>& all) {
  constexpr size_t parts = static_cast<size_t>(ModulePart::Globals) + 1;
  std::array<size_t, parts> longest{};  // among the later instructions, by the part that the run starts in
  std::vector<size_t> from_here(all.size());
  for (size_t i = all.size(); i-- > 0;) {
    const auto part = static_cast<size_t>(all[i].part);
    from_here[i] = longest.at(part) = 1 + std::ranges::max(std::span(longest).subspan(part));
  }
  size_t remaining = std::ranges::max(longest);
  ModulePart reached = ModulePart::Capabilities;
  for (size_t i = 0; i < all.size(); ++i) {
    if (from_here[i] != remaining || all[i].part < reached) continue;
    all[i].stays = true;
    reached = all[i].part;
    --remaining;
  }
}

void offer_move_to_part(Fixer& fixer, const std::vector<Inst>& moved, Inst above) {
  const ModulePart part = part_of(moved[0].op()).value_or(ModulePart::Globals);
  const Section& declarations = *fixer.module().sections().front();
  if (declarations.is_function() || declarations.code.empty()) return;
  if (moved[0].code().section != &declarations) above = end_of_part(declarations, part);
  Patch& patch =
      fixer.offer(fmt::format("Move the {} to its place", name_of(moved[0])), Safety::Safe, Verification::Compare);
  for (const Inst inst : moved) {
    if (above) {
      patch.move_after(above, inst, inst);
    } else {
      patch.remove(inst).insert_before(declarations.code.first, std::string(Span(inst).text()));
    }
  }
}

void report_strays(const Context& context, const std::vector<Inst>& strays, const std::string& place, Inst above) {
  Finding& finding =
      context.report(above_or_below_its_part, opcode_span(strays[0]), "this {} belongs {}", name_of(strays[0]), place);
  if (strays.size() > 1)
    finding.note(opcode_span(strays.back()), fmt::format("so do {} more, down to here", strays.size() - 1));
  finding.fix([strays, above](Fixer& fixer) { offer_move_to_part(fixer, strays, above); });
}

void check_order_of_parts(const Context& context, std::vector<Placed> all) {
  if (std::ranges::is_sorted(all, {}, &Placed::part)) return;
  choose_what_stays(all);
  std::vector<Placed> staying;
  std::ranges::copy_if(all, std::back_inserter(staying), &Placed::stays);
  for (size_t i = 0; i < all.size();) {
    const Placed first = all[i];
    std::vector<Inst> strays;
    for (; i < all.size() && all[i].stays == first.stays && all[i].part == first.part; ++i)
      strays.push_back(all[i].inst);
    if (first.stays) continue;
    // It moves no further than it must: up to the end of its part, or down to the start.
    const auto end = std::ranges::upper_bound(staying, first.part, {}, &Placed::part);
    const bool is_late = end != staying.end() && end->inst.comes_before(first.inst);
    const auto below = is_late ? end : std::ranges::lower_bound(staying, first.part, {}, &Placed::part);
    const Inst above = below == staying.begin() ? Inst() : below[-1].inst;
    report_strays(
        context, strays,
        is_late ? fmt::format("above {}", name_of(end->part)) : fmt::format("below {}", name_of(below[-1].part)),
        above);
  }
}

bool is_in_order(InstRange declarations) {
  ModulePart reached = ModulePart::Capabilities;
  Op last = Op::Nop;
  for (const Inst inst : declarations) {
    const bool is_plainly_in_place =
        std::exchange(last, inst.op()) == inst.op() ||
        (reached == ModulePart::Globals && inst.is(trait::type | trait::constant | trait::variable));
    const ModulePart part = is_plainly_in_place ? reached : part_among_declarations(inst).value_or(reached);
    if (std::exchange(reached, part) > part) return false;
  }
  return true;
}

void check_section_order(const Context& context) {
  const Section& section = context.section;
  // Code outside functions is reported as such, and its variables with it.
  if (section.is_function() || context.facts.fidelity != Fidelity::Exact ||
      (!section.place.is_first && (section.traits & (trait::graph | trait::needs_block))))
    return;
  if (section.place.is_first && is_in_order(section.code)) return;
  std::vector<Placed> all;
  for (const Inst inst : section.code)
    if (const std::optional<ModulePart> part =
            section.place.is_first ? part_among_declarations(inst) : part_of(inst.op());
        part && !inst.damaged() &&
        !(inst.is(trait::variable) && names(Variable{inst}.storage_class(), spv::StorageClass::Function)))
      all.push_back({inst, *part});
  if (section.place.is_first) return check_order_of_parts(context, std::move(all));
  std::map<ModulePart, std::vector<Inst>> strays;
  for (const Placed& placed : all) strays[placed.part].push_back(placed.inst);
  for (const auto& [part, insts] : strays) report_strays(context, insts, "above the first function", {});
}

void check_continued_source(const Context& context, Inst inst) {
  const Inst above = context.section.previous(inst);
  if (context.section.is_function() || (above && (!above.known() || !above.sound()))) return;
  if (!above || !is_one_of(above.op(), Op::Source, Op::SourceContinued))
    context.report(nothing_to_continue, opcode_span(inst),
                   "an OpSourceContinued stands directly below the OpSource that it continues");
}

// SPV_NV_bindless_texture gives the width of its handles once, just below the memory model.
void check_handle_addressing(const DeclarationsContext& context, Inst memory_model) {
  bool is_given = false;
  for (const Inst inst : context.declarations.section.code) {
    if (inst.op() != Op::SamplerImageAddressingModeNV) continue;
    is_given = true;
    if (inst != memory_model.next())
      context.report(addressing_mode_misplaced, opcode_span(inst), "a module has one {}, just below its OpMemoryModel",
                     name_of(inst));
  }
  if (!is_given)
    context.report(addressing_mode_missing, memory_model,
                   "with the capability BindlessTextureNV, an OpSamplerImageAddressingModeNV must follow this");
}

void check_completeness(const DeclarationsContext& context) {
  const Facts& facts = context.facts;
  const Section& section = context.declarations.section;
  if (!context.declarations.complete || section.is_function()) return;
  Inst model;
  for (const Inst inst : context.declarations.memory_models) {
    if (model)
      context.report(memory_model_repeated, inst, "a module has only one OpMemoryModel")
          .note(model, "the first is here");
    model = inst;
  }
  if (model && facts.declares(spv::Capability::BindlessTextureNV)) check_handle_addressing(context, model);
  if (!model) {
    const Inst above = end_of_part(section, ModulePart::MemoryModel);
    const Inst place = above && above.next() ? above.next() : section.code.first;
    std::string wanted = facts.declares(spv::Capability::VulkanMemoryModel) ? "Vulkan" : "GLSL450";
    if (facts.declares(spv::Capability::Kernel)) wanted = "OpenCL";
    std::string addressing =
        facts.declares(spv::Capability::PhysicalStorageBufferAddresses) ? "PhysicalStorageBuffer64" : "Logical";
    if (facts.declares(spv::Capability::Addresses)) addressing = "Physical64";
    context
        .report(memory_model_missing, place,
                "this module has no OpMemoryModel, which follows its capabilities, extensions and imports")
        .fix(adding(fmt::format("OpMemoryModel {} {}", addressing, wanted)));
  } else if (!facts.has_entry_point && !facts.declares(spv::Capability::Linkage) &&
             !facts.declares(spv::Capability::GraphARM)) {
    context
        .report(entry_point_missing, model, "this module has no OpEntryPoint; a library needs the capability Linkage")
        .fix(adding("OpCapability Linkage"));
  } else if (facts.declares(spv::Capability::VulkanMemoryModel) && !facts.vulkan_memory_model) {
    context.report(memory_model_not_vulkan, MemoryModel{model}.model(),
                   "with the capability VulkanMemoryModel, the memory model must be Vulkan");
  }
}

}  // namespace

extern const Topic module_order_topic{
    .rules = {&section_order, &incomplete_module},
    .instruction = {on({Op::SourceContinued}, check_continued_source, Needs::SoundText).only(in_whole_modules)},
    .section = {{check_section_order}},
    .module = {check_completeness}};

}  // namespace spvflow
