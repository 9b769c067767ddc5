#include "analysis/query/completion.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/flow/wording.h"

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
  const uint32_t inst_end = inst ? reader.range(inst.span()).end : 0;
  const uint32_t gap_begin = std::clamp(inst_end, std::min(line.begin, offset), offset);
  if (text.slice({gap_begin, offset}).find(';') != std::string::npos || text.at(typing.word.begin) == '"')
    return std::nullopt;
  if (!inst || inst_end <= line.begin) return typing;
  if (inst.op() == Op::PlainText) return std::nullopt;
  const uint32_t start = text.start(inst.chunk().index);
  const auto operands = inst.operands();
  const auto before = std::ranges::partition_point(
      operands, [&](const Token& token) { return start + inst.span(token).end < typing.word.begin; });
  if (before != operands.end() && before->kind == TokenKind::String && start + before->offset < offset)
    return std::nullopt;
  // An id at the start of a line is a new result, though the instruction above may have read it as an operand.
  if (reader.range(inst.span()).begin < line.begin &&
      text.slice({line.begin, typing.word.begin}).find_first_not_of(" \t") == std::string::npos)
    return typing;
  typing.inst = inst;
  const Range opcode = reader.range(inst.opcode_span());
  if (inst.known() && opcode.end < typing.word.begin) typing.operand = static_cast<size_t>(before - operands.begin());
  if (!typing.operand && opcode.end < typing.word.begin && text.at(opcode.begin) != '=') return std::nullopt;
  return typing;
}

class IdSuggester {
 public:
  IdSuggester(Reader& reader, const Typing& typing, uint32_t offset, Completion& completion)
      : function_(reader.function(*typing.inst.chunk().section)),
        module_(reader.module_of(typing.inst)),
        inst_(typing.inst),
        block_(function_.block_of(inst_)),
        typed_(reader.document.text().slice({typing.word.begin, offset})),
        completion_(completion) {
    if (typed_.starts_with('%')) typed_.erase(0, 1);
  }

  void suggest(Operand operand, const OperandSpec& spec) {
    if (spec.category == Category::ResultType) return add_globals([](Inst inst) { return inst.is(trait::type); });
    if (inst_.op() == Op::Function) return add_globals([](Inst inst) { return inst.op() == Op::TypeFunction; });
    if (inst_.is(trait::extended) && operand == Extended{inst_}.set())
      return add_globals([](Inst inst) { return inst.op() == Op::ExtInstImport; });
    if (spec.name == "Function" || spec.name == "Entry Point") return add_functions();
    if (inst_.op() == Op::Phi) return add_phi_operands(*Phi::pair_with(operand), operand);
    if (is_label_operand(operand)) return add_labels();
    if (inst_.is(trait::annotation | trait::setting)) return add_everything();
    if (block_) add_dominating(block_, inst_);
    add_globals([&](Inst inst) { return !block_ || !inst.is(trait::type); });
  }

 private:
  static constexpr size_t most_suggestions = 300;

  void add(Inst definition) {
    const Id id = definition.result();
    if (!id || completion_.is_cut_short || (wanted_type_ && definition.type() != wanted_type_)) return;
    std::string name = module_.ids.name(id);
    if (name.find(typed_) == std::string::npos || !listed_.insert(id.value).second) return;
    const Id type = definition.is(trait::type) ? id : definition.type();
    std::string detail = type ? describe_type(function_.model(), type) : "";
    if (const std::string value = describe_constant(function_.model(), id); !value.empty()) detail += " = " + value;
    if (definition.op() == Op::Label && definition.chunk().section == &function_.section())
      if (const auto roles = describe_roles(function_, function_.block_of(definition)); !roles.empty())
        detail = roles[0];
    completion_.suggestions.push_back({std::move(name), role_of(definition.op()), std::move(detail), {}});
    completion_.is_cut_short = completion_.suggestions.size() == most_suggestions;
  }

  template <class Wanted>
  void add_globals(Wanted wanted) {
    const Section& globals = *module_.sections().front();
    if (globals.is_function()) return;
    for (const Inst inst : globals.code)
      if (inst.comes_before(inst_) && wanted(inst)) add(inst);
  }

  void add_functions() {
    for (const auto& section : module_.sections())
      if (section->is_function()) add(section->first());
  }

  void add_everything() {
    for (const auto& section : module_.sections())
      for (const Inst inst : section->code) add(inst);
  }

  // Those below first: most branches go forward.
  void add_labels() {
    for (size_t i = 1; block_ && i <= function_.size(); ++i)
      if (const BlockId block((block_.value + i) % function_.size()); block != Graph::entry)
        add(function_.block(block).label);
  }

  // Nearest first, from just above `stop`, and then the parameters.
  void add_dominating(BlockId block, Inst stop) {
    const Flow& flow = function_.flow();
    const Section& section = function_.section();
    for (; block && !completion_.is_cut_short; stop = {}) {
      const Block& current = function_.block(block);
      for (Inst inst = stop ? section.previous(stop) : function_.last(block); inst != current.label;
           inst = section.previous(inst))
        add(inst);
      // Dead code may use whatever its structure passes through.
      block = flow.reachable(block) ? flow.dominators().parent(block) : flow.structural_dominators().parent(block);
    }
    for (const Inst inst : InstRange{section.first(), function_.block(Graph::entry).label})
      if (inst.op() == Op::FunctionParameter) add(inst);
  }

