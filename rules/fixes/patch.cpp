#include "rules/fixes/patch.h"

#include <algorithm>

#include "rules/fixes/fixer.h"

namespace spvflow {

const ChunkedText& Patch::text() const { return fixer_.text(); }

uint32_t Patch::blank_run_start(uint32_t offset) const {
  while (offset > 0 && (text().at(offset - 1) == ' ' || text().at(offset - 1) == '\t')) --offset;
  return offset;
}

uint32_t Patch::blank_run_end(uint32_t offset) const {
  while (text().at(offset) == ' ' || text().at(offset) == '\t') ++offset;
  return offset;
}

std::optional<Range> Patch::own_lines(Inst inst) const {
  const Range range = text().range(inst.span());
  const uint32_t begin = blank_run_start(range.begin);
  const uint32_t after = blank_run_end(range.end);
  const uint32_t last_line = text().line_at(range.end);
  if (begin != text().line_around(range.begin).begin) return std::nullopt;
  if (after != text().line_range(last_line).end && text().at(after) != ';') return std::nullopt;
  return Range{begin, text().line_start(last_line + 1)};
}

std::string Patch::line_ending(Inst near) const {
  const uint32_t line = text().line_at(text().range(near.span()).begin);
  return text().at(text().line_range(line > 0 ? line - 1 : 0).end) == '\r' ? "\r\n" : "\n";
}

std::string Patch::aligned(Inst near, const std::string& instruction) const {
  const auto indentation = [&](Inst inst) {
    const uint32_t begin = text().line_around(text().range(inst.span()).begin).begin;
    return text().slice({begin, blank_run_end(begin)});
  };
  // The nearest instruction without a result shows where opcodes stand.
  Inst plain = near;
  for (int steps = 0; plain && plain.result() && steps < 64; ++steps) ++plain;
  std::string indent = indentation(near);
  if (plain && !plain.result()) {
    indent = indentation(plain);
  } else if (!indent.empty()) {
    indent.append(near.opcode_span().begin - near.span().begin, ' ');
  }
  if (!instruction.starts_with('%')) return indent + instruction;
  constexpr size_t least_column = 8;
  const bool results_hang = indent.size() >= least_column && indent.find('\t') == std::string::npos;
  if (!results_hang) return (near.result() ? indentation(near) : indent) + instruction;
  return indent.substr(std::min(indent.size(), instruction.find("= ") + 2)) + instruction;
}

Patch& Patch::replace(Span span, std::string text) {
  fix_.edits.push_back({this->text().range(span), std::move(text)});
  return *this;
}

Patch& Patch::remove(Inst inst) {
  const Range range = text().range(inst.span());
  const uint32_t after = blank_run_end(range.end);
  const std::optional<Range> lines = own_lines(inst);
  fix_.edits.push_back({lines && text().at(after) != ';' ? *lines : Range{range.begin, after}, ""});
  return *this;
}

Patch& Patch::remove(Inst first, Inst last) {
  for (const Inst inst : InstRange{first, last.next()}) {
    const uint32_t previous_end = inst == first ? UINT32_MAX : fix_.edits.back().range.end;
    Range& range = remove(inst).fix_.edits.back().range;
    if (previous_end < range.begin && text().slice({previous_end, range.begin}).find(';') == std::string::npos)
      range.begin = previous_end;
  }
  return *this;
}

Patch& Patch::remove_operands(Inst inst, size_t first, size_t count) {
  for (size_t operand = first; operand < first + count; ++operand) {
    const Range range = text().range(inst.operand_span(operand));
    fix_.edits.push_back({{blank_run_start(range.begin), range.end}, ""});
  }
  return *this;
}

Patch& Patch::append_operands(Inst inst, const std::string& text) {
  const uint32_t end = this->text().range(inst.span()).end;
  fix_.edits.push_back({{end, end}, " " + text});
  return *this;
}

Patch& Patch::insert_before(Inst inst, const std::string& instruction) {
  const uint32_t begin = text().range(inst.span()).begin;
  if (const uint32_t line = text().line_around(begin).begin; line == blank_run_start(begin)) {
    fix_.edits.push_back({{line, line}, aligned(inst, instruction) + line_ending(inst)});
  } else {
    fix_.edits.push_back({{begin, begin}, instruction + " "});
  }
  return *this;
}

// `lines` ends with a line ending.
Edit Patch::insertion_after(Inst inst, const std::string& lines) const {
  const uint32_t end = text().range(inst.span()).end;
  const uint32_t after = blank_run_end(end);
  const uint32_t line = text().line_at(end);
  const uint32_t line_end = text().line_range(line).end;
  if (after != line_end && text().at(after) != ';') return {{end, end}, line_ending(inst) + lines};
  const uint32_t next_line = text().line_start(line + 1);
  return {{next_line, next_line}, next_line == line_end ? line_ending(inst) + lines : lines};
}

Patch& Patch::insert_after(Inst inst, const std::string& instruction) {
  fix_.edits.push_back(insertion_after(inst, aligned(inst, instruction) + line_ending(inst)));
  return *this;
}

Patch& Patch::move_after(Inst anchor, Inst first, Inst last) {
  const std::optional<Range> top = own_lines(first);
  const std::optional<Range> bottom = own_lines(last);
  Range moved = text().range(first.span().through(last.span()));
  if (top && bottom) {
    const Inst above = first.chunk().section->previous(first);
    moved = {above ? text().line_start(text().line_at(text().range(above.span()).end) + 1) : top->begin, bottom->end};
  }
  std::string lines = text().slice(moved);
  if (!lines.ends_with('\n')) lines += line_ending(anchor);
  fix_.edits.push_back({moved, ""});
  fix_.edits.push_back(insertion_after(anchor, lines));
  return *this;
}

std::string Patch::fresh_id(const std::string& hint, Id like) {
  adds_ids_ = true;
  return fixer_.fresh_id(hint, like);
}

std::string Patch::undef(Id type) {
  const Module& module = fixer_.module();
  const auto [undef, is_new] = fixer_.surveyed_names().undefs.try_emplace(type);
  if (is_new) {
    const std::string type_name = module.ids.name(type);
    undef->second.name = fresh_id("%undef_" + type_name.substr(1), fixer_.typical_id());
    Inst anchor = module.sections().front()->previous({});
    if (module.sections().front()->is_function()) anchor = module.definition(type).inst();
    while (anchor.is(trait::line) && anchor.chunk().section->previous(anchor))
      anchor = anchor.chunk().section->previous(anchor);
    undef->second.declaration =
        insertion_after(anchor, aligned(anchor, undef->second.name + " = OpUndef " + type_name) + line_ending(anchor));
  }
  if (const std::optional<Edit>& declaration = undef->second.declaration) {
    adds_ids_ = true;
    fix_.declarations.push_back(*declaration);
  }
  return undef->second.name;
}

Fix Patch::finish() {
  if (adds_ids_) {
    const Fixer::Names& names = fixer_.surveyed_names();
    std::optional<Span> field = header_field(*fixer_.module().sections().front(), "Bound:");
    if (field && names.bound > 0) {
      field->end = field->begin +
                   static_cast<uint32_t>(std::min(field->text().size(), field->text().find_first_not_of("0123456789")));
      fix_.bound = {text().range(*field), names.next_number + names.named_count};
    }
  }
  return std::move(fix_);
}

}  // namespace spvflow
