#include "analysis/syntax/disassembly.h"

#include <fmt/format.h>

#include <cstring>

#include "analysis/base/spelling.h"
#include "analysis/ir/views.h"
#include "analysis/syntax/fault_words.h"
#include "analysis/syntax/friendly_names.h"
#include "analysis/syntax/lexer.h"
#include "analysis/syntax/operand_speller.h"
#include "analysis/syntax/spans.h"

namespace spvflow {
namespace {

std::string generator_name(uint32_t number) {
  constexpr auto registered = std::to_array<std::pair<uint32_t, std::string_view>>({
#include "generators.inc"
  });
  const auto found = std::ranges::find(registered, number, &std::pair<uint32_t, std::string_view>::first);
  return found == registered.end() ? fmt::format("Unknown({})", number) : std::string(found->second);
}

class TextWriter {
 public:
  TextWriter(const Binary& binary, IdNames names, ChunkedText& chunks)
      : binary_(binary), chunks_(chunks), speller_(binary.id_count()), names_(binary, speller_), id_names_(names) {}

  // None if the text would be too long with these names.
  std::optional<IdTable> write() {
    for (size_t i = 0; i < chunks_.count() && id_names_ == IdNames::Friendly; ++i)
      for (const Inst inst : instructions_of(chunks_.chunk(i))) {
        speller_.learn(inst);
        names_.learn(inst);
      }
    constexpr size_t usual_bytes_a_word = 12;
    text_.reserve(usual_bytes_a_word * binary_.words.size());
    std::vector<size_t> starts{0};
    write_header();
    for (size_t i = 0; i < chunks_.count(); ++i) {
      if (!write_chunk(chunks_.chunk(i), starts.back())) return std::nullopt;
      starts.push_back(text_.size());
    }
    const auto storage = std::make_shared<const std::string>(std::move(text_));
    for (size_t i = 0; i < chunks_.count(); ++i) {
      chunks_.chunk(i).storage = storage;
      chunks_.chunk(i).text = std::string_view(*storage).substr(starts[i], starts[i + 1] - starts[i]);
    }
    chunks_.measure();
    for (size_t i = 1; i < chunks_.count(); ++i)
      if (const Chunk& above = chunks_.chunk(i - 1); above.next_in_section)
        chunks_.chunk(i).offset_in_section = above.offset_in_section + static_cast<uint32_t>(above.text.size());
    IdTable ids;
    for (const Id id : IndexRange<Id>{static_cast<uint32_t>(binary_.id_count())})
      names_.given(id).empty() ? ids.intern(binary_.number_of(id)) : ids.intern(names_.given(id));
    return ids;
  }

 private:
  void write_header() {
    text_ += header_comments(binary_.words.first<header_words>());
    chunks_.chunk(0).comments.clear();
    for (const char* field : {"; Version:", "; Bound:"})
      chunks_.chunk(0).comments.push_back(static_cast<uint32_t>(text_.find(field)));
  }

  bool write_chunk(Chunk& chunk, size_t start) {
    chunk_ = &chunk;
    start_ = start;
    chunk.offsets.resize(chunk.kinds.size());
    for (const Inst inst : instructions_of(chunk)) {
      speller_.learn(inst);
      write_line(inst);
      if (id_names_ == IdNames::Friendly && text_.size() > max_document_size) return false;
    }
    return true;
  }

  void place(size_t word) { chunk_->offsets[word] = static_cast<uint32_t>(text_.size() - start_); }

  void write_id(Id id) {
    text_ += '%';
    if (const std::string_view name = names_.given(id); !name.empty()) {
      text_ += name;
    } else {
      const fmt::format_int number(binary_.number_of(id));
      text_.append(number.data(), number.size());
    }
  }

  void write_line(Inst inst) {
    constexpr size_t opcode_column = 15;
    constexpr size_t marks = std::string_view("% = ").size();
    if (const Id result = inst.result()) {
      const std::string_view name = names_.given(result);
      const size_t length = name.empty() ? fmt::format_int(binary_.number_of(result)).size() : name.size();
      text_.append(opcode_column - std::min(opcode_column, marks + length), ' ');
      place(inst.result_word());
      write_id(result);
      text_ += " = ";
    } else {
      text_.append(opcode_column, ' ');
    }
    place(inst.first_word());
    if (inst.known()) {
      text_ += name_of(inst);
    } else {
      text_ += fmt::format("OpUnknown({}, {})", inst.words()[0] & spv::OpCodeMask, inst.words().size());
    }
    // An assembler reads all that follows a raw word by its looks alone.
    bool is_raw = false;
    for (const Operand operand : operands_of(inst)) {
      text_ += ' ';
      place(inst.word_of(operand.position));
      if (operand.id()) {
        write_id(operand.id());
      } else if (is_raw = is_raw || !write_literal(operand); is_raw) {
        write_raw_words(operand);
      }
    }
    text_ += '\n';
  }

