// What a binary has that the grammar cannot place. Its disassembly shows that as raw words, and a text that has such
// words is judged by its binary.

#include "analysis/base/spelling.h"
#include "analysis/grammar/operand_cursor.h"
#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode unknown_opcode_number{rule::unknown_opcode, "number"};
const DiagnosticCode unknown_enumerant_number{rule::unknown_enumerant, "number"};
const DiagnosticCode opcode_not_computable{rule::unknown_enumerant, "not-computable"};
const DiagnosticCode unknown_extended_number{rule::unknown_extended_instruction, "number"};
const DiagnosticCode literal_word_count{rule::bad_literal, "word-count"};
const DiagnosticCode literal_high_bits{rule::bad_literal, "high-bits"};
const DiagnosticCode literal_above_its_type{rule::bad_literal, "type-comes-later"};

// An extension that the grammar lacks may have brought it.
void report_unknown_number(const Context& context, const DiagnosticCode& as, Span span, const std::string& what) {
  if (!context.facts.has_unknown_extension) {
    context.report(as, span, "{} does not exist in SPIR-V {}", what, context.model.grammar().revision);
    return;
  }
  context
      .report(rule::newer_than_grammar, span,
              "{} is not in the grammar of SPIR-V {}, so it is not checked; --grammar can add it", what,
              context.model.grammar().revision)
      .blames({Cause::Kind::OnceInFile, what});
}

void report_unknown_enumerant(const Context& context, Operand word, WordKind expected) {
  const Grammar& grammar = word.inst.grammar();
  const uint32_t number = word.number().value_or(0);
  if (expected == WordKind::SpecOpcode) {
    if (const Entry* opcode = grammar.opcodes.find(number)) {
      context.report(opcode_not_computable, word, "OpSpecConstantOp cannot compute {}", opcode->name);
    } else {
      report_unknown_number(context, unknown_enumerant_number, word, fmt::format("opcode {}", number));
    }
    return;
  }
  const OperandKind& kind = grammar.kind(expected);
  uint32_t unknown_bits = number;
  for (const Entry& bit : kind.enumerants.entries) unknown_bits &= ~bit.number;
  report_unknown_number(context, unknown_enumerant_number, word,
                        kind.is_mask ? fmt::format("{} bit {:#x}", kind.name, unknown_bits & (0 - unknown_bits))
                                     : fmt::format("{} {}", kind.name, number));
}

// The literal of a constant or of a switch's case. The rest of its instruction is raw too.
void check_raw_literal(const Context& context, Operand first) {
  const Inst inst = first.inst;
  const bool is_case = inst.op() == Op::Switch;
  const Type type = is_case ? context.model.type_of(Terminator{inst}.subject().id()) : context.model.type(inst.type());
  const std::optional<NumberType> number = type.number();
  if (!number || number->width == 0) return;
  const size_t needed = (size_t{number->width} + 31) / 32;
  const size_t given = inst.operand_count() - first.position;
  if (is_case ? given % (needed + 1) != 0 : given != needed) {
    context.report(literal_word_count, first, "a literal of {} bits takes {}, {}", number->width,
                   counted(needed, "word"),
                   is_case ? "so the last case of this switch is not whole" : fmt::format("and this has {}", given));
    return;
  }
  const uint32_t used_bits = number->width % 32;
  const Operand last{inst, static_cast<uint32_t>(first.position + needed - 1)};
  const uint32_t word = last.number().value_or(0);
  const bool is_signed = number->kind == NumberType::Kind::Signed;
  const uint32_t extension = used_bits > 0 && is_signed && (word >> (used_bits - 1) & 1) != 0 ? UINT32_MAX : 0;
  const bool is_usual = !number->encoding && (number->width == 16 || number->width == 32 || number->width == 64);
  if (used_bits > 0 && word >> used_bits != extension >> used_bits) {
    context.report(literal_high_bits, last, "above the {} bits of its type, {:#010x} must {}", number->width, word,
                   is_signed ? "repeat its sign" : "have zeros");
  } else if (!is_case && (type.is_integer() ? number->width <= 64 : is_usual)) {
    // The literal is sound, so it is raw only because its type was not known yet.
    context.report(literal_above_its_type, result_type_of(inst), "{} must be declared before a constant of that type",
                   context.name(inst.type()));
  }
}

// Follows the operands from `first` up to the first raw word, and reports that.
void check_raw_operand(const Context& context, Operand first, OperandCursor cursor) {
  for (const Operand operand : operands_from(first.inst, first.position)) {
    const OperandSpec* spec = cursor.expected();
    if (!spec) return;
    const bool is_name = spec->kind >= WordKind::SpecOpcode;
    if (operand.kind() == WordKind::Raw) {
      if (is_name) report_unknown_enumerant(context, operand, spec->kind);
      if (spec->kind == WordKind::TypedNumber) check_raw_literal(context, operand);
      return;
    }
    if (is_name) {
      cursor.take(operand.number().value_or(0));
    } else {
      cursor.advance();
    }
  }
}

void check_raw_extended(const Context& context, Extended extended) {
  // An unknown set is reported where it is imported.
  const ExtendedSet& set = context.model.set_of(extended);
  if (!extended.instruction() || set.instructions.entries.empty()) return;
  if (const Entry* entry = extended.entry()) {
    check_raw_operand(context, {extended.inst, Extended::first_argument},
                      OperandCursor(extended.inst.grammar(), entry->operands));
  } else if (!set.non_semantic) {
    report_unknown_number(context, unknown_extended_number, extended.instruction(),
                          fmt::format("instruction {} of {}", extended.instruction().number().value_or(0),
                                      in_backticks(context.model.import_name(extended.set().id()))));
  }
}

void check_undecoded(const Context& context, Inst inst) {
  if (!inst.raw() || inst.damaged()) return;
  if (inst.op() == Op::RawWords) {
    report_unknown_number(context, unknown_opcode_number, inst,
                          fmt::format("opcode {}", inst.words()[0] & spv::OpCodeMask));
  } else if (inst.is(trait::extended)) {
    check_raw_extended(context, {inst});
  } else {
    check_raw_operand(context, {inst, 0}, OperandCursor(inst.grammar(), inst.opcode().operands));
  }
}

bool has_undecoded_words(const Context& context) {
  return context.facts.is_binary && (context.section.traits & trait::raw_words) != 0;
}

bool may_be_raw(const Entry& opcode) { return !opcode.is(trait::known) || !takes_only_ids(opcode); }

}  // namespace

extern const Topic undecoded_topic{
    .instruction = {on(may_be_raw, check_undecoded, Needs::Nothing).only(has_undecoded_words)}};

}  // namespace spvflow
