#include "analysis/syntax/styled_disassembly.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/syntax/block_nesting.h"

namespace spvflow {
namespace {

namespace ink {
constexpr std::string_view result = "\x1b[34m";
constexpr std::string_view id = "\x1b[33m";
constexpr std::string_view number = "\x1b[31m";
constexpr std::string_view string = "\x1b[32m";
constexpr std::string_view offset = "\x1b[1;30m";
constexpr std::string_view none = "\x1b[0m";
}  // namespace ink

// Text that may have colours, which take no columns.
struct Inked {
  std::string text;
  size_t width = 0;

  void add(std::string_view visible) {
    text += visible;
    width += visible.size();
  }
  void pad(size_t blanks) { add(std::string(blanks, ' ')); }
};

// The parts of a module that `--comment` gives a heading.
std::string_view heading_of(Inst inst) {
  switch (inst.op()) {
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
    case Op::String:
    case Op::Name:
    case Op::MemberName:
    case Op::Line:
    case Op::NoLine:
    case Op::ModuleProcessed: return "Debug Information";
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString:
    case Op::MemberDecorate:
    case Op::MemberDecorateString:
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate: return "Annotations";
    default: return inst.is(trait::type) && inst.result() ? "Types, variables and constants" : "";
  }
}

class Styler {
 public:
  Styler(const Disassembly& disassembly, std::span<const uint32_t> words, const DisassemblyStyle& style)
      : binary_(disassembly.binary()),
        words_(words),
        style_(style),
        opcode_column_(style.no_indent ? 0 : usual_opcode_column) {}

  std::string run(const ChunkedText& text) {
    std::vector<Inst> body;
    for (size_t i = 0; i < text.count(); ++i)
      for (const Inst inst : instructions_of(text.chunk(i))) {
        if (inst.op() == Op::FunctionEnd) write_body(std::exchange(body, {}));
        if (inst.op() == Op::Label || !body.empty()) {
          body.push_back(inst);
        } else {
          write_line(inst, 0);
        }
      }
    write_body(body);
    return std::move(text_);
  }

 private:
  static constexpr size_t usual_opcode_column = 15;

  void write_body(std::span<const Inst> body) {
    constexpr size_t blanks_a_level = 2;
    // Where blocks are laid out anew, spirv-dis puts a heading for anything in them above them all.
    if (style_.comments && (style_.nested_indent || style_.reorder_blocks))
      for (const Inst inst : body) write_heading(inst);
    for (const auto& [code, depth] :
         nested_blocks(body, style_.reorder_blocks ? BlockOrder::Structured : BlockOrder::AsWritten)) {
      if (style_.nested_indent) text_ += '\n';
      for (const Inst inst : code)
        write_line(inst, style_.nested_indent ? blanks_a_level * (depth + (inst.op() == Op::Label ? 0 : 1)) : 0);
    }
  }

  void write_heading(Inst inst) {
    if (inst.op() == Op::Function) {
      text_ += fmt::format("\n{}{:{}}; Function {}\n", style_.nested_indent ? "\n" : "", "", opcode_column_,
                           inst.result() ? head_span(inst).text().substr(1) : "");
    } else if (const std::string_view heading = heading_of(inst);
               !heading.empty() && std::ranges::count(headings_, heading) == 0) {
      text_ += fmt::format("\n{:{}}; {}\n", "", opcode_column_, headings_.emplace_back(heading));
    }
  }

  void write_line(Inst inst, size_t nesting) {
    if (style_.unknown_as_numbers && inst.raw()) return write_numbers(inst, nesting);
    if (style_.comments) write_heading(inst);
    Inked line;
    if (inst.result()) {
      const std::string_view name = head_span(inst).text();
      use(ink::result, line);
      line.pad(opcode_column_ - std::min(opcode_column_, name.size() + std::string_view(" = ").size()));
      line.add(name);
      use(ink::none, line);
      line.add(" = ");
    } else {
      line.pad(opcode_column_);
    }
    line.pad(nesting);
    line.add(text_from(inst, inst.first_word(), 0));
    for (const Operand operand : operands_of(inst)) {
      line.add(" ");
      add_operand(operand, line);
    }
    text_ += line.text;
    write_remarks(line.width, remarks_on(inst));
    text_ += '\n';
  }

