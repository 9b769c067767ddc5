
#include "analysis/base/holes.h"
#include "analysis/base/spelling.h"
#include "analysis/grammar/operand_cursor.h"
#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {

const Rule rule::unknown_extended_instruction{
    "unknown-extended-instruction", Severity::Error,
    "An extended instruction, or a set of them, that spirv-as does not know.",
    "The instructions of an unknown set whose name starts with `NonSemantic.` are written as numbers.",
    R"(
OpCapability Shader
OpCapability Linkage
%glsl = OpExtInstImport "GLSL.std.45"
OpMemoryModel Logical GLSL450)"};

namespace {

void suggest(Finding& finding, const std::string& replacement) {
  if (replacement.empty()) return;
  finding.message += fmt::format("; did you mean {}?", replacement);
  finding.fix([span = finding.span, replacement](Fixer& fixer) {
    fixer.offer("Write " + replacement, Safety::Unsafe, Proof::None).replace(span, replacement);
  });
}

std::string nearest_entry(std::string_view written, std::span<const Entry> entries) {
  Nearest nearest(written);
  for (const Entry& entry : entries) nearest.offer(entry.name);
  return nearest.best();
}

void check_import(const Context& context, Import import) {
  const std::string name = import.name().string();
  if (extended_set(name).known || (context.facts.fidelity == Fidelity::Partial && is_hole(name))) return;
  Nearest nearest(name, 4);
  for (const std::string_view known : extended_set_names()) nearest.offer(known);
  if (report_if_newer(context, import.name().span(), nearest.best())) return;
  suggest(context.report(rule::unknown_extended_instruction, import.name().span(),
                         "{} is not a known set of extended instructions", in_backticks(name)),
          nearest.best().empty() ? "" : '"' + nearest.best() + '"');
}

// False once it has reported.
bool check_extended_operand(const Context& context, Operand operand, OperandCursor& cursor) {
  const OperandSpec& spec = *cursor.expected();
  const TokenKind kind = operand.kind();
  if (spec.category == Category::Id && kind == TokenKind::Id) {
    cursor.advance();
    return true;
  }
  const Span span = operand.span();
  if (spec.category == Category::Integer && kind == TokenKind::Number) {
    check_literal(context, operand, {});
    cursor.advance();
    return true;
  }
  if (spec.category < Category::Value) {
    context.report(rule::malformed_operand, span, "the {} operand must be {}, not {}", spec.name,
                   spec.category == Category::Id ? "an id" : "a number", in_backticks(span.text()));
    return false;
  }
  if (cursor.take_name(span.text()).known) return true;
  suggest(context.report(rule::unknown_enumerant, span, "{} is no {}", in_backticks(span.text()), spec.kind().name),
          nearest_entry(span.text(), spec.kind().enumerants));
  return false;
}

void check_extended(const Context& context, Extended extended) {
  const Id set_id = extended.set().id();
  const Defined import = context.model.definition(set_id);
  if (!import.sound()) return;
  if (import.op() != Op::ExtInstImport) {
    context
        .report(rule::unknown_extended_instruction, extended.set().span(), "{} is not the result of an OpExtInstImport",
                context.name(set_id))
        .note_definition(set_id, "defined here");
    return;
  }
  const ExtendedSet set = context.model.set_of(extended);
  if (!set.known || (set.instructions.empty() && !set.non_semantic)) return;
  const Span name = extended.instruction().span();
  const bool numbered = set.non_semantic && extended.instruction().kind() == TokenKind::Number &&
                        parse_number(name.text(), {}).problem.empty();
  const Entry* entry = numbered ? nullptr : grammar::find(set.instructions, name.text());
  if (!entry && !numbered) {
    const std::string nearest = nearest_entry(name.text(), set.instructions);
    // The non-semantic sets grow from one revision to the next, without tags.
    if ((set.non_semantic ? !set.instructions.empty() : grammar::has_vendor_tag(name.text())) &&
        report_if_newer(context, name, nearest))
      return;
    suggest(context.report(rule::unknown_extended_instruction, name, "{} is not an instruction of {}",
                           in_backticks(name.text()), in_backticks(context.model.import_name(set_id))),
            nearest);
    return;
  }
  static constexpr std::array<OperandSpec, 1> any_ids = {{{Category::Id, Quantifier::Many, 0, "next"}}};
  OperandCursor cursor(set.non_semantic ? any_ids : std::span<const OperandSpec>());
  if (entry) cursor.push(entry->operands);
  for (const Operand operand : extended.arguments()) {
    if (!cursor.expected()) {
      context.report(rule::extra_operand, operand.span(), "{} is one operand too many for {}",
                     in_backticks(operand.span().text()), name.text());
      return;
    }
    if (!check_extended_operand(context, operand, cursor)) return;
  }
  if (cursor.needs_more())
    context.report(rule::missing_operand, name.through(extended.inst.span()), "{} lacks its {} operand", name.text(),
                   cursor.expected()->name);
}

void check_extended_instructions(const Context& context) {
  const Section& section = context.section;
  if (context.facts.fidelity == Fidelity::Approximate || (section.is_function() && !(section.traits & trait::extended)))
    return;
  for (const InstRange run : context.portion.runs)
    for (const Inst inst : run) {
      // One in a function is an error for its place.
      if (inst.op() == Op::ExtInstImport && inst.sound() && !section.is_function()) check_import(context, {inst});
      if (inst.is(trait::extended) && inst.sound()) check_extended(context, {inst});
    }
}

}  // namespace

extern const Topic extended_instructions_topic{.rules = {&rule::unknown_extended_instruction},
                                               .check_code = check_extended_instructions};

}  // namespace spvflow
