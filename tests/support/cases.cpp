#include "tests/support/cases.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <set>

#include "analysis/base/characters.h"
#include "analysis/base/enum_set.h"
#include "analysis/model/module_order.h"
#include "analysis/syntax/id_table.h"
#include "rules/engine/vuids.h"
#include "server/host/files.h"
#include "tests/support/generator.h"

namespace spvflow::testing {
namespace {

constexpr std::string_view case_heading = "=== ";
constexpr std::string_view expectation = "--> ";
constexpr std::string_view further_vuid = "; Also breaks ";

enum class CaseSide : uint8_t { Wrong, Right };

// Each `{wrong => right}` becomes one of the two.
std::string side_of(std::string text, CaseSide side) {
  for (size_t arrow = 0; (arrow = text.find("=>")) != std::string::npos;) {
    const size_t open = text.rfind('{', arrow);
    const size_t close = text.find('}', arrow);
    if (open == std::string::npos || close == std::string::npos) throw Failure("a slip lacks a brace: " + text);
    const std::string chosen =
        side == CaseSide::Wrong ? text.substr(open + 1, arrow - open - 1) : text.substr(arrow + 2, close - arrow - 2);
    text.replace(open, close + 1 - open, trimmed(chosen));
  }
  return text;
}

struct CaseLine {
  std::string text;
  std::string result;
  Op op;
};

std::vector<CaseLine> instructions_in(const std::string& text) {
  std::vector<CaseLine> lines;
  for (const std::string& written : split(text, '\n')) {
    const std::string line(trimmed(written));
    if (line.empty() || line.starts_with(';')) continue;
    const std::vector<std::string> words = split(line, ' ');
    const bool has_result = words.size() > 2 && words[1] == "=";
    lines.push_back({line, has_result ? words[0] : "", find_opcode(words[has_result ? 2 : 0])});
  }
  return lines;
}

// What the case has of its own takes the place of the file's.
std::vector<CaseLine> merged(const std::string& common, const std::string& own) {
  const std::vector<CaseLine> added = instructions_in(own);
  const auto has = [&](Op op) { return std::ranges::count(added, op, &CaseLine::op) > 0; };
  std::vector<CaseLine> lines = instructions_in(common);
  std::erase_if(lines, [&](const CaseLine& line) {
    return (line.op == Op::MemoryModel && has(Op::MemoryModel)) ||
           (is_one_of(line.op, Op::EntryPoint, Op::ExecutionMode) && has(Op::EntryPoint)) ||
           std::ranges::count(added, "-" + line.text, &CaseLine::text) > 0;
  });
  std::set<std::string> placed;
  for (const CaseLine& line : added) {
    if (line.text.starts_with('-')) continue;
    const auto old = line.result.empty() || !placed.insert(line.result).second
                         ? lines.end()
                         : std::ranges::find(lines, line.result, &CaseLine::result);
    (old == lines.end() ? lines.emplace_back() : *old) = line;
  }
  return lines;
}

std::string module_of(const std::vector<CaseLine>& lines, const std::string& options) {
  std::map<ModulePart, std::string> parts;
  std::string body;
  std::string functions;
  std::string graphs;
  bool in_function = false;
  bool has_main = false;
  for (const CaseLine& line : lines) {
    in_function = in_function || line.op == Op::Function;
    has_main = has_main || line.result == "%main";
    const bool is_local = has(line.op, trait::variable) && std::ranges::count(split(line.text, ' '), "Function") > 0;
    if (!graphs.empty() || is_one_of(line.op, Op::GraphEntryPointARM, Op::GraphARM)) {
      graphs += line.text + '\n';
    } else if (line.text.starts_with("global ")) {
      parts[ModulePart::Globals] += line.text.substr(line.text.find(' ') + 1) + '\n';
    } else if (const std::optional<ModulePart> part = part_of(line.op); part && !is_local && !in_function) {
      parts[*part] += line.text + '\n';
    } else {
      (in_function ? functions : body) += line.text + '\n';
    }
    in_function = in_function && line.op != Op::FunctionEnd;
  }
  std::string text = fmt::format("; With --target-env {}\n", options);
  for (const auto& [part, instructions] : parts) text += instructions;
  if (has_main) return text + functions;
  const std::vector<CaseLine> code = instructions_in(body);
  const bool is_closed = !code.empty() && has(code.back().op, trait::terminator);
  return fmt::format("{}{}%main = OpFunction %void None %fn\n%entry = OpLabel\n{}{}OpFunctionEnd\n{}", text, functions,
                     body, is_closed ? "" : "OpReturn\n", graphs);
}

CaseFile read_cases(const std::filesystem::path& path) {
  CaseFile file{path};
  const std::vector<std::string> lines = split(read_file(path), '\n');
  constexpr std::string_view setting = "; With --target-env ";
  std::string common;
  std::string usual_options = "spv1.6";
  size_t at = 0;
  for (; at < lines.size() && !lines[at].starts_with(case_heading); ++at) {
    if (lines[at].starts_with(setting)) usual_options = lines[at].substr(setting.size());
    common += lines[at] + '\n';
  }
  while (at < lines.size()) {
    const std::string heading = lines[at].substr(case_heading.size());
    Case& made = file.cases.emplace_back(Case{at, heading.substr(0, heading.find(' '))});
    const std::string options = heading == made.code ? usual_options : heading.substr(made.code.size() + 1);
    std::string own;
    for (++at; at < lines.size() && !lines[at].starts_with(case_heading); ++at) {
      if (lines[at].starts_with(expectation)) {
        made.message = lines[at].substr(expectation.size());
      } else if (lines[at].starts_with(further_vuid)) {
        made.also_breaks.push_back(lines[at].substr(further_vuid.size()));
      } else {
        own += lines[at] + '\n';
      }
    }
    made.wrong = module_of(merged(common, side_of(own, CaseSide::Wrong)), options);
    made.right = module_of(merged(common, side_of(own, CaseSide::Right)), options);
  }
  return file;
}

}  // namespace

void CaseFile::update() const {
  std::vector<std::string> lines = split(read_file(path), '\n');
  for (const Case& one : cases) lines[one.line] += fmt::format("\n{}{}", expectation, one.message);
  std::erase_if(lines, [](const std::string& line) { return line.starts_with(expectation); });
  std::ofstream(path) << fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::vector<CaseFile> case_files(const std::string& folder) {
  const char* wanted = std::getenv("SPVFLOW_FILE");
  std::vector<CaseFile> files;
  for (const auto& entry : std::filesystem::directory_iterator(SPVFLOW_SOURCE "/tests/" + folder))
    if (entry.path().extension() == ".txt" &&
        (!wanted || entry.path().stem().string().find(wanted) != std::string::npos))
      files.push_back(read_cases(entry.path()));
  std::ranges::sort(files, {}, &CaseFile::path);
  return files;
}

std::vector<std::string> vuids_in(std::string_view text) {
  std::vector<std::string> vuids;
  for (size_t start = 0; (start = text.find("VUID-", start)) != std::string_view::npos;) {
    size_t end = start;
    while (end < text.size() && (text[end] == '-' || is_id_character(text[end]))) ++end;
    if (const std::string_view word = text.substr(start, end - start); is_vuid(word)) vuids.emplace_back(word);
    start = end;
  }
  return vuids;
}

}  // namespace spvflow::testing
