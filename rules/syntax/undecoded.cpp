// What a binary has that the grammar cannot place. Its disassembly shows that as raw words, which in a text are the
// author's own business.

#include "analysis/base/spelling.h"
#include "analysis/grammar/operand_cursor.h"
#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {
namespace {

// An extension that the grammar lacks may have brought it.
void report_unknown_number(const Context& context, const Rule& rule, Span span, const std::string& what) {
  if (!context.facts.has_unknown_extension) {
    context.report(rule, span, "{} does not exist in SPIR-V {}", what, grammar::revision());
    return;
  }
  context
      .report(rule::newer_than_grammar, span,
              "{} is not in the grammar of SPIR-V {}, so it is not checked; --grammar can add it", what,
              grammar::revision())
      .once_a_file = true;
}

void report_unknown_enumerant(const Context& context, Operand word, const OperandSpec& spec) {
  const uint32_t number = word.number().value_or(0);
  if (spec.category == Category::SpecOpcode && grammar::opcode_numbered(number) != Op::Unrecognized) {
    context.report(rule::unknown_enumerant, word.span(), "OpSpecConstantOp cannot compute {}",
                   name_of(grammar::opcode_numbered(number)));
  } else if (spec.category == Category::SpecOpcode) {
    report_unknown_number(context, rule::unknown_enumerant, word.span(), fmt::format("opcode {}", number));
  } else if (spec.category == Category::Mask) {
    uint32_t unknown = number;
    for (const Entry& bit : spec.kind().enumerants) unknown &= ~bit.number;
    report_unknown_number(context, rule::unknown_enumerant, word.span(),
                          fmt::format("{} bit {:#x}", spec.kind().name, unknown & (0 - unknown)));
  } else {
    report_unknown_number(context, rule::unknown_enumerant, word.span(),
                          fmt::format("{} {}", spec.kind().name, number));
  }
}

// The literal of a constant or of a switch's case. The rest of its instruction is raw too.
void check_raw_literal(const Context& context, Operand first) {
  const Inst inst = first.inst;
  const bool is_case = inst.op() == Op::Switch;
  const Type type = is_case ? context.model.type_of(Terminator{inst}.subject().id()) : context.model.type(inst.type());
  const std::optional<NumberType> number = type.number();
  if (const Defined given = context.model.definition(inst.type()); !number && !is_case && given.sound())
    context.report(rule::bad_literal, result_type_of(inst).span(),
                   "{} needs a scalar integer or float type, and {} is an {}", name_of(inst.op()),
                   context.name(inst.type()), name_of(given.op()));
  if (!number || number->width == 0) return;
  const size_t needed = (size_t{number->width} + 31) / 32;
  const size_t given = inst.operands().size() - first.position;
  if (is_case ? given % (needed + 1) != 0 : given != needed) {
    context.report(rule::bad_literal, first.span(), "a literal of {} bits takes {}, {}", number->width,
                   counted(needed, "word"),
                   is_case ? "so the last case of this switch is not whole" : fmt::format("and this has {}", given));
    return;
  }
  const uint32_t used_bits = number->width % 32;
  const Operand last{inst, static_cast<uint32_t>(first.position + needed - 1)};
  const uint32_t word = last.number().value_or(0);
  const bool is_signed = number->kind == NumberType::Kind::Signed;
  const uint32_t extension = used_bits > 0 && is_signed && (word >> (used_bits - 1) & 1) != 0 ? UINT32_MAX : 0;
  const bool is_usual = !number->float_encoding && (number->width == 16 || number->width == 32 || number->width == 64);
  if (used_bits > 0 && word >> used_bits != extension >> used_bits) {
    context.report(rule::bad_literal, last.span(), "above the {} bits of its type, {:#010x} must {}", number->width,
                   word, is_signed ? "repeat its sign" : "have zeros");
  } else if (!is_case && (type.is_integer() ? number->width <= 64 : is_usual)) {
    // The literal is sound, so it is raw only because its type was not known yet.
    context.report(rule::bad_literal, result_type_of(inst).span(), "{} must be declared before a constant of that type",
                   context.name(inst.type()));
  }
}

// Follows the operands from `first` up to the first raw word, and reports that.
void check_raw_operand(const Context& context, Operand first, OperandCursor cursor) {
  for (const Operand operand : operands_from(first.inst, first.position)) {
    const OperandSpec* spec = cursor.expected();
    if (!spec) return;
    const bool is_name = spec->category >= Category::SpecOpcode;
    if (operand.kind() == TokenKind::Immediate) {
      if (is_name) report_unknown_enumerant(context, operand, *spec);
      if (spec->category == Category::TypedNumber) check_raw_literal(context, operand);
      return;
    }
    if (is_name) {
      cursor.take_name(operand.text());
    } else {
      cursor.advance();
    }
  }
}

void check_raw_extended(const Context& context, Extended extended) {
  const Id set_id = extended.set().id();
  const Defined import = context.model.definition(set_id);
  if (!extended.instruction() || !import.sound()) return;
  if (import.op() != Op::ExtInstImport) {
    context.report(rule::unknown_extended_instruction, extended.set().span(),
                   "{} is not the result of an OpExtInstImport", context.name(set_id));
    return;
  }
  // An unknown set is reported where it is imported.
  const ExtendedSet set = context.model.set_of(extended);
  if (set.instructions.empty()) return;
  if (const Entry* entry = extended.entry_in(set)) {
    check_raw_operand(context, {extended.inst, Extended::first_argument}, OperandCursor(entry->operands));
  } else if (!set.non_semantic) {
    report_unknown_number(context, rule::unknown_extended_instruction, extended.instruction().span(),
                          fmt::format("instruction {} of {}", extended.instruction().number().value_or(0),
                                      in_backticks(context.model.import_name(set_id))));
  }
}

void check_undecoded(const Context& context) {
  if (!context.facts.is_binary) return;
  for (const InstRange run : context.portion.runs)
    for (const Inst inst : run) {
      if (!inst.raw() || inst.damaged()) continue;
      if (inst.op() == Op::RawWords) {
        report_unknown_number(context, rule::unknown_opcode, inst.span(),
                              fmt::format("opcode {}", inst.number(0).value_or(0) & spv::OpCodeMask));
      } else if (inst.is(trait::extended)) {
        check_raw_extended(context, {inst});
      } else {
        check_raw_operand(context, {inst, 0}, OperandCursor(grammar::opcode(inst.op()).operands));
      }
    }
}

}  // namespace

extern const Topic undecoded_topic{.check_code = check_undecoded};

}  // namespace spvflow
