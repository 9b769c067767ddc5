#include "analysis/rewrite/patch.h"

#include <algorithm>

namespace spvflow {
namespace {

bool indents(char c) { return c == ' ' || c == '\t'; }

}  // namespace

uint32_t Patch::blank_run_start(uint32_t offset) const {
  while (offset > 0) {
    const size_t chunk = text().chunk_at(offset - 1);
    const std::string_view before = text().chunk(chunk).text.substr(0, offset - text().start(chunk));
    const auto blanks =
        static_cast<uint32_t>(std::ranges::find_if_not(before.rbegin(), before.rend(), indents) - before.rbegin());
    offset -= blanks;
    if (blanks < before.size()) break;
  }
  return offset;
}

uint32_t Patch::blank_run_end(uint32_t offset) const {
  while (offset < text().size()) {
    const size_t chunk = text().chunk_at(offset);
    const std::string_view after = text().chunk(chunk).text.substr(offset - text().start(chunk));
    const auto blanks = static_cast<uint32_t>(std::ranges::find_if_not(after, indents) - after.begin());
    offset += blanks;
    if (blanks < after.size()) break;
  }
  return offset;
}

std::optional<Range> Patch::own_lines(Inst inst) const {
  const Range range = text().range(inst);
  const uint32_t begin = blank_run_start(range.begin);
  const uint32_t after = blank_run_end(range.end);
  const uint32_t last_line = text().line_at(range.end);
  if (begin != text().line_around(range.begin).begin) return std::nullopt;
  if (after != text().line_range(last_line).end && text().at(after) != ';') return std::nullopt;
  return Range{begin, text().line_start(last_line + 1)};
}

std::string Patch::line_ending(Inst near) const {
  const uint32_t line = text().line_at(text().range(near).begin);
  return text().at(text().line_range(line > 0 ? line - 1 : 0).end) == '\r' ? "\r\n" : "\n";
}

std::string Patch::aligned(Inst near, const std::string& instruction) const {
  const auto indentation = [&](Inst inst) {
    const uint32_t begin = text().line_around(text().range(inst).begin).begin;
    return text().slice({begin, blank_run_end(begin)});
  };
  // The nearest instruction without a result shows where opcodes stand.
  Inst plain = near;
  for (int steps = 0; plain && plain.result() && steps < 64; ++steps) ++plain;
  const bool is_plain = plain && !plain.result();
  std::string indent = indentation(is_plain ? plain : near);
  if (!is_plain && !indent.empty()) indent.append(opcode_span(near).begin - Span(near).begin, ' ');
  if (!instruction.starts_with('%')) return indent + instruction;
  constexpr size_t least_column = 8;
  const bool results_hang = indent.size() >= least_column && indent.find('\t') == std::string::npos;
  if (!results_hang) return (near.result() ? indentation(near) : indent) + instruction;
  return indent.substr(std::min(indent.size(), instruction.find("= ") + 2)) + instruction;
}

Patch& Patch::replace(Span span, std::string text) {
  change_.edits.push_back({this->text().range(span), std::move(text)});
  return *this;
}

Patch& Patch::replace(Inst inst, const std::string& instruction) {
  const Range range = text().range(inst);
  const std::optional<Range> lines = own_lines(inst);
  change_.edits.push_back(lines ? Edit{{lines->begin, range.end}, aligned(inst, instruction)}
                                : Edit{range, instruction});
  return *this;
}

Patch& Patch::remove(Inst inst) {
  const Range range = text().range(inst);
  const uint32_t after = blank_run_end(range.end);
  const std::optional<Range> lines = own_lines(inst);
  change_.edits.push_back({lines && text().at(after) != ';' ? *lines : Range{range.begin, after}, ""});
  return *this;
}

Patch& Patch::remove(Inst first, Inst last) {
  for (const Inst inst : InstRange{first, last.next()}) {
    const uint32_t previous_end = inst == first ? UINT32_MAX : change_.edits.back().range.end;
    Range& range = remove(inst).change_.edits.back().range;
    if (previous_end < range.begin && text().slice({previous_end, range.begin}).find(';') == std::string::npos)
      range.begin = previous_end;
  }
  return *this;
}

Patch& Patch::remove(Operand operand) {
  const Range range = text().range(operand);
  change_.edits.push_back({{blank_run_start(range.begin), range.end}, ""});
  return *this;
}

Patch& Patch::append_operands(Inst inst, const std::string& text) {
  const uint32_t end = this->text().range(inst).end;
  change_.edits.push_back({{end, end}, " " + text});
  return *this;
}

Patch& Patch::insert_before(Inst inst, const std::string& instruction) {
  const uint32_t begin = text().range(inst).begin;
  if (const uint32_t line = text().line_around(begin).begin; line == blank_run_start(begin)) {
    change_.edits.push_back({{line, line}, aligned(inst, instruction) + line_ending(inst)});
  } else {
    change_.edits.push_back({{begin, begin}, instruction + " "});
  }
  return *this;
}

// `lines` ends with a line ending.
Edit Patch::insertion_after(Inst inst, const std::string& lines) const {
  const uint32_t end = text().range(inst).end;
  const uint32_t after = blank_run_end(end);
  const uint32_t line = text().line_at(end);
  const uint32_t line_end = text().line_range(line).end;
  if (after != line_end && text().at(after) != ';') return {{end, end}, line_ending(inst) + lines};
  const uint32_t next_line = text().line_start(line + 1);
  return {{next_line, next_line}, next_line == line_end ? line_ending(inst) + lines : lines};
}

Patch& Patch::insert_after(Inst inst, const std::string& instruction) {
  change_.edits.push_back(insertion_after(inst, aligned(inst, instruction) + line_ending(inst)));
  return *this;
}

Patch& Patch::declare_after(Inst inst, const std::string& instruction) {
  change_.declarations.push_back(insertion_after(inst, aligned(inst, instruction) + line_ending(inst)));
  return *this;
}

Patch& Patch::move_after(Inst anchor, Inst first, Inst last) {
  const std::optional<Range> top = own_lines(first);
  const std::optional<Range> bottom = own_lines(last);
  Range moved = text().range(Span(first).through(last));
  if (top && bottom) {
    const Inst above = first.section().previous(first);
    moved = {above ? text().line_start(text().line_at(text().range(above).end) + 1) : top->begin, bottom->end};
  }
  std::string lines = text().slice(moved);
  if (!lines.ends_with('\n')) lines += line_ending(anchor);
  change_.edits.push_back({moved, ""});
  moves_.push_back({moved, change_.edits.size()});
  change_.edits.push_back(insertion_after(anchor, lines));
  return *this;
}

std::string Patch::fresh_id(const std::string& hint, Id like) {
  adds_ids_ = true;
  // The text that is missing is unlikely to have a name that starts with this function's.
  const std::string prefix = editor_.is_partial() && function_.section().function_id() ? function_.name() + "_" : "%";
  return editor_.fresh_id(hint.starts_with(prefix) ? hint : prefix + hint.substr(1), like);
}

// Types and functions often have names where nothing else has, so a label shows the file's style best.
Id Patch::typical_id() const {
  return function_.size() > 0 ? function_.block(Graph::entry).label.result() : function_.section().function_id();
}

// Below all other declarations.
Edit Patch::declaration_of(const std::string& instruction) const {
  const Section& declarations = *editor_.module().sections().front();
  if (declarations.is_function() || !declarations.first()) {
    const Inst first = editor_.module().sections()[declarations.is_function() ? 0 : 1]->first();
    const uint32_t begin = text().range(first).begin;
    return {{begin, begin}, instruction + line_ending(first)};
  }
  Inst anchor = declarations.previous({});
  while (anchor.is(trait::line) && declarations.previous(anchor)) anchor = declarations.previous(anchor);
  return insertion_after(anchor, aligned(anchor, instruction) + line_ending(anchor));
}

std::string Patch::declared(const std::string& instruction, const std::string& hint) {
  ModuleEditor::Declared& declared = editor_.declaration(instruction);
  if (declared.name.empty()) {
    declared.name = fresh_id(hint, typical_id());
    declared.insertion = declaration_of(declared.name + " = " + instruction);
  }
  if (declared.insertion && declared_.insert(&declared).second) {
    adds_ids_ = true;
    change_.declarations.push_back(*declared.insertion);
  }
  return declared.name;
}

void Patch::carry_edits_with_moves() {
  std::ranges::sort(moves_, {}, &Move::from);
  std::vector<std::vector<Edit>> inner(moves_.size());
  std::vector<bool> is_inner(change_.edits.size());
  for (size_t i = 0; i < change_.edits.size(); ++i) {
    const Edit& edit = change_.edits[i];
    const auto move =
        std::ranges::partition_point(moves_, [&](const Move& some) { return some.from.end <= edit.range.begin; });
    if (move == moves_.end() || edit.range.begin <= move->from.begin) continue;
    is_inner[i] = true;
    const uint32_t base = move->from.begin;
    inner[static_cast<size_t>(move - moves_.begin())].push_back(
        {{edit.range.begin - base, edit.range.end - base}, edit.text});
  }
  for (size_t i = 0; i < moves_.size(); ++i) {
    if (inner[i].empty()) continue;
    const std::string old = text().slice(moves_[i].from);
    std::string& lines = change_.edits[moves_[i].insertion].text;
    lines.replace(lines.find(old), old.size(), edited(old, edits_of(Change{std::move(inner[i])})));
  }
  std::vector<Edit> outer;
  for (size_t i = 0; i < is_inner.size(); ++i)
    if (!is_inner[i]) outer.push_back(std::move(change_.edits[i]));
  change_.edits = std::move(outer);
}

Change Patch::finish() {
  if (!moves_.empty()) carry_edits_with_moves();
  if (shares_insertions_) {
    const auto is_insertion = [](const Edit& edit) { return edit.range.begin == edit.range.end; };
    std::ranges::copy_if(change_.edits, std::back_inserter(change_.declarations), is_insertion);
    std::erase_if(change_.edits, is_insertion);
  }
  if (const auto bound = adds_ids_ ? editor_.bound() : std::nullopt) change_.bound = {bound->first, bound->second};
  return std::move(change_);
}

}  // namespace spvflow
