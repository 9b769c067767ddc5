#include "analysis/model/module_order.h"

#include <array>

namespace spvflow {

std::optional<ModulePart> part_of(Op op) {
  const Entry& opcode = built_in_grammar.opcode(op);
  if (opcode.is(trait::type | trait::constant | trait::variable) && !opcode.is(trait::graph))
    return ModulePart::Globals;
  switch (op) {
    case Op::ConditionalCapabilityINTEL:
    case Op::Capability: return ModulePart::Capabilities;
    case Op::ConditionalExtensionINTEL:
    case Op::Extension: return ModulePart::Extensions;
    case Op::ExtInstImport: return ModulePart::Imports;
    case Op::MemoryModel: return ModulePart::MemoryModel;
    case Op::ConditionalEntryPointINTEL:
    case Op::EntryPoint: return ModulePart::EntryPoints;
    case Op::ExecutionMode:
    case Op::ExecutionModeId: return ModulePart::ExecutionModes;
    case Op::String:
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension: return ModulePart::Sources;
    case Op::Name:
    case Op::MemberName: return ModulePart::Names;
    case Op::ModuleProcessed: return ModulePart::Processes;
    case Op::AliasDomainDeclINTEL:
    case Op::AliasScopeDeclINTEL:
    case Op::AliasScopeListDeclINTEL: return ModulePart::Decorations;
    case Op::AsmTargetINTEL:
    case Op::AsmINTEL:
    case Op::ConstantStringAMDX:
    case Op::SpecConstantStringAMDX:
    case Op::ConstantFunctionPointerINTEL: return ModulePart::Globals;
    default: return opcode.is(trait::annotation) ? std::optional(ModulePart::Decorations) : std::nullopt;
  }
}

std::string_view name_of(ModulePart part) {
  constexpr std::array<std::string_view, 11> names = {"capabilities",
                                                      "extensions",
                                                      "imports",
                                                      "the memory model",
                                                      "entry points",
                                                      "execution modes",
                                                      "strings and sources",
                                                      "names",
                                                      "OpModuleProcessed",
                                                      "decorations",
                                                      "types, constants and variables"};
  return names.at(static_cast<size_t>(part));
}

Inst end_of_part(const Section& declarations, ModulePart part) {
  Inst last;
  for (const Inst inst : declarations.code) {
    const std::optional<ModulePart> own = part_of(inst.op());
    if (own > part) break;
    if (own) last = inst;
  }
  return last;
}

}  // namespace spvflow
