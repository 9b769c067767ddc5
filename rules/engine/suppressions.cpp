#include "rules/engine/suppressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/base/characters.h"
#include "analysis/query/shader_lines.h"
#include "rules/core/pipeline_rules.h"
#include "rules/core/topic.h"
#include "rules/engine/places.h"
#include "rules/engine/registry.h"
#include "rules/engine/vuids.h"

namespace spvflow {

const Rule rule::bad_allow{
    "bad-allow", Severity::Warning, "A `; spvflow:` comment that cannot be understood.",
    "The forms are `allow(RULE, ...)` and `allow-file(RULE, ...)`, and a reason may follow them. A misspelt rule silences nothing.",
    R"(
%entry = OpLabel
         OpReturn ; spvflow: allow(dead-after-brake))"};

const Rule rule::unused_allow{"unused-allow", Severity::Hint, "An `allow` comment that silences nothing.",
                              "The finding is gone or has moved, and the comment would hide the next one.",
                              R"(
%entry = OpLabel
         OpReturn ; spvflow: allow(dead-after-break))"};

extern const Topic allow_comments_topic{.rules = {&rule::bad_allow, &rule::unused_allow}};

namespace {

const DiagnosticCode malformed_allow{rule::bad_allow, "malformed"};
const DiagnosticCode allow_without_rule{rule::bad_allow, "no-rule"};
const DiagnosticCode allow_of_unknown_rule{rule::bad_allow, "unknown-rule"};

constexpr std::string_view allow_prefix = "spvflow:";

void read_comment(Span comment, std::vector<Allow>& allows, std::vector<Finding>& findings) {
  std::string_view rest = comment.text();
  // It may follow another comment on its line, such as those of spirv-dis.
  while (!rest.starts_with(allow_prefix)) {
    const size_t next = rest.find_first_not_of("; \t", rest.find(';'));
    if (next == std::string_view::npos) return;
    rest.remove_prefix(next);
  }
  rest.remove_prefix(allow_prefix.size());
  const size_t open = rest.find('(');
  const size_t close = rest.find(')');
  const std::string_view verb = trimmed(rest.substr(0, open));
  if (close == std::string_view::npos || close < open || (verb != "allow" && verb != "allow-file")) {
    findings.push_back({&rule::bad_allow, comment,
                        "write `; spvflow: allow(RULE, ...)` or `; spvflow: allow-file(RULE, ...)`", &malformed_allow});
    return;
  }
  for (size_t begin = open + 1; begin <= close;) {
    const size_t end = std::min(close, rest.find(',', begin));
    const std::string_view name = trimmed(rest.substr(begin, end - begin));
    const auto offset = static_cast<uint32_t>(name.data() - comment.chunk->text.data());
    const Span span{comment.chunk, offset, offset + static_cast<uint32_t>(name.size())};
    if (const Rule* known = find_rule(name); known || is_vuid(name)) {
      allows.push_back({known, span, comment, verb == "allow-file"});
    } else if (name.empty()) {
      findings.push_back({&rule::bad_allow, comment, "a rule's name is missing", &allow_without_rule});
    } else {
      findings.push_back({&rule::bad_allow, span, unknown_rule_message(name), &allow_of_unknown_rule});
    }
    begin = end + 1;
  }
}

bool holds_shader_text(Inst inst) {
  if (!is_one_of(inst.op(), Op::Source, Op::SourceContinued, Op::String)) return false;
  const std::string_view bytes(reinterpret_cast<const char*>(inst.words().data()), inst.words().size_bytes());
  return inst.sound() && bytes.find(allow_prefix) != std::string_view::npos;
}

// The `//` and `/*` comments in the text of a shader. Each Allow's comment runs from `spvflow:` to the `)`.
void read_shader_comments(Span string, std::vector<Allow>& allows, std::vector<Finding>& findings) {
  const std::string_view text = string.text();
  const size_t earlier = allows.size();
  for (size_t at = text.find(allow_prefix); at != std::string_view::npos; at = text.find(allow_prefix, at + 1)) {
    const std::string_view before = text.substr(0, text.find_last_not_of(" \t", at - 1) + 1);
    if (!before.ends_with("//") && !before.ends_with("/*")) continue;
    size_t end = std::min(text.size(), text.find_first_of(")\r\n", at));
    if (text.substr(end).starts_with(')')) ++end;
    read_comment({string.chunk, string.begin + static_cast<uint32_t>(at), string.begin + static_cast<uint32_t>(end)},
                 allows, findings);
  }
  for (Allow& allow : std::span(allows).subspan(earlier)) allow.in_shader = true;
}

// One source is compiled in many variants, so such a comment is never reported as unused.
void apply_shader_allows(const Document& document, std::span<const Allow* const> allows,
                         std::vector<Diagnostic>& diagnostics) {
  // The texts of the comments, by module and name. That of an `allow-file` is empty.
  std::map<std::pair<const Module*, std::string_view>, std::set<std::string_view>> comments;
  for (const Allow* allow : allows)
    if (allow->in_shader)
      comments[{&document.module_of(*allow->name.chunk->section), allow->name.text()}].insert(
          allow->whole_file ? "" : allow->comment.text());
  if (comments.empty()) return;
  ShaderLines lines(document);
  const auto is_allowed_as = [&](const Diagnostic& diagnostic, std::string_view name) {
    const auto found = comments.find({&document.module_of(diagnostic.section()), name});
    if (found == comments.end()) return false;
    const ShaderLine line = lines.at(diagnostic.range.begin).value_or(ShaderLine());
    const std::string own = line.text.value_or("");
    const bool has_comment_above = line.text_above.starts_with("//") || line.text_above.starts_with("/*");
    return std::ranges::any_of(found->second, [&](std::string_view comment) {
      return own.find(comment) != std::string::npos ||
             (has_comment_above && line.text_above.find(comment) != std::string_view::npos);
    });
  };
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return is_allowed_as(diagnostic, diagnostic.rule().name) || is_allowed_as(diagnostic, diagnostic.finding->vuid);
  });
}

