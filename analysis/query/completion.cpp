#include "analysis/query/completion.h"

#include <algorithm>

#include "analysis/query/id_suggestions.h"

#include "analysis/query/operands.h"
#include "analysis/syntax/lexer.h"

namespace spvflow {
namespace {

// Where the cursor is in the instruction being typed.
struct Typing {
  Range word;
  Inst inst;                      // none at the start of a line
  std::optional<size_t> operand;  // none at the opcode
};

// Nothing in a comment or a string.
std::optional<Typing> typing_at(const Reader& reader, uint32_t offset) {
  constexpr uint32_t longest_word = 256;
  const ChunkedText& text = reader.document.text();
  if (!reader.document.is_editable()) return std::nullopt;
  const Range line = text.line_around(offset);
  const auto in_word = [&](uint32_t at) { return !is_blank(text.at(at)) && text.at(at) != '|' && text.at(at) != ';'; };
  Typing typing{{offset, offset}};
  while (typing.word.begin > line.begin && offset - typing.word.begin < longest_word && in_word(typing.word.begin - 1))
    --typing.word.begin;
  while (typing.word.end < line.end && typing.word.end - offset < longest_word && in_word(typing.word.end))
    ++typing.word.end;

  const Inst inst = typing.word.begin > 0 ? reader.instruction_before(typing.word.begin - 1) : Inst();
  const uint32_t inst_end = inst ? reader.range(inst).end : 0;
  const uint32_t gap_begin = std::clamp(inst_end, std::min(line.begin, offset), offset);
  if (text.slice({gap_begin, offset}).find(';') != std::string::npos || text.at(typing.word.begin) == '"')
    return std::nullopt;
  if (!inst || inst_end <= line.begin) return typing;
  if (inst.op() == Op::PlainText) return std::nullopt;
  const uint32_t start = text.start(inst.code().index);
  const auto operands = operands_of(inst);
  const auto before = std::ranges::partition_point(
      operands, [&](Operand operand) { return start + Span(operand).end < typing.word.begin; });
  if (before != operands.end() && (*before).kind() == WordKind::String && start + Span(*before).begin < offset)
    return std::nullopt;
  // An id at the start of a line is a new result, though the instruction above may have read it as an operand.
  if (reader.range(inst).begin < line.begin &&
      text.slice({line.begin, typing.word.begin}).find_first_not_of(" \t") == std::string::npos)
    return typing;
  typing.inst = inst;
  const Range opcode = reader.range(opcode_span(inst));
  if (inst.known() && opcode.end < typing.word.begin) typing.operand = static_cast<size_t>(before - operands.begin());
  if (!typing.operand && opcode.end < typing.word.begin && text.at(opcode.begin) != '=') return std::nullopt;
  return typing;
}

void add_entries(const EntryTable& table, Completion& completion) {
  for (const auto& [name, entry] : table.spellings)
    completion.suggestions.push_back({std::string(name), Role::Enumerant, describe_entry(table.entries[entry]), {}});
}

void add_opcodes(const EntryTable& opcodes, const Typing& typing, Completion& completion) {
  const bool after_result = typing.inst && typing.inst.result();
  for (const bool fitting : {true, false})
    for (const auto& [name, place] : opcodes.spellings)
      if (const Entry& opcode = opcodes.entries[place];
          (opcode.is(trait::has_result) == after_result) == fitting && (fitting || !after_result))
        completion.suggestions.push_back({std::string(name), Role::Opcode, describe_opcode(opcode), opcode.operands});
}

}  // namespace

Completion complete_at(Reader& reader, uint32_t offset) {
  const std::optional<Typing> typing = typing_at(reader, offset);
  if (!typing) return {};
  Completion completion{typing->word};
  if (!typing->operand) {
    if (reader.document.text().at(typing->word.begin) != '%') {
      add_opcodes(reader.document.hint().grammar().opcodes, *typing, completion);
    } else {
      suggest_results(reader, offset, completion);
    }
    return completion;
  }
  const Model model = reader.model_at(typing->inst);
  const OperandSpec* spec = cursor_after(model, typing->inst, *typing->operand).expected();
  if (!spec) return completion;
  if (is_id(spec->kind)) {
    suggest_ids(reader, {typing->inst, static_cast<uint32_t>(*typing->operand)}, *spec, offset, completion);
  } else if (typing->inst.op() == Op::ExtInstImport) {
    for (const std::string& name : model.grammar().import_names())
      completion.suggestions.push_back({'"' + name + '"', Role::Enumerant, "", {}});
  } else if (spec->kind == WordKind::ExtendedName) {
    add_entries(model.set_of({typing->inst}).instructions, completion);
  } else if (spec->kind == WordKind::SpecOpcode) {
    for (const Entry& opcode : model.grammar().opcodes.entries)
      if (opcode.is(trait::specializable))
        completion.suggestions.push_back({std::string(opcode.name.substr(2)), Role::Enumerant, "", {}});
  } else {
    add_entries(model.grammar().kind(spec->kind).enumerants, completion);
  }
  return completion;
}

std::optional<SignatureHelp> signature_help_at(const Reader& reader, uint32_t offset) {
  const std::optional<Typing> typing = typing_at(reader, offset);
  if (!typing || !typing->operand) return std::nullopt;
  const Inst inst = typing->inst;
  const Model model = reader.model_at(inst);
  const Entry& opcode = inst.opcode();
  const OperandSpec* expected = cursor_after(model, inst, *typing->operand).expected();
  const auto holds_expected = [&](const Entry& entry) {
    return std::ranges::any_of(entry.operands, [&](const OperandSpec& spec) { return &spec == expected; });
  };
  // Past an enumerant or an extended instruction's name, the operands are its own.
  const Entry* entry = &opcode;
  if (const Entry* extended = inst.is(trait::extended) ? Extended{inst}.entry() : nullptr;
      extended && *typing->operand > Extended{inst}.instruction().position)
    entry = extended;
  for (size_t i = std::min<size_t>(*typing->operand, 16); i-- > 0 && expected && !holds_expected(*entry);)
    if (const OperandSpec* spec = cursor_after(model, inst, i).expected())
      if (const Entry* named =
              model.grammar().kind(spec->kind).enumerants.find(text_of({inst, static_cast<uint32_t>(i)})))
        entry = named;
  SignatureHelp help{entry == &opcode ? describe_opcode(opcode) : describe_entry(*entry),
                     {},
                     entry->operands.size(),
                     describe_details(model.grammar(), *entry)};
  for (const OperandSpec& spec : entry->operands) {
    if (&spec == expected) help.active = help.parameters.size();
    help.parameters.push_back(describe_operand(spec));
  }
  return help;
}

}  // namespace spvflow
