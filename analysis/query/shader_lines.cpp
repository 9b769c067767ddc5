#include "analysis/query/shader_lines.h"

#include <charconv>

#include "analysis/model/model.h"
#include "analysis/source/lines.h"
#include "analysis/syntax/literals.h"

namespace spvflow {
namespace {

Inst sound_instruction(const Module& module, Id id) {
  const Definition& definition = module.definition(id);
  return definition.reliable() && definition.inst().sound() ? definition.inst() : Inst();
}

std::string string_named(const Module& module, Id id) {
  const Inst inst = sound_instruction(module, id);
  return inst && inst.op() == Op::String ? inst.string(0) : "";
}

// Empty unless it is a sound instruction of a debug set.
std::string_view debug_name(const Model& model, Inst inst) {
  if (!inst || !inst.is(trait::extended) || !inst.sound()) return {};
  const ExtendedSet& set = model.set_of({inst});
  const Entry* entry = set.debug_info ? Extended{inst}.entry() : nullptr;
  return entry ? entry->name : std::string_view();
}

Id argument_of(Inst extended, ptrdiff_t index) {
  const auto arguments = Extended{extended}.arguments();
  return index < std::ssize(arguments) ? arguments[index].id() : Id();
}

// The text of each file that the module holds, by the id of the file's name.
std::map<Id, std::string> source_texts(const Module& module) {
  constexpr size_t file_operand = 2;  // of OpSource, after the language and its version
  const Section& declarations = *module.sections().front();
  const Model model(module, declarations);
  std::map<Id, std::string> texts;
  Id file;
  for (const Inst inst : declarations.code) {
    const std::string_view debug = debug_name(model, inst);
    if (inst.op() == Op::Source) texts[file = inst.id(file_operand)] = inst.string(file_operand + 1);
    if (inst.op() == Op::SourceContinued) texts[file] += inst.string(0);
    if (debug == "DebugSource" && argument_of(inst, 1))
      texts[file = argument_of(inst, 0)] = string_named(module, argument_of(inst, 1));
    if (debug == "DebugSourceContinued") texts[file] += string_named(module, argument_of(inst, 0));
  }
  return texts;
}

// glslang puts lines of its own on top, and then `#line 1`.
std::unordered_map<uint32_t, std::string> numbered_lines(std::string_view text) {
  std::unordered_map<uint32_t, std::string> lines;
  for (uint32_t number = 1; !text.empty();) {
    const std::string_view line = trimmed(take_line(text));
    if (std::string_view rest = line;
        take_word(rest) != "#line" || std::from_chars(rest.data(), rest.data() + rest.size(), number).ec != std::errc())
      lines[number++] = line;
  }
  return lines;
}

}  // namespace

std::vector<ShaderLines::Mark> ShaderLines::marks_in(const Module& module, const Section& section) const {
  std::vector<Mark> marks;
  if (!(section.traits & (trait::line | trait::extended))) return marks;
  const Model model(module, section);
  // Compilers write a block's first line after its label and phis, and it stands for those too.
  Inst label;
  for (const Inst inst : section.code) {
    const std::string_view debug = debug_name(model, inst);
    const auto begin = [&] { return document_.range(label ? label : inst).begin; };
    if (inst.op() == Op::Line && inst.sound()) {
      marks.push_back({begin(), inst.id(0), inst.number(1).value_or(0)});
    } else if (debug == "DebugLine") {
      const Inst source = sound_instruction(module, argument_of(inst, 0));
      const Inst line = sound_instruction(module, argument_of(inst, 1));
      if (debug_name(model, source) == "DebugSource" && line && line.op() == Op::Constant)
        marks.push_back({begin(), argument_of(source, 0), NumberConstant{line}.literal().number().value_or(0)});
    } else if (inst.op() == Op::NoLine || debug == "DebugNoLine") {
      marks.push_back({document_.range(inst).begin, {}});
    } else if (inst.is(trait::terminator) && !marks.empty()) {
      marks.push_back({document_.range(inst).end, {}});
    }
    if (inst.op() != Op::Phi && debug != "DebugScope" && debug != "DebugNoScope")
      label = inst.op() == Op::Label ? inst : Inst();
  }
  return marks;
}

std::optional<ShaderLine> ShaderLines::at(uint32_t offset) {
  const Section& section = document_.section_at(offset);
  const Module& module = document_.module_of(section);
  const auto [marks, is_new] = marks_.try_emplace(&section);
  if (is_new) marks->second = marks_in(module, section);
  const auto later = std::ranges::upper_bound(marks->second, offset, {}, &Mark::offset);
  if (later == marks->second.begin()) return std::nullopt;
  const Mark& mark = later[-1];
  ShaderLine found{string_named(module, mark.file), mark.line};
  if (const Inst name = sound_instruction(module, mark.file); !name || name.op() != Op::String) return std::nullopt;

  const auto [sources, is_unread] = sources_.try_emplace(&module);
  if (is_unread)
    for (const auto& [file, text] : source_texts(module)) sources->second[file] = numbered_lines(text);
  const NumberedLines& lines = sources->second[mark.file];
  if (const auto line = lines.find(mark.line); line != lines.end()) found.text = line->second;
  if (const auto above = lines.find(mark.line - 1); above != lines.end()) found.text_above = above->second;
  return found;
}

}  // namespace spvflow
