#include "analysis/syntax/assembler.h"

#include <fmt/format.h>

#include <unordered_set>

#include "analysis/base/characters.h"
#include "analysis/base/spelling.h"
#include "analysis/ir/float_format.h"
#include "analysis/ir/views.h"
#include "analysis/syntax/chunker.h"
#include "analysis/syntax/encoder.h"
#include "analysis/syntax/literals.h"
#include "analysis/syntax/spans.h"

namespace spvflow {
namespace {

// The first comment above the code that starts just as spirv-dis writes it.
MinorVersion version_in_comments(std::string_view text) {
  constexpr std::string_view opening = "; Version: 1.";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  for (text = trimmed(text); text.starts_with(';');
       text = trimmed(text.substr(std::min(text.size(), text.find('\n'))))) {
    if (!text.starts_with(opening)) continue;
    const std::string_view rest = text.substr(opening.size());
    if (std::min(rest.size(), rest.find_first_not_of("0123456789")) == 1 && rest[0] <= char{'0' + newest_version})
      return static_cast<MinorVersion>(rest[0] - '0');
  }
  return newest_version;
}

class Assembler {
 public:
  Assembler(const Grammar& grammar, const std::shared_ptr<const std::string>& text, const AssemblyOptions& options)
      : version_(options.version.value_or(version_in_comments(*text))), numbering_(options.numbering) {
    constexpr uint32_t chunk_bytes = 8192;
    for (Chunker chunker(grammar, text, chunk_bytes); !chunker.done();) chunks_.push_back(chunker.next(ids_));
    for (uint32_t i = 0; i < chunks_.size(); ++i) chunks_[i]->index = i;
    for (Table<Id, Inst>* table : {&types_, &values_, &imports_}) table->resize(ids_.size());
  }

  Assembled run() {
    for (const auto& chunk : chunks_)
      for (const Inst inst : instructions_of(*chunk)) record(inst);
    for (const auto& chunk : chunks_) {
      encode_pending(*chunk, [&](Id id) { return basis_for(id); });
      check(*chunk);
      chunk_start_ += static_cast<uint32_t>(chunk->text.size());
    }
    if (chunk_start_ == 0)
      result_.refusals.push_back({FaultKind::NotAnInstruction, {}, "there is no text to assemble"});
    if (result_.refusals.empty()) write();
    return std::move(result_);
  }

 private:
  // Types, values and imports are told apart, and of each only the first definition counts.
  Table<Id, Inst>* table_for(Inst inst) {
    if (!inst.result()) return nullptr;
    if (inst.is(trait::type)) return &types_;
    if (inst.op() == Op::ExtInstImport) return &imports_;
    return inst.is(trait::has_type) ? &values_ : nullptr;
  }

  void record(Inst inst) {
    if (Table<Id, Inst>* table = table_for(inst); table && !(*table)[inst.result()]) (*table)[inst.result()] = inst;
  }

  Inst basis_for(Id id) const {
    if (types_[id] && (number_declared_by(types_[id].words()) || !(imports_[id] || values_[id]))) return types_[id];
    return imports_[id] ? imports_[id] : values_[id];
  }

  void check(const Chunk& chunk) {
    std::vector<const SyntaxFault*> faults(chunk.size());
    for (const auto* list : {&chunk.encoding_faults, &chunk.faults})
      for (const SyntaxFault& fault : *list) faults[fault.instruction] = &fault;
    for (const Inst inst : instructions_of(chunk)) {
      const SyntaxFault* fault = faults[inst.index()];
      // spirv-as does not count a phi's operands in pairs.
      if (fault && fault->kind == FaultKind::MissingOperand && inst.op() == Op::Phi && inst.type()) fault = nullptr;
      if (fault) {
        refuse(fault->kind, {&chunk, fault->begin, fault->end}, fault->message);
      } else {
        check(inst);
      }
    }
  }

  void refuse(FaultKind kind, Span span, std::string message) {
    result_.refusals.push_back({kind, {chunk_start_ + span.begin, chunk_start_ + span.end}, std::move(message)});
  }

