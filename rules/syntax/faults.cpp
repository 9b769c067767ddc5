
#include "analysis/base/spelling.h"
#include "analysis/source/foreign_lines.h"
#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {

const Rule rule::unknown_opcode{
    "unknown-opcode", Severity::Error, "An opcode that the grammar does not have.",
    "It is misspelt, or in a binary a number that stands for nothing. One that ends in a vendor's tag is the warning "
    "`newer-than-grammar` instead.",
    R"(
%entry = OpLabel
         OpRetrun)"};

const Rule rule::unknown_enumerant{
    "unknown-enumerant", Severity::Error, "A name that its operand does not take.",
    "Enumerants are case-sensitive, and a mask joins them with `|` and no spaces. Write a bare number as `!3`.", R"(
%entry = OpLabel
         OpStore %out %one Volatil
         OpReturn)"};

const Rule rule::missing_operand{"missing-operand", Severity::Error, "An instruction that ends too early.",
                                 "The grammar requires another operand. Some enumerants bring operands of their own.",
                                 R"(
%entry = OpLabel
         OpStore %out
         OpReturn)"};

const Rule rule::extra_operand{"extra-operand", Severity::Error,
                               "An operand after the last that the instruction takes.",
                               "spirv-as reads it as the start of another instruction, and fails.", R"(
%entry = OpLabel
         OpReturn %one)"};

const Rule rule::malformed_operand{"malformed-operand", Severity::Error, "An operand of the wrong form.",
                                   "Ids start with `%`, strings are quoted, and a literal cannot stand for a constant.",
                                   R"(
%entry = OpLabel
         OpStore %out 1
         OpReturn)"};

const Rule rule::instruction_too_long{
    "instruction-too-long", Severity::Error,
    "An instruction of more than 65,535 words, or a switch of more than 16,383 cases.",
    "These are limits of the binary form and of the specification. Continue a long source string with OpSourceContinued.",
    ""};

const Rule rule::newer_than_grammar{
    "newer-than-grammar", Severity::Warning, "A name that seems to come from an extension newer than the grammar.",
    "It ends in a vendor's tag, or names a set of extended instructions, so the tools may well know it. Nothing that "
    "rests on it is checked. `--grammar FILE` adds it to the grammar. Each name is reported once in a file. An unknown "
    "number in a binary is this warning if the module declares an unknown extension, and otherwise an error.",
    R"(
OpCapability Shader
OpCapability Linkage
OpCapability TimeTravelEXT
OpMemoryModel Logical GLSL450)"};

bool report_if_newer(const Context& context, Span name, std::string_view nearest) {
  if (!nearest.empty() && !context.facts.has_unknown_extension) return false;
  context
      .report(rule::newer_than_grammar, name,
              "{} is not in the grammar of SPIR-V {}, so it is not checked; --grammar can add it",
              in_backticks(name.text()), grammar::revision())
      .once_a_file = true;
  return true;
}

