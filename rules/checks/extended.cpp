#include "analysis/base/spelling.h"
#include "analysis/grammar/operand_cursor.h"
#include "analysis/model/values.h"
#include "rules/checks/checks.h"
#include "rules/fixes/fixer.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::unknown_extended_instruction{
    "unknown-extended-instruction", Severity::Error,
    "An extended instruction, or a set of them, that spirv-as does not know.",
    "Only a set whose name starts with `NonSemantic.` may be unknown, and its instructions are then written as numbers.",
    R"(
OpCapability Shader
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

void suggest(Finding& finding, std::span<const Entry> entries) {
  Nearest nearest(finding.span.text());
  for (const Entry& entry : entries) nearest.offer(entry.name);
  suggest(finding, nearest.best());
}

void check_import(Context& context, Inst inst) {
  const std::string name = inst.string(0);
  if (extended_set(name).known) return;
  Nearest nearest(name, 4);
  for (const std::string_view known : extended_set_names()) nearest.offer(known);
  suggest(context.report(rule::unknown_extended_instruction, inst.operand_span(0),
                         "{} is not a known set of extended instructions", in_backticks(name)),
          nearest.best().empty() ? "" : '"' + nearest.best() + '"');
}

// False once it has reported.
bool check_extended_operand(Context& context, Inst inst, size_t operand, OperandCursor& cursor) {
  const OperandSpec& spec = *cursor.expected();
  const TokenKind kind = inst.operands()[operand].kind;
  if (spec.category == Category::Id && kind == TokenKind::Id) {
    cursor.advance();
    return true;
  }
  const Span span = inst.operand_span(operand);
  if (spec.category == Category::Integer && kind == TokenKind::Number) {
    check_literal(context, inst, operand, {});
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
          spec.kind().enumerants);
  return false;
}

void check_extended(Context& context, Inst inst) {
  const Inst import = context.sound_definition(inst.id(1));
  if (!import) return;
  if (import.op() != Op::ExtInstImport) {
    context
        .report(rule::unknown_extended_instruction, inst.operand_span(1), "{} is not the result of an OpExtInstImport",
                context.name(inst.id(1)))
        .note_definition(inst.id(1), "defined here");
    return;
  }
  const ExtendedSet set = set_of(inst);
  if (!set.known || (set.instructions.empty() && !set.non_semantic)) return;
  const Span name = inst.operand_span(2);
  const bool numbered =
      set.non_semantic && inst.operands()[2].kind == TokenKind::Number && parse_number(name.text(), {}).problem.empty();
  const Entry* entry = numbered ? nullptr : grammar::find(set.instructions, name.text());
  if (!entry && !numbered) {
    suggest(context.report(rule::unknown_extended_instruction, name, "{} is not an instruction of {}",
                           in_backticks(name.text()), in_backticks(import.string(0))),
            set.instructions);
    return;
  }
  static constexpr std::array<OperandSpec, 1> any_ids = {{{Category::Id, Quantifier::Many, 0, "next"}}};
  OperandCursor cursor(set.non_semantic ? any_ids : std::span<const OperandSpec>());
  if (entry) cursor.push(entry->operands);
  for (size_t operand = 3; operand < inst.operands().size(); ++operand) {
    if (!cursor.expected()) {
      context.report(rule::extra_operand, inst.operand_span(operand), "{} is one operand too many for {}",
                     in_backticks(inst.operand_span(operand).text()), name.text());
      return;
    }
    if (!check_extended_operand(context, inst, operand, cursor)) return;
  }
  if (cursor.needs_more())
    context.report(rule::missing_operand, name.through(inst.span()), "{} lacks its {} operand", name.text(),
                   cursor.expected()->name);
}

}  // namespace

void check_extended_instructions(Context& context) {
  const Section& section = context.section;
  if (section.module.is_listing() || (section.is_function() && !(section.traits & trait::extended))) return;
  for (const Inst inst : section.code) {
    if (inst.op() == Op::ExtInstImport && inst.sound()) check_import(context, inst);
    if (inst.is(trait::extended) && inst.sound()) check_extended(context, inst);
  }
}

}  // namespace spvflow
