#include "analysis/syntax/encoder.h"

#include <fmt/format.h>

#include "analysis/base/sorting.h"
#include "analysis/base/spelling.h"
#include "analysis/grammar/operand_cursor.h"
#include "analysis/ir/views.h"
#include "analysis/syntax/fault_words.h"
#include "analysis/syntax/literals.h"
#include "analysis/syntax/spans.h"

namespace spvflow {
namespace {

// All that an encoding can take from one id.
struct Forms {
  Forms(Id id, const DefinitionOf& definition_of) {
    const Inst definition = definition_of(id);
    if (!definition) return;
    if (!definition.damaged()) as_type = number_declared_by(definition.words());
    if (const Inst type = definition.type() ? definition_of(definition.type()) : Inst();
        type && type.op() == Op::TypeInt && !type.damaged())
      as_selector = number_declared_by(type.words());
    if (definition.op() == Op::ExtInstImport) set = definition.code().instructions[definition.index()].set;
  }

  uint64_t packed() const {
    const std::optional<NumberType> number = as_type ? as_type : as_selector;
    if (!number) return set;
    const uint64_t encoding = number->encoding ? static_cast<uint16_t>(*number->encoding) + 1U : 0;
    return uint64_t{number->width} << 32 | encoding << 12 | static_cast<uint64_t>(number->kind) << 10 |
           (as_type ? 2U : 1U) << 8;
  }

  std::optional<NumberType> as_type;
  std::optional<NumberType> as_selector;
  uint8_t set = Grammar::unknown_set;
};

std::string nearest_entry(std::string_view written, const EntryTable& table) {
  Nearest nearest(written);
  for (const EntryTable::Spelling& spelling : table.spellings) nearest.offer(spelling.name);
  return nearest.best();
}

class Encoder {
 public:
  Encoder(Chunk& chunk, const DefinitionOf& definition_of) : chunk_(chunk), definition_of_(definition_of) {}

  void run() {
    chunk_.encoding_faults.clear();
    chunk_.bases.clear();
    for (const Inst inst : instructions_of(chunk_))
      if (inst.is(trait::typed_literal | trait::extended)) encode(inst);
    sort_each_once(chunk_.bases);
    if (changes_widths_) lay_out_again();
  }

 private:
  void encode(Inst inst) {
    const Id basis = encoding_basis(inst);
    if (!basis) return;
    if (chunk_.bases.empty() || chunk_.bases.back().id != basis)
      chunk_.bases.push_back({basis, forms_.emplace(basis, definition_of_).packed()});
    Instruction& instruction = chunk_.instructions[inst.index()];
    if (inst.is(trait::extended)) {
      instruction.set = forms_->set;
      encode_extended({inst});
    } else {
      for (const Operand operand : operands_from(inst, 1))
        if (operand.kind() == WordKind::Pending || operand.kind() == WordKind::TypedNumber)
          encode_number(operand, inst.op() == Op::Switch ? forms_->as_selector : forms_->as_type);
    }
    const auto kinds = std::span(chunk_.kinds).subspan(inst.first_word(), inst.words().size());
    instruction.set_trait(trait::pending, std::ranges::count(kinds, WordKind::Pending) > 0);
  }

  void set(Operand operand, WordKind kind, uint32_t word) {
    const size_t at = operand.inst.word_of(operand.position);
    chunk_.kinds[at] = kind;
    chunk_.own_words[at] = word;
  }

  // Always false. An instruction with a fault of its own gets no other.
  bool fault(FaultKind kind, Inst inst, Span span, std::string message, const std::string& replacement = "") {
    if (!replacement.empty()) message += fmt::format("; did you mean {}?", replacement);
    if (!inst.damaged())
      chunk_.encoding_faults.push_back({kind, inst.index(), span.begin, span.end, std::move(message), replacement});
    return false;
  }

  void encode_number(Operand literal, const std::optional<NumberType>& type) {
    const ParsedNumber number = type ? parse_number(text_of(literal), *type) : ParsedNumber();
    const bool is_encoded = type && number.problem.empty();
    if (!number.problem.empty()) fault(FaultKind::BadLiteral, literal.inst, literal, number.problem);
    set(literal, is_encoded ? WordKind::TypedNumber : WordKind::Pending, static_cast<uint32_t>(number.bits));
    const size_t next = literal.inst.word_of(literal.position) + 1;
    const bool was_long = next < chunk_.kinds.size() && chunk_.kinds[next] == WordKind::Continued;
    const bool is_long = is_encoded && type->word_count() == 2;
    if (is_long) high_words_.emplace_back(next - 1, static_cast<uint32_t>(number.bits >> 32));
    changes_widths_ = changes_widths_ || was_long || is_long;
  }

  void encode_extended(Extended extended) {
    // What follows a raw word is raw too, and the parser has encoded it.
    const auto placed = operands_from(extended.inst, extended.instruction().position) |
                        std::views::take_while([](Operand operand) { return operand.kind() != WordKind::Raw; });
    for (const Operand operand : placed)
      if (!operand.id() && operand.kind() != WordKind::Invalid && operand.kind() != WordKind::String)
        set(operand, WordKind::Pending, 0);
    const Operand name = extended.instruction();
    const ExtendedSet& of = extended.inst.set();
    if (!name || name.kind() == WordKind::Raw || name.kind() == WordKind::Invalid || !of.known() ||
        !encode_name(name, of))
      return;
    OperandCursor cursor(*chunk_.grammar, {});
    // Given by its number, an instruction takes any ids.
    cursor.take_extended(of, looks_numeric(text_of(name)) ? nullptr : extended.entry());
    for (const Operand operand : placed | std::views::drop(1))
      if (!encode_argument(name, operand, cursor)) return;
    if (cursor.needs_more() && !extended.inst.raw())
      fault(FaultKind::MissingOperand, extended.inst, Span(name).through(extended.inst),
            missing_operand_message(*chunk_.grammar, text_of(name), *cursor.expected()));
  }

