// Faults of the Amber command that holds a module.

#include "analysis/base/holes.h"
#include "analysis/base/spelling.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule bad_shader_command{
    "bad-shader-command", Severity::Warning,
    "An Amber shader with no END, an END too soon, or a TARGET_ENV that does not exist.",
    "Amber refuses the script. It ends a shader at the first END anywhere, even in a name, a string or a comment, and that "
    "is an error. The module is still checked: up to its own END or the next command, and as if it named no environment.",
    ""};

const DiagnosticCode unknown_shader_environment{bad_shader_command, "unknown-environment"};
const DiagnosticCode shader_without_end{bad_shader_command, "no-end"};
const DiagnosticCode shader_ends_early{bad_shader_command, "early-end"};

void check_early_end(const ModuleContext& context) {
  constexpr std::string_view keyword = "END";
  if (!context.module.origin().ends_early) return;
  for (const auto& section : context.module.sections())
    for (const Chunk* chunk : section->chunks)
      if (const size_t at = chunk->text.find(keyword); at != std::string_view::npos) {
        const Span span{chunk, static_cast<uint32_t>(at), static_cast<uint32_t>(at + keyword.size())};
        context
            .report(
                shader_ends_early, span,
                "Amber ends the shader at this END, even within a word, a string or a comment; spell it another way")
            .severity = Severity::Error;
        return;
      }
}

void check_shader_command(const ModuleContext& context) {
  const Origin& origin = context.module.origin();
  const bool lacks_end = origin.missing_part == MissingPart::NoEndCommand;
  const bool has_unknown_environment = origin.environment_is_binding && !origin.environment.empty() &&
                                       !context.module.facts().environment && !is_hole(origin.environment);
  if (!lacks_end && !has_unknown_environment) return;
  Inst first;
  Inst last;
  for (const auto& section : context.module.sections())
    for (const Inst inst : section->code)
      if (inst.known()) std::tie(first, last) = std::pair(first ? first : inst, inst);
  if (first && has_unknown_environment)
    context.report(unknown_shader_environment, first,
                   "this shader's TARGET_ENV, {}, is no environment; they have names such as spv1.3 and vulkan1.2",
                   in_backticks(origin.environment));
  if (last && lacks_end) context.report(shader_without_end, last, "this shader has no END, which should follow here");
}

}  // namespace

extern const Topic shader_commands_topic{.rules = {&bad_shader_command},
                                         .module = {check_shader_command, check_early_end}};

}  // namespace spvflow
