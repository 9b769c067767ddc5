#include <set>

#include "analysis/base/small_set.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/interface/shared.h"

namespace spvflow {

const Rule rule::interface_mismatch{
    "interface-mismatch", Severity::Error, "An entry point whose interface is not the variables that it uses.",
    "It lists each Input and Output variable of its call tree. From SPIR-V 1.4 it lists every global variable, once; before, no others.",
    R"(
         OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint Vertex %main "main"
 %void = OpTypeVoid
  %int = OpTypeInt 32 1
   %fn = OpTypeFunction %void
%input = OpTypePointer Input %int
%given = OpVariable %input Input
 %main = OpFunction %void None %fn
%entry = OpLabel
%value = OpLoad %int %given
         OpReturn
         OpFunctionEnd)"};

namespace {

const Rule bad_entry_point{
    "bad-entry-point", Severity::Error, "An entry point that is not a function that a pipeline could start.",
    "It returns nothing, takes no parameters unless it is a kernel, is not called, and has a name of its own within its stage.",
    R"(
         OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint Vertex %main "main"
 %void = OpTypeVoid
  %int = OpTypeInt 32 1
   %fn = OpTypeFunction %void %int
 %main = OpFunction %void None %fn
%given = OpFunctionParameter %int
%entry = OpLabel
         OpReturn
         OpFunctionEnd)"};

const DiagnosticCode entry_not_function{bad_entry_point, "not-a-function"};
const DiagnosticCode entry_returns{bad_entry_point, "returns-value", "VUID-StandaloneSpirv-None-04633"};
const DiagnosticCode entry_has_parameters{bad_entry_point, "has-parameters", "VUID-StandaloneSpirv-None-04633"};
const DiagnosticCode entry_is_called{bad_entry_point, "is-called"};
const DiagnosticCode entry_name_taken{bad_entry_point, "name-taken"};
const DiagnosticCode entry_mixed_meshes{bad_entry_point, "mixed-meshes", "VUID-StandaloneSpirv-MeshEXT-07102"};
const DiagnosticCode entry_without_tiles{bad_entry_point, "tile-shading", "VUID-StandaloneSpirv-TileShadingQCOM-10686"};

const DiagnosticCode interface_unlisted{rule::interface_mismatch, "unlisted"};
const DiagnosticCode interface_listed_twice{rule::interface_mismatch, "listed-twice"};
const DiagnosticCode interface_not_global{rule::interface_mismatch, "not-global"};
const DiagnosticCode interface_not_input_or_output{rule::interface_mismatch, "not-input-or-output"};

constexpr MinorVersion lists_every_global = 4;

void check_entry_function(const DeclarationsContext& context, const Shader& shader) {
  const Operand function = shader.entry.function();
  const Defined definition = context.model.definition(function.id());
  if (!definition.sound()) return;
  const Type function_type = context.model.function_type_of(function.id());
  const auto refuse = [&](const DiagnosticCode& code, const std::string& problem) {
    context.report(code, function, "{} {}", shader.describe(context.model), problem)
        .note_definition(function.id(), "defined here");
  };
  const auto refuse_calls = [&] {
    if (context.calls.is_called(function.id())) refuse(entry_is_called, "is also called, which no entry point may be");
  };
  // That is all that spirv-val asks of a conditional one.
  if (shader.entry.is_conditional()) return refuse_calls();
  if (definition.op() != Op::Function) {
    refuse(entry_not_function, fmt::format("is {}, not a function", kind_in_words(definition)));
  } else if (const Type returned = context.model.type(definition.type_id()); returned && !returned.is_void()) {
    refuse(entry_returns, fmt::format("returns {}, and must return void", type_in_words(context.model, returned.id())));
  } else if (function_type.op() == Op::TypeFunction && function_type.member_count() > 0 &&
             shader.stage != stage::kernel) {
    refuse(entry_has_parameters, "has parameters, which only a kernel may");
  } else {
    refuse_calls();
  }
}

void check_stages_of_module(const DeclarationsContext& context) {
  const std::vector<Shader>& shaders = context.declarations.shaders;
  const auto first_of = [&](Stages stages) {
    return std::ranges::find_if(shaders, [=](const Shader& shader) { return (shader.stage & stages) != 0; });
  };
  const auto ext = first_of(stage::mesh | stage::task);
  const auto nv = first_of(stage::mesh_nv | stage::task_nv);
  if (ext != shaders.end() && nv != shaders.end())
    context
        .report(entry_mixed_meshes, std::max(ext, nv)->entry.execution_model(),
                "a module has the mesh stages of one extension, but this one has both {} and {}",
                text_of(ext->entry.execution_model()), text_of(nv->entry.execution_model()))
        .note(std::min(ext, nv)->entry.execution_model(), "the other is here");
  if (!context.target.is_vulkan() || !context.facts.declares(spv::Capability::TileShadingQCOM)) return;
  if (const auto other = first_of(stage::all & ~(stage::fragment | stage::compute)); other != shaders.end())
    context.report(entry_without_tiles, other->entry.execution_model(),
                   "a module with the capability TileShadingQCOM has only Fragment and GLCompute entry points");
}

// The `; Version:` comment may be what is wrong, so it gets a note.
void hold_to_versions(const DeclarationsContext& context, Finding& finding, Versions versions) {
  finding.versions = versions;
  const Environment* environment = context.target.environment;
  const std::optional<MinorVersion> stated = context.model.facts().version;
  if (versions == every_version || !stated || context.model.facts().is_binary ||
      (environment && environment->api == Api::None))
    return;
  if (const std::optional<Span> comment = version_comment(context.declarations.section, *stated))
    finding.note(*comment, environment && *stated > environment->highest
                               ? fmt::format("the module states 1.{}, but {} takes 1.{} at most", *stated,
                                             environment->name, environment->highest)
                               : "the version is stated here");
}

void report_unlisted(const DeclarationsContext& context, const Shader& shader, const std::vector<Id>& unlisted,
                     Versions versions) {
  if (unlisted.empty() || !context.target.may_be(versions)) return;
  std::vector<std::string> names;
  names.reserve(unlisted.size());
  for (const Id id : unlisted) names.push_back(context.model.name(id));
  const size_t shown = std::min(names.size(), Finding::most_notes);
  Finding& finding =
      context.report(interface_unlisted, shader.entry.name(), "{} uses {}{}, which its interface does not list{}",
                     shader.describe(context.model), fmt::join(std::span(names).first(shown), ", "),
                     shown < names.size() ? " and more" : "",
                     versions == every_version ? "" : "; from SPIR-V 1.4 it lists every global variable");
  for (size_t i = 0; i < shown; ++i)
    finding.note_definition(
        unlisted[i], fmt::format("declared here, and used in {}", context.model.name(shader.user_of(unlisted[i]))));
  hold_to_versions(context, finding, versions);
  finding.fix([entry = shader.entry.inst, text = fmt::format("{}", fmt::join(names, " "))](Fixer& fixer) {
    fixer.offer("Add to the interface", Safety::Safe).append_operands(entry, text);
  });
}

void report_listed(const DeclarationsContext& context, const DiagnosticCode& code, Operand listed, Versions versions,
                   std::string_view problem) {
  if (!context.target.may_be(versions)) return;
  Finding& finding = context.report(code, listed, "{} {}", text_of(listed), problem);
  hold_to_versions(context, finding.note_definition(listed.id(), "defined here"), versions);
  finding.fix([listed](Fixer& fixer) {
    fixer.offer("Remove it from the interface", Safety::Safe).remove(listed);
    // No version needs an id twice.
    fixer.last_offered().suits_every_version = std::ranges::any_of(
        EntryPoint{listed.inst}.interface(),
        [&](Operand other) { return other.position < listed.position && other.id() == listed.id(); });
  });
}

void check_interface(const DeclarationsContext& context, const Shader& shader) {
  SmallSet<Id> listed;
  bool all_defined = true;
  for (const Operand operand : shader.entry.interface()) {
    const Defined definition = context.model.definition(operand.id());
    const Global* global = context.declarations.global(operand.id());
    all_defined = all_defined && definition;
    if (!listed.insert(operand.id())) {
      report_listed(context, interface_listed_twice, operand, from_version(lists_every_global),
                    "is listed twice, which SPIR-V 1.4 and later forbid");
    } else if (definition.sound() && (!definition.is(trait::variable) || definition.is_local())) {
      report_listed(context, interface_not_global, operand, every_version,
                    "is no global variable, so it cannot be part of an interface");
    } else if (global && !global->is_input_or_output()) {
      report_listed(context, interface_not_input_or_output, operand, before_version(lists_every_global),
                    "is neither Input nor Output, and before SPIR-V 1.4 an interface lists no others");
    }
  }
  // A misspelt id may be the one that seems to be missing.
  if (!all_defined) return;
  const bool may_list_all = context.target.may_be(from_version(lists_every_global));
  std::vector<const Global*> unlisted;
  for (const auto& [id, user] : shader.used)
    if (const Global* global = listed.contains(id) ? nullptr : context.declarations.global(id);
        global && (may_list_all || global->is_input_or_output()))
      unlisted.push_back(global);
  if (unlisted.empty()) return;
  std::ranges::sort(unlisted);
  std::vector<Id> always;
  std::vector<Id> lately;
  for (const Global* global : unlisted) (global->is_input_or_output() ? always : lately).push_back(global->id());
  report_unlisted(context, shader, always, every_version);
  report_unlisted(context, shader, lately, from_version(lists_every_global));
}

void check_entry_points(const DeclarationsContext& context) {
  check_stages_of_module(context);
  for (const Shader& shader : context.declarations.conditional_shaders) {
    check_entry_function(context, shader);
    check_interface(context, shader);
  }
  std::map<std::pair<std::optional<uint32_t>, std::string>, Inst> named;
  for (const Shader& shader : context.declarations.shaders) {
    const EntryPoint& entry = shader.entry;
    check_entry_function(context, shader);
    check_interface(context, shader);
    if (context.declarations.shaders.size() == 1) return;
    if (const auto [first, is_new] =
            named.try_emplace({entry.execution_model().number(), entry.name().string()}, entry.inst);
        !is_new)
      context
          .report(entry_name_taken, entry.name(), "another {} entry point has this name",
                  text_of(entry.execution_model()))
          .note(first->second, "it is here");
  }
}

}  // namespace

extern const Topic entry_points_topic{.rules = {&bad_entry_point, &rule::interface_mismatch},
                                      .module = {check_entry_points}};

}  // namespace spvflow