  // False, with nothing written, if it has no spelling.
  bool write_literal(Operand operand) {
    const std::string text = speller_.spell(operand);
    if (operand.kind() != WordKind::String) {
      text_ += text;
      return !text.empty();
    }
    // The bytes after its end mean nothing, but only raw words can keep them.
    const uint32_t last = chunk_->words[operand.inst.word_of(operand.position) + text.size() / 4];
    if (id_names_ == IdNames::Numbers && last >> 8 * (text.size() % 4) != 0) return false;
    text_ += '"';
    for (const char* rest = text.c_str(); *rest != '\0';) {
      const size_t plain = std::strcspn(rest, "\"\\");
      text_.append(rest, plain);
      rest += plain;
      if (*rest != '\0') text_ += {'\\', *rest++};
    }
    text_ += '"';
    return true;
  }

  void write_raw_words(Operand operand) {
    size_t word = operand.inst.word_of(operand.position);
    text_ += fmt::format("!{}", chunk_->words[word]);
    while (++word < chunk_->kinds.size() && chunk_->kinds[word] == WordKind::Continued)
      text_ += fmt::format(" !{}", chunk_->words[word]);
  }

  const Binary& binary_;
  ChunkedText& chunks_;
  OperandSpeller speller_;
  FriendlyNames names_;
  const IdNames id_names_;
  std::string text_;
  Chunk* chunk_ = nullptr;
  size_t start_ = 0;  // of its text
};

// The fault of an instruction whose operands are too few, or else too many.
SyntaxFault fault_in(const Chunk& chunk, Inst inst, const Binary::Shortfall* shortfall) {
  const std::string_view name = operation_of(inst).name;
  const auto fault = [&](FaultKind kind, size_t word, std::string message) {
    const uint32_t begin = chunk.offsets[word];
    return SyntaxFault{kind, inst.index(), begin, end_of_word(chunk.text, begin, Quotes::EndWithLine).end,
                       std::move(message)};
  };
  if (shortfall && !shortfall->missing)
    return fault(FaultKind::MissingResult, inst.first_word(), fmt::format("{} ends before its result id", name));
  if (shortfall) {
    const bool is_extended = inst.is(trait::extended) && Extended{inst}.entry() != nullptr;
    const uint32_t begin =
        chunk.offsets[is_extended ? inst.word_of(Extended{inst}.instruction().position) : inst.first_word()];
    const size_t next =
        inst.index() + 1 < chunk.size() ? chunk.offsets[inst.first_word() + inst.words().size()] : chunk.text.size();
    return {FaultKind::MissingOperand, inst.index(), begin, static_cast<uint32_t>(chunk.text.rfind('\n', next - 1)),
            missing_operand_message(inst.grammar(), name, *shortfall->missing)};
  }
  size_t extra = inst.first_word();
  while (chunk.kinds[extra] != WordKind::Invalid) ++extra;
  return fault(FaultKind::ExtraOperand, extra,
               fmt::format("`{}` is one operand too many for {}", chunk.words[extra], name));
}

void add_faults(const Binary& binary, ChunkedText& chunks) {
  auto next = binary.shortfalls.begin();
  for (uint32_t run = 0; run < chunks.count(); ++run)
    for (Chunk& chunk = chunks.chunk(run); const Inst inst : instructions_of(chunk))
      if (inst.damaged()) {
        const bool is_short = next != binary.shortfalls.end() && next->run == run && next->instruction == inst.index();
        chunk.faults.push_back(fault_in(chunk, inst, is_short ? &*next++ : nullptr));
      }
}

}  // namespace

std::string header_comments(std::span<const uint32_t, header_words> header) {
  const uint32_t version = header[1];
  const uint32_t generator = header[2];
  return fmt::format("; SPIR-V\n; Version: {}.{}\n; Generator: {}; {}\n; Bound: {}\n; Schema: {}\n",
                     version >> 16 & 0xFF, version >> 8 & 0xFF, generator_name(generator >> 16), generator & 0xFFFF,
                     header[3], header[4]);
}

Disassembly::Disassembly(Binary binary, IdNames names, ChunkedText& text)
    : binary_(std::move(binary)), names_(names), text_(text) {
  ChunkedText::Chunks chunks;
  chunks.reserve(binary_.runs.size());
  for (Code& run : binary_.runs) chunks.emplace_back(std::make_unique<Chunk>(std::move(run)))->disassembly = this;
  binary_.runs = std::vector<Code>();
  chunks.front()->starts_module = true;
  text.append(std::move(chunks));
  if (binary_.has_damaged_instructions) write();
}

IdTable Disassembly::write_text() const {
  std::optional<IdTable> ids = TextWriter(binary_, names_, text_).write();
  // A long name is repeated at each use.
  if (!ids) ids = TextWriter(binary_, IdNames::Numbers, text_).write();
  if (binary_.has_damaged_instructions) add_faults(binary_, text_);
  return std::move(ids).value_or(IdTable());
}

std::optional<uint32_t> Disassembly::word_at(uint32_t offset) const {
  write();
  const Chunk& chunk = text_.chunk(text_.chunk_at(offset));
  const auto all = instructions_of(chunk);
  const auto later =
      std::ranges::partition_point(all, [&](Inst inst) { return text_.range(head_span(inst)).begin <= offset; });
  if (later == all.begin()) return std::nullopt;
  return static_cast<uint32_t>(later[-1].words().data() - binary_.words.data());
}

}  // namespace spvflow
