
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
              in_backticks(name.text()), context.model.grammar().revision)
      .blames({Cause::Kind::OnceInFile, name.text()});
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

const DiagnosticCode malformed_head{malformed_instruction, "result-or-opcode"};
const DiagnosticCode plain_text_in_module{malformed_instruction, "plain-text"};
const DiagnosticCode unknown_opcode_name{rule::unknown_opcode, "name"};
const DiagnosticCode unknown_enumerant_name{rule::unknown_enumerant, "name"};
const DiagnosticCode unknown_extended_name{rule::unknown_extended_instruction, "name"};
const DiagnosticCode too_few_operands{rule::missing_operand, "too-few"};
const DiagnosticCode result_type_left_out{rule::missing_operand, "result-type"};
const DiagnosticCode unreadable_number{rule::bad_literal, "number"};
const DiagnosticCode too_many_words{rule::instruction_too_long, "words"};

// Whether the word may come from an extension that is newer than the grammar.
bool may_be_new(const Context& context, Inst inst, const SyntaxFault& fault, std::string_view word) {
  switch (fault.kind) {
    case FaultKind::UnknownOpcode: return has_vendor_tag(word);
    // Some extensions bring enumerants without a tag.
    case FaultKind::UnknownEnumerant:
      return has_vendor_tag(word) || (context.facts.has_unknown_extension && fault.replacement.empty());
    // An extension may give an old instruction a new operand, of a new kind.
    case FaultKind::ExtraOperand:
      return has_vendor_tag(word) && !word.starts_with('%') && !inst.grammar().knows_enumerant(word);
    // The non-semantic sets grow from one revision to the next, without tags.
    case FaultKind::UnknownExtendedInstruction:
      return inst.set().non_semantic ? !inst.set().instructions.entries.empty() : has_vendor_tag(word);
    default: return false;
  }
}

void report_fault(const Context& context, Inst inst, const SyntaxFault& fault) {
  const Span span{&chunk_of(inst.code()), fault.begin, fault.end};
  if (may_be_new(context, inst, fault, span.text()) && report_if_newer(context, span, fault.replacement)) return;
  Finding& finding = context.report(identity_of(fault.kind), span, "{}", fault.message);
  if (fault.kind == FaultKind::MissingOperand && inst.type())
    if (const Defined first = context.model.definition(inst.type()); first.reliable() && !first.is(trait::type)) {
      finding.code = &result_type_left_out;
      finding.message =
          fmt::format("{} lacks its result type, which comes before {}", name_of(inst), context.name(inst.type()));
    }
  if (inst.is(trait::has_result) && !inst.result()) finding.blames(Cause::Kind::LostResult);
  if (fault.replacement.empty()) return;
  const std::string title =
      fault.kind == FaultKind::UnexpectedResult ? "Remove the result id" : "Write " + fault.replacement;
  finding.fix([title, span, text = fault.replacement](Fixer& fixer) {
    fixer.offer(title, Safety::Unsafe, Verification::None).replace(span, text);
  });
}

bool may_have_syntax_faults(const Context& context) {
  const auto has_faults = [](const Chunk* chunk) { return !chunk->faults.empty() || !chunk->encoding_faults.empty(); };
  if (!in_exact_text(context)) return context.facts.fidelity == Fidelity::Partial;
  return (context.section.traits & (trait::plain_text | trait::raw_words)) != 0 ||
         std::ranges::any_of(context.section.chunks, has_faults);
}

// Reports what the parser and the encoder found, and the lines that are not assembly.
class SyntaxChecker : public Checker {
 public:
  explicit SyntaxChecker(const Context& context) : context_(context) {}

  void visit(Inst inst) {
    if (std::exchange(code_, &inst.code()) != &inst.code()) report_faults(chunk_of(inst.code()));
    if (inst.known() || context_.facts.is_binary) return;
    text_ = check_text(inst);
    last_text_ = inst;
  }

 private:
  void report_faults(const Chunk& chunk) const {
    for (const auto* faults : {&chunk.faults, &chunk.encoding_faults})
      for (const SyntaxFault& fault : *faults)
        if (const Inst inst(&chunk, fault.instruction); context_.section.in_code(inst))
          report_fault(context_, inst, fault);
  }

  // Neighbouring lines of text are one slip: a pasted log, or the rest of a broken string.
  Finding* check_text(Inst inst) const {
    // In a template, text may be a placeholder of any form.
    const bool is_template = context_.facts.fidelity == Fidelity::Partial;
    const Span span = inst;
    if ((is_template ? bounds_conflict : is_conflict_marker)(span.text())) {
      report_conflict(context_, inst);
      return nullptr;
    }
    if (inst.op() != Op::PlainText || is_template) return nullptr;
    if (!text_ || last_text_.next() != inst)
      return &context_.report(plain_text_in_module, span, "{} is not an instruction; a comment starts with `;`",
                              in_backticks(span.text()));
    text_->span = text_->span.through(span);
    return text_;
  }

  const Context& context_;
  const Code* code_ = nullptr;
  Inst last_text_;
  Finding* text_ = nullptr;  // that takes it in
};

}  // namespace

Identity identity_of(FaultKind kind) {
  switch (kind) {
    case FaultKind::NotAnInstruction: return malformed_head;
    case FaultKind::UnknownOpcode: return unknown_opcode_name;
    case FaultKind::UnknownEnumerant: return unknown_enumerant_name;
    case FaultKind::UnknownExtendedInstruction: return unknown_extended_name;
    case FaultKind::MissingOperand: return too_few_operands;
    case FaultKind::ExtraOperand: return rule::extra_operand;
    case FaultKind::MalformedOperand: return rule::malformed_operand;
    case FaultKind::BadLiteral: return unreadable_number;
    case FaultKind::UnclosedString: return unclosed_string;
    case FaultKind::MissingResult: return missing_result_id;
    case FaultKind::UnexpectedResult: return unexpected_result_id;
    default: return too_many_words;
  }
}

extern const Topic syntax_faults_topic{
    .rules = {&rule::unknown_enumerant, &rule::missing_operand, &rule::extra_operand, &rule::malformed_operand,
              &rule::instruction_too_long, &malformed_instruction, &rule::unknown_opcode, &unclosed_string,
              &missing_result_id, &unexpected_result_id, &rule::newer_than_grammar},
    .instruction = {on<SyntaxChecker, Needs::Nothing>(Opcodes::all).only(may_have_syntax_faults)}};

}  // namespace spvflow
