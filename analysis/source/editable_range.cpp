#include "analysis/source/editable_range.h"

#include <fmt/format.h>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

std::string escaped(char c) {
  constexpr std::string_view special = "\n\r\t\"\\";
  if (const size_t at = special.find(c); at != std::string_view::npos) return {'\\', std::string_view("nrt\"\\")[at]};
  return static_cast<unsigned char>(c) < ' ' ? fmt::format("\\{:03o}", static_cast<int>(c)) : std::string(1, c);
}

// The file's edit for one that lies within the editable range.
Edit written(const EditableRange& editable, const SourceMap& map, std::string_view assembly, Range range,
             std::string_view text) {
  // The host's own text may lie between two lines, so an offset there maps to two places: before it and after it.
  const auto before_next = [&](uint32_t offset) { return map.in_file({offset, offset + 1}).begin; };
  const auto after_previous = [&](uint32_t offset) { return map.in_file({offset - 1, offset}).end; };
  const auto starts_line = [&](uint32_t offset) {
    return offset > editable.range.begin && assembly[offset - 1] == '\n';
  };
  const bool reaches_end = range.end == editable.range.end;
  const bool replaces_tail = reaches_end && starts_line(range.begin);

  Edit edit;
  edit.range.begin =
      replaces_tail || range.begin == editable.range.end ? after_previous(range.begin) : before_next(range.begin);
  if (range.begin == range.end) {
    edit.range.end = edit.range.begin;
  } else {
    edit.range.end = !reaches_end && starts_line(range.end) ? before_next(range.end) : after_previous(range.end);
  }
  if (replaces_tail && !text.empty()) edit.text = editable.line_start;
  for (const char& c : text) {
    edit.text += editable.spelling == EditableRange::Spelling::Escaped ? escaped(c) : std::string(1, c);
    if (c == '\n' && (!reaches_end || &c != &text.back())) edit.text += editable.line_start;
  }
  return edit;
}

}  // namespace

std::optional<std::vector<Edit>> map_edits_to_file(std::span<const EditableRange> editable_ranges, const SourceMap& map,
                                                   std::string_view assembly, std::span<const Edit> edits) {
  std::vector<Edit> result;
  for (size_t i = 0; i < edits.size();) {
    Edit edit = edits[i];
    for (++i; i < edits.size() && edits[i].range.begin == edit.range.end; ++i)
      edit = {{edit.range.begin, edits[i].range.end}, edit.text + edits[i].text};
    auto editable = std::ranges::upper_bound(editable_ranges, edit.range.begin, {},
                                             [](const EditableRange& some) { return some.range.begin; });
    if (editable == editable_ranges.begin() || edit.range.begin > (--editable)->range.end) return std::nullopt;
    if (!editable->terminator.empty() && contains(edit.text, editable->terminator)) return std::nullopt;
    while (edit.range.end > editable->range.end) {
      result.push_back(written(*editable, map, assembly, {edit.range.begin, editable->range.end}, edit.text));
      if (++editable == editable_ranges.end() || !editable->follows_comment) return std::nullopt;
      edit = {{editable->range.begin, edit.range.end}, ""};
    }
    result.push_back(written(*editable, map, assembly, edit.range, edit.text));
  }
  // The parts of a joined module may stand in any order.
  std::ranges::stable_sort(result, {}, [](const Edit& edit) { return edit.range.begin; });
  // Neighbours may both have claimed the host's text between two lines.
  for (uint32_t reached = 0; Edit & edit : result) {
    edit.range.begin = std::max(edit.range.begin, reached);
    reached = edit.range.end = std::max(edit.range.end, edit.range.begin);
  }
  return result;
}

}  // namespace spvflow