// Where a finding must start to be silenced: on the comment's line or, if it stands alone, in the next instruction.
Range scope_of(const Document& document, const Allow& allow) {
  const ChunkedText& text = document.text();
  if (allow.whole_file) return {0, text.size()};
  const Range comment = text.range(allow.comment);
  if (const std::optional<Range> scope = document.scope_of_host_comment(comment.begin)) return *scope;
  const Range line = text.line_around(comment.begin);
  uint32_t before = comment.begin;
  while (before > line.begin && is_blank(text.at(before - 1))) --before;
  if (before > line.begin && text.slice({line.begin, std::min(before, line.begin + 4)}) != byte_order_mark) return line;
  const Inst next = instruction_from(text, comment.end);
  return next ? Range{line.begin, text.range(next).end} : line;
}

}  // namespace

std::vector<Allow> read_allows(std::span<Chunk* const> chunks, std::vector<Finding>& findings) {
  std::vector<Allow> allows;
  for (const Chunk* chunk : chunks) {
    // Those of a binary are the header of its disassembly.
    if (!chunk->disassembly)
      for (const uint32_t offset : chunk->comments) read_comment(comment_at(*chunk, offset), allows, findings);
    if (chunk->section->is_function()) continue;
    for (const Inst inst : instructions_of(*chunk))
      if (holds_shader_text(inst)) read_shader_comments(Operand{inst, inst.operand_count() - 1}, allows, findings);
  }
  return allows;
}

std::vector<Finding> apply_allows(const Document& document, std::span<const Allow* const> allows,
                                  const Settings& settings, std::vector<Diagnostic>& diagnostics) {
  const ChunkedText& text = document.text();
  using Place = std::pair<std::string_view, uint32_t>;
  std::multimap<Place, size_t> audible;
  for (size_t i = 0; i < diagnostics.size(); ++i)
    for (const std::string_view name : {diagnostics[i].rule().name, std::string_view(diagnostics[i].finding->vuid)})
      if (!name.empty()) audible.emplace(Place{name, diagnostics[i].range.begin}, i);
  std::vector<const Allow*> idle;
  std::vector<Range> excused;
  for (const Allow* allow : allows) {
    if (allow->in_shader) continue;
    const Range scope = scope_of(document, *allow);
    const auto first = audible.lower_bound({allow->name.text(), scope.begin});
    const auto last = audible.upper_bound({allow->name.text(), scope.end});
    // A rule that is off, or that needs a tool or an environment which may be absent, says nothing about its comments.
    const bool dormant =
        allow->rule == &rule::spirv_val || (allow->rule == &rule::unsupported_by_device && !settings.target.device) ||
        (is_one_of(allow->rule, &rule::stage_mismatch, &rule::unread_output) && !settings.target.pipeline) ||
        (allow->rule ? settings.severity_of({allow->rule}) == Severity::Off : !settings.target.environment);
    if (allow->rule == &rule::unused_allow) {
      excused.push_back(scope);
    } else if (first == last && !dormant) {
      idle.push_back(allow);
    }
    for (auto silenced = first; silenced != last; ++silenced) diagnostics[silenced->second].severity = Severity::Off;
    audible.erase(first, last);
  }
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Off; });
  apply_shader_allows(document, allows, diagnostics);

  std::ranges::sort(excused);
  for (size_t i = 1; i < excused.size(); ++i) excused[i].end = std::max(excused[i].end, excused[i - 1].end);
  std::vector<Finding> unused;
  for (const Allow* allow : idle) {
    const uint32_t at = text.range(allow->name).begin;
    const auto later = std::ranges::upper_bound(excused, at, {}, &Range::begin);
    if (later != excused.begin() && std::prev(later)->end >= at) continue;
    unused.push_back(
        {&rule::unused_allow, allow->name,
         fmt::format("there is no {} {} to silence", allow->name.text(), allow->whole_file ? "in this file" : "here")});
  }
  return unused;
}

Edit allow_edit(const ChunkedText& text, const Diagnostic& diagnostic) {
  // Above the instruction, since the finding's own line may be in the middle of a string.
  const Inst inst = instruction_from(text, diagnostic.range.begin);
  const uint32_t begin = std::min(diagnostic.range.begin, inst ? text.range(inst).begin : UINT32_MAX);
  const Range line = text.line_around(begin);
  const std::string_view ending = text.at(text.line_range(0).end) == '\r' ? "\r\n" : "\n";
  const std::string before = text.slice({line.begin, begin});
  if (std::ranges::all_of(before, is_blank))
    return {{line.begin, line.begin}, fmt::format("{}; spvflow: allow({}){}", before, diagnostic.rule().name, ending)};
  return {{begin, begin}, fmt::format("{1}; spvflow: allow({0}){1}", diagnostic.rule().name, ending)};
}

}  // namespace spvflow