  void add_phi_operands(Phi::Incoming pair, Operand typed) {
    if (!block_) return;
    const auto all = function_.flow().predecessors(block_);
    std::unordered_set<uint32_t> taken;
    for (const Phi::Incoming other : Phi{inst_}.incoming())
      if (other != pair) taken.insert(function_.labelled(other.parent.id()).value);
    std::vector<BlockId> parents(all.begin(), all.end());
    std::erase_if(parents, [&](BlockId parent) { return taken.contains(parent.value); });
    if (typed == pair.parent) {
      for (const BlockId parent : parents) add(function_.block(parent).label);
      return;
    }
    if (const BlockId named = function_.labelled(pair.parent.id())) parents = {named};
    wanted_type_ = inst_.type();
    for (const BlockId parent : std::span(parents).first(std::min<size_t>(parents.size(), 8)))
      add_dominating(parent, {});
    add_globals([](Inst /*inst*/) { return true; });
  }

  const Function& function_;
  const Module& module_;
  Inst inst_;
  BlockId block_;
  Id wanted_type_;
  std::string typed_;
  std::unordered_set<uint32_t> listed_;
  Completion& completion_;
};

void add_entries(std::span<const Entry> entries, Completion& completion) {
  for (const Entry& entry : entries)
    completion.suggestions.push_back({std::string(entry.name), Role::Enumerant, describe_entry(entry), {}});
}

void add_opcodes(const Typing& typing, Completion& completion) {
  const bool after_result = typing.inst && typing.inst.result();
  for (const bool fitting : {true, false})
    for (const auto& [name, op] : grammar::opcode_names())
      if ((has(op, trait::has_result) == after_result) == fitting && (fitting || !after_result))
        completion.suggestions.push_back(
            {std::string(name), Role::Opcode, describe_opcode(op), grammar::opcode(op).operands});
}

}  // namespace

Completion complete_at(Reader& reader, uint32_t offset) {
  const std::optional<Typing> typing = typing_at(reader, offset);
  if (!typing) return {};
  Completion completion{typing->word};
  if (!typing->operand) {
    if (reader.document.text().at(typing->word.begin) != '%') add_opcodes(*typing, completion);
    return completion;
  }
  const Model model = reader.model_at(typing->inst);
  const OperandSpec* spec = cursor_after(model, typing->inst, *typing->operand).expected();
  if (!spec) return completion;
  if (spec->category <= Category::Id) {
    IdSuggester(reader, *typing, offset, completion)
        .suggest({typing->inst, static_cast<uint32_t>(*typing->operand)}, *spec);
  } else if (spec->category == Category::ExtendedName) {
    add_entries(model.set_of({typing->inst}).instructions, completion);
  } else if (spec->category == Category::SpecOpcode) {
    for (const auto& [name, op] : grammar::opcode_names())
      if (grammar::is_specializable(op))
        completion.suggestions.push_back({std::string(name.substr(2)), Role::Enumerant, "", {}});
  } else {
    add_entries(spec->kind().enumerants, completion);
  }
  return completion;
}

std::optional<CallSignature> signature_at(const Reader& reader, uint32_t offset) {
  const std::optional<Typing> typing = typing_at(reader, offset);
  if (!typing || !typing->operand) return std::nullopt;
  const Inst inst = typing->inst;
  const Model model = reader.model_at(inst);
  const Entry& opcode = grammar::opcode(inst.op());
  const OperandSpec* expected = cursor_after(model, inst, *typing->operand).expected();
  const auto holds_expected = [&](const Entry& entry) {
    return std::ranges::any_of(entry.operands, [&](const OperandSpec& spec) { return &spec == expected; });
  };
  // Past an enumerant or an extended instruction's name, the operands are its own.
  const Entry* entry = &opcode;
  if (const Entry* extended = inst.is(trait::extended) ? Extended{inst}.entry_in(model.set_of({inst})) : nullptr;
      extended && *typing->operand > Extended{inst}.instruction().position)
    entry = extended;
  for (size_t i = std::min<size_t>(*typing->operand, 16); i-- > 0 && expected && !holds_expected(*entry);)
    if (const OperandSpec* spec = cursor_after(model, inst, i).expected())
      if (const Entry* named = grammar::find(spec->kind().enumerants, inst.operand_span(i).text())) entry = named;
  CallSignature signature{entry == &opcode ? describe_opcode(inst.op()) : describe_entry(*entry),
                          {},
                          entry->operands.size(),
                          describe_availability(entry->availability)};
  for (const OperandSpec& spec : entry->operands) {
    if (&spec == expected) signature.active = signature.parameters.size();
    signature.parameters.push_back(describe_operand(spec));
  }
  return signature;
}

}  // namespace spvflow
