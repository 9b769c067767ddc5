// What is imported has no body and no initializer, and what has no body is imported.

#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/decorations/targets.h"

namespace spvflow {
namespace {

const DiagnosticCode bodiless_not_imported{rule::bad_decoration, "not-imported"};
const DiagnosticCode import_has_body{rule::bad_decoration, "import-with-body"};
const DiagnosticCode import_has_initializer{rule::bad_decoration, "import-with-initializer"};
const DiagnosticCode entry_point_linked{rule::bad_decoration, "linked-entry-point"};
const DiagnosticCode import_below_definition{rule::bad_decoration, "import-below-definition"};

bool is_imported_by_linkage(const Model& model, Id id) {
  return model.decoration_value(id, spv::Decoration::LinkageAttributes) ==
         static_cast<uint32_t>(spv::LinkageType::Import);
}

void check_function_linkage(const Context& context) {
  if (!context.section.is_function() || !context.function.is_readable() || !context.facts.is_whole()) return;
  const Inst header = context.function.declaration();
  if (!header.sound()) return;
  const bool is_imported = is_imported_by_linkage(context.model, header.result());
  if (context.function.size() > 0) return;
  for (const Inst inst : context.section.code)
    if (inst != header && !is_one_of(inst.op(), Op::FunctionParameter, Op::FunctionEnd, Op::Line, Op::NoLine)) return;
  // A linkage type that could not be read may be Import.
  const bool is_in_doubt = context.model.has_decoration(header.result(), spv::Decoration::LinkageAttributes) &&
                           !context.model.decoration_value(header.result(), spv::Decoration::LinkageAttributes);
  if (context.section.chunks.back()->closes_function() && !is_imported && !is_in_doubt)
    context.report(bodiless_not_imported, head_span(header),
                   "{} has no body, so it needs LinkageAttributes that import it", context.function.name());
}

void report_import_with_body(const DeclarationsContext& context, const Section& section) {
  const Id function = section.function_id();
  const Decorate linkage = context.declarations.decorating(function, {}, spv::Decoration::LinkageAttributes);
  context
      .report(import_has_body, linkage.inst ? Span(linkage.argument(1)) : head_span(section.first()),
              "{} has a body, so its LinkageAttributes cannot say Import", context.model.name(function))
      .note_definition(function, "defined here");
}

void check_imported_functions(const DeclarationsContext& context) {
  Id defined;
  for (const auto& section : context.module.sections()) {
    const Id function = section->function_id();
    if (!function) continue;
    const bool has_body = (section->traits & trait::terminator) != 0;
    if (has_body && !defined) defined = function;
    if (has_body && is_imported_by_linkage(context.model, function)) report_import_with_body(context, *section);
    if (has_body || !defined || !is_imported_by_linkage(context.model, function)) continue;
    context
        .report(import_below_definition, head_span(section->first()),
                "{} is imported, so it belongs above the functions that have a body", context.model.name(function))
        .note_definition(defined, "the first of those");
  }
}

void check_module_linkage(const DeclarationsContext& context) {
  if (!context.facts.declares(spv::Capability::Linkage) || !context.declarations.complete) return;
  const auto linkage_of = [&](Id id) {
    return context.declarations.decorating(id, {}, spv::Decoration::LinkageAttributes);
  };
  for (const Global& global : context.declarations.globals) {
    const Operand initializer = Variable{global.inst}.initializer();
    if (!initializer || !is_imported_by_linkage(context.model, global.id())) continue;
    Finding& finding =
        context.report(import_has_initializer, initializer, "{} is imported, so it cannot have an initializer",
                       context.model.name(global.id()));
    if (const Decorate linkage = linkage_of(global.id()); linkage.inst) finding.note(linkage.inst, "imported here");
  }
  for (const Shader& shader : context.declarations.shaders) {
    const Id function = shader.entry.function().id();
    if (!context.model.has_decoration(function, spv::Decoration::LinkageAttributes)) continue;
    const Decorate linkage = linkage_of(function);
    Finding& finding =
        context.report(entry_point_linked, linkage.inst ? linkage.decoration() : shader.entry.function(),
                       "{} is an entry point, so it cannot have LinkageAttributes", context.model.name(function));
    finding.once_for({Cause::Kind::Decorations, function});
    if (linkage.inst) finding.note(shader.entry.inst, "declared here").fix(removing(linkage));
  }
  check_imported_functions(context);
}

}  // namespace

extern const Topic linkage_topic{.section = {{check_function_linkage}}, .module = {check_module_linkage}};

}  // namespace spvflow
