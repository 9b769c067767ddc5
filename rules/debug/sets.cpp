// What holds for every non-semantic or debug set: its version, its result types, and who may use its results.

#include <spirv/unified1/NonSemanticClspvReflection.h>

#include <charconv>

#include "analysis/flow/strays.h"
#include "rules/core/type_words.h"
#include "rules/debug/shared.h"

namespace spvflow {

const Rule rule::bad_debug_info{
    "bad-debug-info", Severity::Error, "Debug or reflection information that is malformed or out of place.",
    "Debuggers and runtimes trust these instructions. Each operand names one kind of thing, a line or column lies within "
    "the source's text, and only scopes, lines and values stand in functions.",
    R"(
         OpCapability Shader
         OpCapability Linkage
%debug = OpExtInstImport "OpenCL.DebugInfo.100"
         OpMemoryModel Logical GLSL450
 %file = OpString "a.hlsl"
 %void = OpTypeVoid
 %unit = OpExtInst %void %debug DebugCompilationUnit 2 4 %file HLSL)"};

namespace {

const DiagnosticCode wrong_debug_argument{rule::bad_debug_info, "wrong-operand"};
const DiagnosticCode debug_result_not_void{rule::bad_debug_info, "result-not-void"};
const DiagnosticCode unknown_set_version{rule::bad_debug_info, "unknown-set-version"};
const DiagnosticCode newer_than_set{rule::bad_debug_info, "newer-than-set"};
const DiagnosticCode non_semantic_result_used{rule::bad_debug_info, "non-semantic-result-used"};
const DiagnosticCode line_file_not_string{rule::bad_debug_info, "file-not-string"};

std::string debug_argument_in_words(const Model& model, Id id) {
  if (const ExtendedResult result = model.extended_result(id); result && result.set().known())
    return fmt::format("the result of {}", result.name());
  const Defined definition = model.definition(id);
  if (const Constant constant = model.constant(id); constant.op() == Op::Constant)
    return fmt::format("the constant {} of type {}", constant.literal(), type_in_words(model, definition.type_id()));
  return fmt::format("an {}", name_of(definition));
}

bool has_instruction_of(const Module& module, Id import) {
  for (const auto& section : module.sections())
    for (const Inst inst : section->code.having(trait::extended))
      if (Extended{inst}.set().id() == import) return true;
  return false;
}

void check_import_version(const ModuleContext& context, Inst import) {
  constexpr uint32_t first_shader_version = 100;
  const bool is_reflection = is_clspv_reflection(import.set());
  if (!is_reflection && !is_shader_debug_info(import.set())) return;
  const Model model(context.module, import.section());
  const uint32_t version = import_version(model, import.result()).value_or(0);
  const uint32_t latest = NonSemanticClspvReflectionRevision;
  if (is_reflection ? version >= 1 && version <= latest : version >= first_shader_version) return;
  const Operand name = Import{import}.name();
  const std::string meant =
      fmt::format("\"{}{}\"", import.set().import_name, is_reflection ? latest : first_shader_version);
  Finding& finding =
      context
          .report(unknown_set_version, name, "this name must end in the set's version, a number from {}",
                  is_reflection ? fmt::format("1 to {}", latest) : fmt::format("{} up", first_shader_version))
          .fix([name, meant](Fixer& fixer) { fixer.offer("Write " + meant, Safety::Unsafe).replace(name, meant); });
  // spirv-val reads this set's version only when it comes to an instruction of it.
  if (is_reflection && !has_instruction_of(context.module, import.result())) finding.tolerate();
}

void check_import_versions(const ModuleContext& context) {
  if (context.module.facts().fidelity != Fidelity::Exact) return;
  for (const Inst inst : context.module.sections().front()->code) {
    if (inst.is(trait::annotation | trait::type)) break;
    if (inst.op() == Op::ExtInstImport && inst.sound() && context.module.definition(inst.result()).reliable())
      check_import_version(context, inst);
  }
}

void check_debug_printf(const Context& context, Inst inst) {
  if (inst.set().non_semantic && inst.set().key == "nonsemanticdebugprintf" && Extended{inst}.entry() &&
      context.facts.fidelity == Fidelity::Exact)
    check_void_result(context, inst);
}

void check_line_file(const Context& context, Inst inst) {
  const Operand file{inst, 0};
  if (context.model.definition(file.id()).op() == Op::String || context.facts.fidelity != Fidelity::Exact) return;
  context
      .report(line_file_not_string, file, "OpLine needs an OpString as its File, but {} is {}", context.name(file.id()),
              debug_argument_in_words(context.model, file.id()))
      .note_definition(file.id(), "defined here")
      .once_for({Cause::Kind::TypeOfValue, file.id()});
}

bool is_non_semantic_inst(Inst inst) { return inst.is(trait::extended) && inst.set().non_semantic; }

// A result of type void is no value, which the checks of types report.
void check_uses_of_non_semantic(const Context& context) {
  const auto gives_value = [&](Inst inst) {
    return is_non_semantic_inst(inst) && !context.model.type(inst.type()).is_void();
  };
  if (context.facts.fidelity != Fidelity::Exact) return;
  if (!context.facts.extends(Extension::SPV_KHR_non_semantic_info)) {
    constexpr MinorVersion first_without_extension = 6;
    if (!(context.section.traits & trait::extended) || !context.target.may_be(from_version(first_without_extension)) ||
        !ends_of(context.section.code, gives_value).first)
      return;
  }
  for (const Inst inst : context.section.code) {
    if (!inst.sound() || inst.is(trait::annotation) || is_non_semantic_inst(inst)) continue;
    for (const Operand use : operands_of(inst)) {
      if (!use.id() || !context.model.definition(use.id()).is(trait::extended)) continue;
      const ExtendedResult result = context.model.extended_result(use.id());
      if (!result || !result.set().non_semantic || context.model.type_of(use.id()).is_void()) continue;
      context
          .report(non_semantic_result_used, use, "{} is non-semantic and may be stripped, so {} cannot use it",
                  context.name(use.id()), name_of(inst))
          .note_definition(use.id(), "defined here")
          .once_for({Cause::Kind::TypeOfValue, use.id()});
    }
  }
}

}  // namespace

std::string_view argument_role(Operand argument) {
  const std::span<const OperandSpec> specs = operation_of(argument.inst).operands;
  return specs[std::min<size_t>(argument.position - Extended::first_argument, specs.size() - 1)].name;
}

std::optional<uint32_t> unsigned_constant(const Model& model, Id id) {
  const Constant constant = model.constant(id);
  if (constant.op() != Op::Constant) return std::nullopt;
  const TypeInfo& type = constant.type().info();
  if (type.scalar != scalar::unsigned_integers || type.width != 32) return std::nullopt;
  return static_cast<uint32_t>(constant.bits().value_or(0));
}

std::optional<uint32_t> import_version(const Model& model, Id import) {
  const std::string name = model.import_name(import);
  const char* const end = name.data() + name.size();
  const size_t digits = name.find_first_of("0123456789");
  if (digits == std::string::npos || !name.substr(0, digits).ends_with('.')) return std::nullopt;
  uint32_t version = 0;
  const auto [stop, error] = std::from_chars(name.data() + digits, end, version);
  return stop == end && error == std::errc() ? std::optional(version) : std::nullopt;
}

void report_wrong_argument(const Context& context, Operand argument, std::string_view wanted) {
  const Id id = argument.id();
  context
      .report(wrong_debug_argument, argument, "{} needs {} as its {}, but {} is {}", operation_of(argument.inst).name,
              wanted, argument_role(argument), context.name(id), debug_argument_in_words(context.model, id))
      .note_definition(id, "defined here")
      .once_for({Cause::Kind::TypeOfValue, id});
}

bool check_void_result(const Context& context, Inst inst) {
  const Type type = context.model.type(inst.type());
  if (!type || type.is_void()) return true;
  context
      .report(debug_result_not_void, result_type_of(inst), "{} gives no value, so its result type must be void, not {}",
              operation_of(inst).name, type_in_words(context.model, inst.type()))
      .once_for({Cause::Kind::TypeOfValue, inst.type()})
      .fix([inst](Fixer& fixer) {
        for (const Inst declared : fixer.module().sections().front()->code) {
          fixer.spend(1);
          if (declared.op() != Op::TypeVoid) continue;
          const std::string name = fixer.function().name(declared.result());
          fixer.offer("Give it the type " + name, Safety::Unsafe).replace(result_type_of(inst), name);
          return;
        }
      });
  return false;
}

bool check_set_version(const Context& context, Operand at, std::string_view what, uint32_t needed) {
  const Id import = Extended{at.inst}.set().id();
  const uint32_t version = import_version(context.model, import).value_or(0);
  if (version == 0 || version >= needed) return true;
  context
      .report(newer_than_set, at, "{} came with version {} of its set, and {} imports version {}", what, needed,
              context.name(import), version)
      .note_definition(import, "imported here")
      .once_for({Cause::Kind::NameInVersion, import});
  return false;
}

extern const Topic non_semantic_sets_topic{
    .rules = {&rule::bad_debug_info},
    .instruction = {on(trait::extended, check_debug_printf), on({Op::Line}, check_line_file)},
    .section = {{check_uses_of_non_semantic}},
    .module = {check_import_versions}};

}  // namespace spvflow
