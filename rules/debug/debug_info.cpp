// The instructions of DebugInfo, OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo.

#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "analysis/base/spelling.h"
#include "rules/core/topic.h"
#include "rules/debug/operand_kinds.h"

namespace spvflow {
namespace {

const DiagnosticCode debug_outside_function{rule::bad_debug_info, "outside-function"};
const DiagnosticCode debug_below_declarations{rule::bad_debug_info, "below-declarations"};
const DiagnosticCode debug_vector_size{rule::bad_debug_info, "vector-size"};
const DiagnosticCode debug_union_inherits{rule::bad_debug_info, "union-inherits"};
const DiagnosticCode debug_line_zero{rule::bad_debug_info, "line-zero"};
const DiagnosticCode debug_range_backwards{rule::bad_debug_info, "range-backwards"};
const DiagnosticCode debug_line_past_text{rule::bad_debug_info, "line-past-text"};
const DiagnosticCode debug_column_past_line{rule::bad_debug_info, "column-past-line"};
const DiagnosticCode debug_defines_other_function{rule::bad_debug_info, "defines-other-function"};
const DiagnosticCode debug_definition_in_later_block{rule::bad_debug_info, "definition-in-later-block"};

bool describes_code(uint32_t instruction) {
  switch (instruction) {
    case NonSemanticShaderDebugInfoDebugScope:
    case NonSemanticShaderDebugInfoDebugNoScope:
    case NonSemanticShaderDebugInfoDebugDeclare:
    case NonSemanticShaderDebugInfoDebugValue:
    case NonSemanticShaderDebugInfoDebugLine:
    case NonSemanticShaderDebugInfoDebugNoLine:
    case NonSemanticShaderDebugInfoDebugFunctionDefinition: return true;
    default: return false;
  }
}

bool check_debug_place(const Context& context, Inst inst, const Entry& entry) {
  const Section& section = context.section;
  if (describes_code(entry.number)) {
    if (section.is_function() || (section.traits & (trait::graph | trait::needs_block))) return true;
    context.report(debug_outside_function, Extended{inst}.instruction(),
                   "{} describes code, so it must be in a function", entry.name);
    return false;
  }
  if (!section.is_function() && section.place.is_first) return true;
  context.report(debug_below_declarations, Extended{inst}.instruction(),
                 "{} belongs among the types and constants, above the first function", entry.name);
  return false;
}

bool check_debug_arguments(const Context& context, Inst inst, const debug_info::Row& row) {
  size_t place = 0;
  for (const Operand argument : Extended{inst}.arguments()) {
    if (place == row.arguments.size()) place -= row.repeated;
    // spirv-val does not look at half a pair.
    const bool lacks_partner =
        row.repeated == 2 && place + 2 == row.arguments.size() && !Operand{inst, argument.position + 1};
    if (place == row.arguments.size() || lacks_partner) break;
    const debug_info::Wanted* wanted = row.arguments[place++];
    if (!wanted || !argument.id() || (debug_info::kinds_of(context.model, argument.id()) & wanted->kinds) != 0)
      continue;
    report_wrong_argument(context, argument, wanted->words);
    return false;
  }
  return true;
}

// A literal in OpenCL's set, and a constant in the other. 0 stands for none.
uint32_t position_in(const Context& context, Operand operand) {
  return (operand.id() ? unsigned_constant(context.model, operand.id()) : operand.number()).value_or(0);
}

// A column may lie just past the end of its line.
bool check_source_position(const Context& context, Id source, Operand line_operand, Operand column_operand) {
  const std::span<const uint32_t> lengths = context.model.source_line_lengths(source);
  const uint32_t line = lengths.empty() ? 0 : position_in(context, line_operand);
  if (line == 0) return true;
  const uint32_t column = position_in(context, column_operand);
  if (line <= lengths.size() && column <= lengths[line - 1] + 1) return true;
  const auto subject = [&](Operand operand) { return operand.id() ? context.name(operand.id()) : "this"; };
  Finding& finding =
      line > lengths.size()
          ? context.report(debug_line_past_text, line_operand, "{} is line {}, but the text of {} has {}",
                           subject(line_operand), line, context.name(source), counted(lengths.size(), "line"))
          : context.report(debug_column_past_line, column_operand,
                           "{} is column {}, but line {} of {} ends at column {}", subject(column_operand), column,
                           line, context.name(source), lengths[line - 1] + 1);
  finding.note_definition(source, "the text is given here").once_for({Cause::Kind::TypeOfValue, source});
  return false;
}

void check_debug_line(const Context& context, Inst inst) {
  const Operand first_line = extended_argument(inst, 1);
  const Operand last_line = extended_argument(inst, 2);
  const Operand first_column = extended_argument(inst, 3);
  const Operand last_column = extended_argument(inst, 4);
  const auto value = [&](Operand operand) { return unsigned_constant(context.model, operand.id()).value_or(0); };
  const bool is_one_line = value(first_line) == value(last_line);
  const Operand start = is_one_line ? first_column : first_line;
  const Operand end = is_one_line ? last_column : last_line;
  const Id source = extended_argument(inst, 0).id();
  if (value(first_line) == 0) {
    context.report(debug_line_zero, first_line, "{} is 0, but lines count from 1; DebugNoLine says that there is none",
                   context.name(first_line.id()));
  } else if (value(end) < value(start)) {
    context.report(debug_range_backwards, end, "this range starts at {0} {1}, so it cannot end at {0} {2}",
                   is_one_line ? "column" : "line", value(start), value(end));
  } else if (check_source_position(context, source, last_line, last_column)) {
    check_source_position(context, source, first_line, first_column);
  }
}

void check_debug_function_definition(const Context& context, Inst inst) {
  const Operand defined = extended_argument(inst, 1);
  const Id own = context.section.function_id();
  if (own && defined.id() != own) {
    const std::string name = context.name(own);
    context
        .report(debug_defines_other_function, defined, "this DebugFunctionDefinition is in {}, so it cannot define {}",
                name, context.name(defined.id()))
        .fix([defined, name](Fixer& fixer) { fixer.offer("Write " + name, Safety::Unsafe).replace(defined, name); });
  } else if (own && context.block && context.block != Graph::entry) {
    context.report(debug_definition_in_later_block, Extended{inst}.instruction(),
                   "DebugFunctionDefinition belongs in the first block of {}", context.name(own));
  }
}

void check_opencl_vector_size(const Context& context, Operand size) {
  if (const uint32_t count = size.number().value_or(1); count == 0 || count > 4)
    context.report(debug_vector_size, size, "a DebugTypeVector has 1 to 4 components, not {}", count);
}

void check_opencl_inheritance(const Context& context, Inst inst) {
  for (const Operand side : Extended{inst}.arguments() | std::views::take(2))
    if (const ExtendedResult composite = context.model.extended_result(side.id());
        composite && composite.number_argument(1) == static_cast<uint32_t>(OpenCLDebugInfo100Union))
      context
          .report(debug_union_inherits, side, "{} is a union, and only classes and structs take part in inheritance",
                  context.name(side.id()))
          .note_definition(side.id(), "declared here");
}

void check_debug_instruction(const Context& context, Inst inst) {
  constexpr uint32_t version_with_cooperative_types = 101;
  const ExtendedSet& set = inst.set();
  if (!set.debug_info || context.facts.fidelity != Fidelity::Exact) return;
  const Entry* entry = Extended{inst}.entry();
  const bool is_checked = is_dwarf_like(set);
  if (!entry && is_checked && set.non_semantic) check_void_result(context, inst);
  if (!entry || (!is_checked && set.non_semantic) || !check_debug_place(context, inst, *entry)) return;
  if (!is_checked || !check_void_result(context, inst)) return;
  if (entry->number >= NonSemanticShaderDebugInfoDebugTypeVectorIdEXT &&
      !check_set_version(context, Extended{inst}.instruction(), entry->name, version_with_cooperative_types))
    return;
  const debug_info::Row* row = debug_info::row_of(set, entry->number);
  if (!row || !check_debug_arguments(context, inst, *row)) return;
  if (const std::optional<uint32_t> source = row->source) {
    check_source_position(context, extended_argument(inst, *source).id(), extended_argument(inst, *source + 1),
                          extended_argument(inst, *source + 2));
  } else if (!set.non_semantic) {
    if (entry->number == OpenCLDebugInfo100DebugTypeVector)
      check_opencl_vector_size(context, extended_argument(inst, 1));
    if (entry->number == OpenCLDebugInfo100DebugTypeInheritance) check_opencl_inheritance(context, inst);
  } else if (entry->number == NonSemanticShaderDebugInfoDebugLine) {
    check_debug_line(context, inst);
  } else if (entry->number == NonSemanticShaderDebugInfoDebugFunctionDefinition) {
    check_debug_function_definition(context, inst);
  }
}

}  // namespace

extern const Topic debug_info_topic{.instruction = {on(trait::extended, check_debug_instruction)}};

}  // namespace spvflow