  void write_numbers(Inst inst, size_t nesting) {
    const std::span<const uint32_t> own = words_.subspan(place_of(inst), inst.words().size());
    text_ += fmt::format("{:{}}OpUnknown({}, {})", "", opcode_column_ + nesting, own[0] & spv::OpCodeMask, own.size());
    for (const uint32_t word : own.subspan(1)) text_ += fmt::format(" {}", word);
    text_ += "  ; an assembler will not count any id here towards the bound\n";
    remark_column_ = 0;
  }

  // What is written from this word up to the operand at `next`, or to the end of the instruction.
  static std::string_view text_from(Inst inst, size_t word, uint32_t next) {
    const Chunk& chunk = chunk_of(inst.code());
    size_t end = chunk.text.size();
    if (next < inst.operand_count()) {
      end = chunk.offsets[inst.word_of(next)];
    } else if (inst.index() + 1 < chunk.size()) {
      end = chunk.text.rfind('\n', head_span(Inst(&chunk, inst.index() + 1)).begin) + 1;
    }
    return chunk.text.substr(chunk.offsets[word], end - 1 - chunk.offsets[word]);
  }

  void add_operand(Operand operand, Inked& line) const {
    const std::string_view text = text_from(operand.inst, operand.inst.word_of(operand.position), operand.position + 1);
    if (text.starts_with('"')) {
      const std::string contents(text.substr(1, text.size() - 2));
      line.add("\"");
      use(ink::string, line);
      line.add(style_.shown_string ? style_.shown_string(contents) : contents);
      use(ink::none, line);
      line.add("\"");
    } else {
      if (!is_enumerant(operand.kind())) use(operand.id() ? ink::id : ink::number, line);
      line.add(text);
      if (operand.kind() >= WordKind::Integer && operand.kind() <= WordKind::TypedNumber) use(ink::none, line);
    }
    use(ink::none, line);
  }

  std::vector<std::string> remarks_on(Inst inst) {
    std::vector<std::string> remarks;
    if (style_.offsets) {
      Inked offset;
      use(ink::offset, offset);
      offset.add(fmt::format("{:#010x}", place_of(inst) * sizeof(uint32_t)));
      use(ink::none, offset);
      remarks.push_back(std::move(offset.text));
    }
    if (!style_.comments) return remarks;
    if (inst.op() == Op::Name && inst.id(0)) remarks.push_back(fmt::format("id %{}", binary_.number_of(inst.id(0))));
    if (inst.op() == Op::Decorate && inst.id(0)) {
      Inked decoration;
      for (const Operand operand : operands_from(inst, 1)) {
        if (operand.position > 1) decoration.add(" ");
        add_operand(operand, decoration);
      }
      decorations_[inst.id(0)].push_back(std::move(decoration.text));
    }
    if (const auto own = decorations_.find(inst.result()); own != decorations_.end())
      remarks.insert(remarks.end(), own->second.begin(), own->second.end());
    return remarks;
  }

  // The remarks of adjacent lines share a column, which moves to the right as long lines need.
  void write_remarks(size_t width, std::span<const std::string> remarks) {
    constexpr size_t first_column = 52;
    constexpr size_t last_shared_column = 256;
    constexpr size_t tab = 4;
    constexpr size_t least_gap = 2;
    if (remarks.empty()) {
      remark_column_ = 0;
      return;
    }
    const size_t column = std::max({first_column, remark_column_, (width + least_gap + tab - 1) / tab * tab});
    text_ += fmt::format("{:{}}; {}", "", column - width, fmt::join(remarks, ", "));
    remark_column_ = std::min(column, last_shared_column);
  }

  void use(std::string_view code, Inked& line) const {
    if (style_.colour) line.text += code;
  }
  size_t place_of(Inst inst) const { return static_cast<size_t>(inst.words().data() - binary_.words.data()); }

  const Binary& binary_;
  std::span<const uint32_t> words_;
  const DisassemblyStyle& style_;
  const size_t opcode_column_;
  size_t remark_column_ = 0;
  std::vector<std::string_view> headings_;
  std::map<Id, std::vector<std::string>> decorations_;
  std::string text_;
};

}  // namespace

std::string styled_instructions(const Disassembly& disassembly, const ChunkedText& text,
                                std::span<const uint32_t> words, const DisassemblyStyle& style) {
  return Styler(disassembly, words, style).run(text);
}

}  // namespace spvflow