  bool encode_name(Operand name, const ExtendedSet& of) {
    const std::string_view word = text_of(name);
    if (const Entry* entry = of.instructions.find(word)) {
      set(name, WordKind::ExtendedName, entry->number);
      return true;
    }
    // glslang's listings give a number in any set.
    if (const ParsedNumber number = parse_number(word, {}); number.problem.empty()) {
      set(name, WordKind::ExtendedName, static_cast<uint32_t>(number.bits));
      if (of.non_semantic) return true;
    }
    return fault(FaultKind::UnknownExtendedInstruction, name.inst, name,
                 fmt::format("{} is not an instruction of {}", in_backticks(word),
                             in_backticks(definition_of_(encoding_basis(name.inst)).string(0))),
                 nearest_entry(word, of.instructions));
  }

  bool encode_argument(Operand name, Operand operand, OperandCursor& cursor) {
    const OperandSpec* spec = cursor.expected();
    if (operand.kind() == WordKind::Invalid) return false;  // a hole
    if (spec && is_id(spec->kind) && operand.id()) {
      cursor.advance();
      return true;
    }
    const std::string_view word = text_of(operand);
    const auto refuse = [&](FaultKind kind, std::string message, const std::string& replacement = "") {
      return fault(kind, operand.inst, operand, std::move(message), replacement);
    };
    if (!spec)
      return refuse(FaultKind::ExtraOperand,
                    fmt::format("{} is one operand too many for {}", in_backticks(word), text_of(name)));
    if (spec->kind == WordKind::Integer && looks_numeric(word)) {
      const ParsedNumber number = parse_number(word, {});
      if (!number.problem.empty()) return refuse(FaultKind::BadLiteral, number.problem);
      set(operand, WordKind::Integer, static_cast<uint32_t>(number.bits));
      cursor.advance();
      return true;
    }
    if (!is_enumerant(spec->kind))
      return refuse(FaultKind::MalformedOperand,
                    fmt::format("the {} operand must be {}, not {}", spec->name,
                                is_id(spec->kind) ? "an id" : "a number", in_backticks(word)));
    const OperandKind& kind = chunk_.grammar->kind(spec->kind);
    const std::optional<uint32_t> number = number_named(*chunk_.grammar, spec->kind, word).number;
    if (!number)
      return refuse(FaultKind::UnknownEnumerant, fmt::format("{} is no {}", in_backticks(word), kind.name),
                    nearest_entry(word, kind.enumerants));
    set(operand, spec->kind, *number);
    return cursor.take(*number);
  }

  // Gives each long number its second word, and takes it from those that have become short.
  void lay_out_again() {
    const std::vector<uint32_t> words = std::exchange(chunk_.own_words, {});
    const std::vector<WordKind> kinds = std::exchange(chunk_.kinds, {});
    const std::vector<uint32_t> offsets = std::exchange(chunk_.offsets, {});
    const auto size = [&] { return static_cast<uint32_t>(chunk_.kinds.size()); };
    const auto put = [&](size_t old, WordKind kind, uint32_t word) {
      chunk_.own_words.push_back(word);
      chunk_.kinds.push_back(kind);
      chunk_.offsets.push_back(offsets[old]);
    };
    chunk_.operand_words.clear();
    auto high = high_words_.begin();
    for (size_t i = 0; i < chunk_.size(); ++i) {
      Instruction& instruction = chunk_.instructions[i];
      const uint32_t first = size();
      for (size_t old = instruction.first_word; old < chunk_.instructions[i + 1].first_word; ++old) {
        if (kinds[old] == WordKind::Continued &&
            (kinds[old - 1] == WordKind::TypedNumber || kinds[old - 1] == WordKind::Pending))
          continue;
        put(old, kinds[old], words[old]);
        if (high != high_words_.end() && high->first == old) put(old, WordKind::Continued, (high++)->second);
      }
      instruction.first_word = first;
      if (instruction.op != Op::RawWords)
        chunk_.own_words[first] = (size() - first) << spv::WordCountShift | static_cast<uint16_t>(instruction.op);
      chunk_.index_operands(instruction, size());
    }
    chunk_.instructions.back().first_word = size();
    chunk_.words = chunk_.own_words.data();
  }

  Chunk& chunk_;
  const DefinitionOf& definition_of_;
  std::optional<Forms> forms_;                           // of the last basis
  std::vector<std::pair<size_t, uint32_t>> high_words_;  // by where the low one is
  bool changes_widths_ = false;
};

}  // namespace

Id encoding_basis(Inst inst) {
  if (inst.is(trait::extended)) return Extended{inst}.set().id();
  return inst.is(trait::typed_literal) ? inst.id(0) : Id();
}

void encode_pending(Chunk& chunk, const DefinitionOf& definition_of) {
  if (chunk.traits & (trait::typed_literal | trait::extended)) Encoder(chunk, definition_of).run();
}

bool is_outdated(const EncodingBasis& basis, const DefinitionOf& definition_of) {
  return Forms(basis.id, definition_of).packed() != basis.form;
}

}  // namespace spvflow
