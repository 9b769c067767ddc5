#include "server/cli/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "server/cli/terminal.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

using Lines = std::vector<std::string_view>;

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty())
    text.remove_prefix(lines.emplace_back(text.substr(0, std::min(text.size() - 1, text.find('\n')) + 1)).size());
  return lines;
}

// The old lines [first, last) give way to `added`.
struct LineChange {
  size_t first;
  size_t last;
  Lines added;
};

// Widens the edits to whole lines, less those that come out the same.
std::vector<LineChange> line_changes(std::string_view before, const Lines& old_lines, std::string_view after,
                                     std::span<const Edit> edits) {
  const auto line_at = [&](size_t offset) {
    const auto later = std::ranges::partition_point(
        old_lines, [&](std::string_view line) { return line.data() <= before.data() + offset; });
    return static_cast<size_t>(later - old_lines.begin() - 1);
  };
  const auto start_of = [&](size_t line) {
    return line < old_lines.size() ? static_cast<size_t>(old_lines[line].data() - before.data()) : before.size();
  };
  std::vector<LineChange> changes;
  size_t shift = 0;  // modulo 2^64, so it may be negative
  for (size_t i = 0; i < edits.size();) {
    LineChange change{line_at(edits[i].range.begin), line_at(edits[i].range.begin) + 1, {}};
    const size_t new_begin = start_of(change.first) + shift;
    for (; i < edits.size() && line_at(edits[i].range.begin) < change.last; ++i) {
      change.last = line_at(edits[i].range.end) + 1;
      shift += edits[i].text.size() - (edits[i].range.end - edits[i].range.begin);
    }
    change.added = lines_of(after.substr(new_begin, start_of(change.last) + shift - new_begin));
    for (; change.first < change.last && !change.added.empty() && change.added.back() == old_lines[change.last - 1];
         --change.last)
      change.added.pop_back();
    if (change.first < change.last || !change.added.empty()) changes.push_back(std::move(change));
  }
  return changes;
}

// Both tools refuse symlinks, `..` and `.`, so this is the real file: from the working folder, or else from the root.
std::string patched_path(std::string_view name) {
  namespace fs = std::filesystem;
  const fs::path whole = fs::absolute(platform::path_named(name));
  std::error_code error;
  const fs::path real = fs::exists(whole, error) ? platform::real_path(whole) : fs::weakly_canonical(whole, error);
  if (error) return std::string(name);
  const fs::path relative = real.lexically_relative(platform::real_path("."));
  return (relative.empty() || *relative.begin() == ".." ? real.relative_path() : relative).generic_string();
}

// As git writes it: a tab ends a name with spaces, and any stranger name is a C string.
std::string header_name(const std::string& path) {
  if (printable(path) == path && path.find_first_of("\"\\") == std::string::npos && !path.ends_with(' '))
    return path.find(' ') == std::string::npos ? path : path + '\t';
  std::string quoted = "\"";
  for (const unsigned char c : path)
    quoted +=
        c < ' ' || c > '~' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  return quoted + '"';
}

}  // namespace

std::string unified_diff(std::string_view name, const ChunkedText& before, std::span<const Edit> edits) {
  constexpr size_t context = 3;
  if (edits.empty()) return "";
  const std::string old_text = before.whole();
  const std::string new_text = edited(old_text, edits);
  const Lines old_lines = lines_of(old_text);
  const std::vector<LineChange> changes = line_changes(old_text, old_lines, new_text, edits);
  const std::string path = patched_path(name);
  std::string diff = fmt::format("--- {}\n+++ {}\n", header_name("a/" + path), header_name("b/" + path));
  size_t growth = 0;
  for (size_t i = 0; i < changes.size();) {
    std::string hunk;
    const auto add = [&](char mark, std::span<const std::string_view> lines) {
      for (const std::string_view line : lines)
        hunk += fmt::format("{}{}{}", mark, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    };
    const auto old = [&](size_t first, size_t last) { return std::span(old_lines).subspan(first, last - first); };
    const size_t first = changes[i].first - std::min(context, changes[i].first);
    const size_t new_first = first + growth;
    size_t at = first;
    for (; i < changes.size() && changes[i].first <= at + 2 * context; ++i) {
      add(' ', old(at, changes[i].first));
      add('-', old(changes[i].first, changes[i].last));
      add('+', changes[i].added);
      growth += changes[i].added.size() - (changes[i].last - changes[i].first);
      at = changes[i].last;
    }
    const size_t last = std::min(old_lines.size(), at + context);
    add(' ', old(at, last));
    diff +=
        fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, last - first, new_first + 1, last + growth - new_first, hunk);
  }
  return diff;
}

}  // namespace spvflow
