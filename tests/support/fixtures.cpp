#include "tests/support/fixtures.h"

#include <fmt/format.h>

#include "server/host/files.h"
#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace spvflow::testing {
namespace {

constexpr std::string_view hunk_break = "; …";

struct DiffLine {
  char mark;
  std::string text;
};

std::vector<DiffLine> line_diff(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  std::vector<std::vector<size_t>> common(before.size() + 1, std::vector<size_t>(after.size() + 1));
  for (size_t i = before.size(); i-- > 0;)
    for (size_t j = after.size(); j-- > 0;)
      common[i][j] = before[i] == after[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
  std::vector<DiffLine> lines;
  for (size_t i = 0, j = 0; i < before.size() || j < after.size();) {
    if (i < before.size() && j < after.size() && before[i] == after[j]) {
      lines.push_back({' ', before[i++]});
      ++j;
    } else if (i < before.size() && (j == after.size() || common[i + 1][j] >= common[i][j + 1])) {
      lines.push_back({'-', before[i++]});
    } else {
      lines.push_back({'+', after[j++]});
    }
  }
  return lines;
}

}  // namespace

std::string Fixture::rule() const { return split(path.filename().string(), '.')[0]; }

std::string Fixture::near_miss_module() const {
  std::string text = module;
  std::string from;
  std::string to;
  for (const std::string& line : split(near_miss.substr(near_miss.find('\n') + 1) + std::string(hunk_break), '\n')) {
    if (line == hunk_break) {
      const size_t at = text.find(from);
      if (at == std::string::npos) throw Failure(fmt::format("the near miss of {} does not apply", path.string()));
      text.replace(at, from.size(), std::exchange(to, ""));
      from.clear();
      continue;
    }
    if (line.at(2) != '+') from += line.substr(3) + "\n";
    if (line.at(2) != '-') to += line.substr(3) + "\n";
  }
  return text;
}

std::vector<Fixture> fixtures() {
  std::vector<Fixture> all;
  for (const auto& entry : std::filesystem::directory_iterator(SPVFLOW_SOURCE "/tests/fixtures")) {
    if (entry.path().extension() != ".spvasm") continue;
    const std::string file = read_file(entry.path());
    std::vector<std::string> lines = split(file.substr(0, file.find("; === ")), '\n');
    std::erase_if(lines, [](const std::string& line) {
      const size_t mark = line.find_first_not_of("; ");
      return line.starts_with(';') && mark != std::string::npos && (line[mark] == '^' || line[mark] == '-');
    });
    const std::string example = fmt::format("{}", fmt::join(lines, "\n"));
    const std::string near_miss = file.substr(std::min(file.size(), file.find("; === near miss")));
    all.push_back({entry.path(), example, example_module(example), near_miss});
  }
  std::ranges::sort(all, {}, &Fixture::path);
  return all;
}

std::string short_diff(const std::string& before, const std::string& after) {
  const std::vector<DiffLine> lines = line_diff(split(before, '\n'), split(after, '\n'));
  const auto is_changed = [&](size_t i) { return i < lines.size() && lines[i].mark != ' '; };
  std::string text;
  size_t next = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!is_changed(i - 1) && !is_changed(i) && !is_changed(i + 1)) continue;
    if (std::exchange(next, i + 1) != i && !text.empty()) text += fmt::format("{}\n", hunk_break);
    text += fmt::format("; {}{}\n", lines[i].mark, lines[i].text);
  }
  return text;
}

}  // namespace spvflow::testing