  void check(Inst inst) {
    const Availability& needs = inst.opcode().availability;
    const Table<Id, Inst>* table = table_for(inst);
    if (inst.op() == Op::PlainText) {
      refuse(FaultKind::NotAnInstruction, inst,
             fmt::format("{} is not an instruction; a comment starts with `;`", in_backticks(Span(inst).text())));
    } else if (needs.capabilities.empty() && needs.extensions.empty() && version_ < needs.first_version.value_or(0)) {
      refuse(FaultKind::WrongVersion, opcode_span(inst),
             fmt::format("{} needs SPIR-V 1.{}, and this is assembled for 1.{}", name_of(inst),
                         needs.first_version.value_or(0), version_));
    } else if (table && table != &values_ && (*table)[inst.result()] != inst) {
      refuse(FaultKind::Redefinition, head_span(inst), fmt::format("{} is already defined", ids_.name(inst.result())));
    } else if (inst.words().size() > Instruction::most_operands && inst.known()) {
      refuse(FaultKind::TooLong, opcode_span(inst),
             fmt::format("this instruction has {} words; the limit is {}", inst.words().size(),
                         Instruction::most_operands));
    } else if (inst.op() == Op::TypeInt || inst.op() == Op::TypeFloat) {
      check_number_type(inst);
    } else if (inst.op() == Op::ExtInstImport && inst.kind(0) == WordKind::String && !inst.set().known()) {
      refuse(FaultKind::UnknownExtendedInstruction, Operand{inst, 0},
             fmt::format("{} is not a known set of extended instructions", in_backticks(inst.string(0))));
    } else if (encoding_basis(inst)) {
      check_basis(inst, encoding_basis(inst));
    }
  }

  void check_number_type(Inst inst) {
    const std::optional<NumberType> type = number_declared_by(inst.words());
    if (!type) {
      refuse(FaultKind::MalformedOperand, inst,
             fmt::format("an {} cannot have {}", name_of(inst), counted(inst.words().size(), "word")));
    } else if (type->encoding && !float_format(*type)) {
      refuse(FaultKind::BadLiteral, inst, fmt::format("no float of {} bits has this encoding", type->width));
    }
  }

  // spirv-as reads the text once, so what an encoding rests on must stand above it.
  void check_basis(Inst inst, Id basis) {
    const auto above = [&](const Table<Id, Inst>& table, Id id) {
      return id && table[id] && table[id].comes_before(inst) ? table[id] : Inst();
    };
    const std::string name = ids_.name(basis);
    if (inst.is(trait::extended)) {
      if (!above(imports_, basis))
        refuse(FaultKind::UnknownExtendedInstruction, Extended{inst}.set(),
               fmt::format("{} is not the result of an OpExtInstImport above", name));
      else if (imports_[basis].kind(0) != WordKind::String)
        refuse(FaultKind::UnknownExtendedInstruction, Extended{inst}.set(),
               fmt::format("the name of {} is raw words, so it has no instructions", name));
      return;
    }
    const bool is_switch = inst.op() == Op::Switch;
    if (const WordKind first = inst.kind(is_switch ? 2 : 1);
        first != WordKind::TypedNumber && first != WordKind::Pending)
      return;
    const Inst selector = is_switch ? above(values_, basis) : Inst();
    const Inst type = above(types_, is_switch ? (selector ? selector.type() : Id()) : basis);
    if (type && (type.op() == Op::TypeInt || (type.op() == Op::TypeFloat && !is_switch))) return;
    refuse(FaultKind::BadLiteral, Operand{inst, 0},
           is_switch
               ? fmt::format("the literals take the type of {}, which must be a scalar integer that is defined above",
                             name)
               : fmt::format("{} needs a scalar integer or float type that is declared above, and {} is none",
                             name_of(inst), name));
  }

  void write() {
    Table<Id, std::optional<uint32_t>> numbers(ids_.size());
    std::unordered_set<uint32_t> kept;
    uint32_t bound = 1;
    for (const Id id : numbering_ == Numbering::KeepingNumbers ? numbers.indices() : IndexRange<Id>{0})
      if (const ParsedNumber number = parse_number(ids_.name(id).substr(1), {}); number.problem.empty()) {
        kept.insert(numbers[id].emplace(static_cast<uint32_t>(number.bits)));
        bound = std::max(bound, static_cast<uint32_t>(number.bits + 1));
      }
    uint32_t next = 1;
    const auto number_of = [&](Id id) {
      while (!numbers[id] && kept.contains(next)) ++next;
      return numbers[id] ? *numbers[id] : numbers[id].emplace(next++);
    };
    std::vector<uint32_t>& words = result_.words;
    words = {spv::MagicNumber, 0x10000 | version_ << 8, 0, 0, 0};
    for (const auto& chunk : chunks_)
      for (size_t i = 0; i < chunk->kinds.size(); ++i)
        words.push_back(is_id(chunk->kinds[i]) ? number_of(Id(chunk->words[i])) : chunk->words[i]);
    words[3] = std::max(bound, next);
  }

  const MinorVersion version_;
  const Numbering numbering_;
  IdTable ids_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  Table<Id, Inst> types_;
  Table<Id, Inst> values_;
  Table<Id, Inst> imports_;
  uint32_t chunk_start_ = 0;
  Assembled result_;
};

}  // namespace

Assembled assemble(const Grammar& grammar, std::string text, const AssemblyOptions& options) {
  return Assembler(grammar, std::make_shared<const std::string>(std::move(text)), options).run();
}

}  // namespace spvflow