namespace {

const Rule malformed_instruction{
    "malformed-instruction", Severity::Error, "Text inside a module that is not an instruction.",
    "An instruction is an opcode, or `%id = ` and an opcode, with a space on each side of the `=`. A comment starts with `;`.",
    R"(
%entry = OpLabel
         // done
         OpReturn)"};

const Rule unclosed_string{"unclosed-string", Severity::Error, "A string with no closing quote.",
                           "Strings may span lines, so spirv-as would take all that follows as part of this one.",
                           R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpSourceExtension "GL_GOOGLE_include_directive)"};

const Rule missing_result_id{"missing-result-id", Severity::Error, "An instruction with a result but no id for it.",
                             "Every result needs `%id = `, even one that is never used.", R"(
%entry = OpLabel
         OpLoad %int %out
         OpReturn)"};

const Rule unexpected_result_id{"unexpected-result-id", Severity::Error,
                                "An id given to an instruction that has no result.",
                                "There is nothing for the id to stand for.", R"(
%entry = OpLabel
 %done = OpStore %out %one
         OpReturn)"};

const Rule& rule_for(FaultKind kind) {
  switch (kind) {
    case FaultKind::NotAnInstruction: return malformed_instruction;
    case FaultKind::UnknownOpcode: return rule::unknown_opcode;
    case FaultKind::UnknownEnumerant: return rule::unknown_enumerant;
    case FaultKind::MissingOperand: return rule::missing_operand;
    case FaultKind::ExtraOperand: return rule::extra_operand;
    case FaultKind::MalformedOperand: return rule::malformed_operand;
    case FaultKind::BadLiteral: return rule::bad_literal;
    case FaultKind::UnclosedString: return unclosed_string;
    case FaultKind::MissingResult: return missing_result_id;
    case FaultKind::UnexpectedResult: return unexpected_result_id;
    default: return rule::instruction_too_long;
  }
}

// An extension may give an old instruction a new operand, of a new kind.
bool is_no_word_of_the_grammar(std::string_view word) {
  return !word.starts_with('%') && !grammar::knows_enumerant(word);
}

void report_fault(const Context& context, Inst inst, const SyntaxFault& fault) {
  const Span span{&inst.chunk(), fault.begin, fault.end};
  const bool is_name = fault.kind == FaultKind::UnknownOpcode || fault.kind == FaultKind::UnknownEnumerant ||
                       (fault.kind == FaultKind::ExtraOperand && is_no_word_of_the_grammar(span.text()));
  // Some extensions bring enumerants without a tag.
  const bool may_be_new =
      is_name &&
      (grammar::has_vendor_tag(span.text()) ||
       (fault.kind == FaultKind::UnknownEnumerant && context.facts.has_unknown_extension && fault.replacement.empty()));
  if (may_be_new && report_if_newer(context, span, fault.replacement)) return;
  Finding& finding = context.report(rule_for(fault.kind), span, "{}", fault.message);
  if (fault.kind == FaultKind::MissingOperand && inst.type())
    if (const Defined first = context.model.definition(inst.type()); first.reliable() && !first.is(trait::type))
      finding.message =
          fmt::format("{} lacks its result type, which comes before {}", name_of(inst.op()), context.name(inst.type()));
  finding.hides_a_definition = inst.is(trait::has_result) && !inst.result();
  if (fault.replacement.empty()) return;
  const std::string title =
      fault.kind == FaultKind::UnexpectedResult ? "Remove the result id" : "Write " + fault.replacement;
  finding.fix([title, span, text = fault.replacement](Fixer& fixer) {
    fixer.offer(title, Safety::Unsafe, Proof::None).replace(span, text);
  });
}

// Neighbouring lines of text are one slip: a pasted log, or the rest of a broken string.
void check_plain_text(const Context& context, InstRange code) {
  // In a template, text may be a placeholder of any form.
  const bool is_template = context.facts.fidelity == Fidelity::Partial;
  Finding* run = nullptr;
  for (const Inst inst : code) {
    if (!inst.known() && (is_template ? bounds_conflict : is_conflict_marker)(inst.span().text())) {
      report_conflict(context, inst);
      run = nullptr;
    } else if (inst.op() != Op::PlainText || is_template) {
      run = nullptr;
    } else if (run) {
      run->span = run->span.through(inst.span());
    } else {
      run = &context.report(malformed_instruction, inst.span(), "{} is not an instruction; a comment starts with `;`",
                            in_backticks(inst.span().text()));
    }
  }
}

void check_syntax(const Context& context) {
  if (context.facts.fidelity == Fidelity::Approximate) return;
  for (const Chunk* chunk : context.portion.chunks)
    for (const SyntaxFault& fault : chunk->faults)
      if (const Inst inst(chunk, fault.instruction); context.section.in_code(inst)) report_fault(context, inst, fault);
  if (!(context.section.traits & trait::plain_text) && context.facts.fidelity != Fidelity::Partial) return;
  for (const InstRange run : context.portion.runs) check_plain_text(context, run);
}

}  // namespace

extern const Topic syntax_faults_topic{
    .rules = {&rule::unknown_enumerant, &rule::missing_operand, &rule::extra_operand, &rule::malformed_operand,
              &rule::instruction_too_long, &malformed_instruction, &rule::unknown_opcode, &unclosed_string,
              &missing_result_id, &unexpected_result_id, &rule::newer_than_grammar},
    .check_code = check_syntax};

}  // namespace spvflow
