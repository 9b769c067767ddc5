// What is inside a graph's blocks. It is asked for apart, since a large function is drawn only in part.

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "analysis/query/highlighting.h"
#include "server/lsp/graph.h"

namespace spvflow {
namespace {

// A block is drawn as a box, which has to stay smaller than a screen.
constexpr size_t leading_lines = 20;
constexpr size_t closing_lines = 4;
constexpr size_t most_faulty_lines = 8;
constexpr size_t most_operands = 24;

std::string_view colour_name(const Module& module, const Token& token) {
  if (token.kind() == WordKind::String) return "string";
  if (token.kind() == WordKind::Raw) return "number";
  if (!token.id()) {
    const std::optional<Role> role = role_of_literal(token.operand());
    if (!role) return "plain";
    return role == Role::Number ? "number" : "enumerant";
  }
  switch (role_of(module.definition(token.id()).op)) {
    case Role::Label: return "label";
    case Role::Type: return "type";
    case Role::Function: return "function";
    case Role::Parameter: return "parameter";
    case Role::Constant: return "constant";
    default: return "variable";
  }
}

// On one line, without comments or alignment.
Json words_in(const Module& module, Inst inst) {
  Json words = Json::array();
  const auto add = [&](std::string_view text, std::string_view colour) {
    words.push_back(Json::array({text, colour}));
  };
  if (inst.result()) {
    add(head_span(inst).text(), colour_name(module, {inst}));
    add("=", "plain");
  }
  if (inst.op() != Op::RawWords) add(opcode_span(inst).text(), inst.known() ? "opcode" : "plain");
  for (const Operand operand : operands_of(inst) | std::views::take(most_operands))
    add(text_of(operand), colour_name(module, {inst, operand.position}));
  if (inst.operand_count() > most_operands) add("…", "plain");
  return words;
}

// `faults` are the offsets of the errors, in order.
Json lines_of_block(View& view, const Function& function, BlockId block, std::span<const uint32_t> faults) {
  std::vector<Inst> all;
  for (const Inst inst : function.block(block).after_label())
    if (inst.op() != Op::FunctionEnd) all.push_back(inst);
  Json lines = Json::array();
  size_t omitted = 0;
  size_t faulty = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    const Range range = view.reader.range(all[i]);
    const auto fault = std::ranges::lower_bound(faults, range.begin);
    const bool has_error = fault != faults.end() && *fault <= range.end;
    const bool is_in_middle = i >= leading_lines && i + closing_lines < all.size();
    if (is_in_middle && (!has_error || ++faulty > most_faulty_lines)) {
      ++omitted;
      continue;
    }
    lines.push_back({{"position", view.position(range.begin)},
                     {"words", words_in(view.reader.module_of(all[i]), all[i])},
                     {"hasError", has_error},
                     {"omittedBefore", std::exchange(omitted, 0)}});
  }
  return lines;
}

// Those that the function defines, and then the first use in its blocks of each other one, such as a constant.
std::vector<Span> ids_on_show(const Function& function) {
  std::vector<Span> ids;
  std::unordered_set<uint32_t> listed;
  for (const Inst inst : function.section().code)
    if (inst.result()) {
      listed.insert(inst.result().value);
      ids.push_back(head_span(inst));
    }
  for (const BlockId block : function.blocks())
    for (const Inst inst : function.block(block).after_label())
      for (const Operand use : operands_of(inst))
        if (use.id() && listed.insert(use.id().value).second) ids.emplace_back(use);
  return ids;
}

enum class IdMatch : uint8_t { Exact, InAnotherCase, Start, Inside };

std::optional<IdMatch> match_id(std::string_view name, std::string_view wanted) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  const auto part = std::ranges::search(name, wanted, {}, lower, lower);
  if (part.empty()) return std::nullopt;
  if (name.size() == wanted.size()) return name == wanted ? IdMatch::Exact : IdMatch::InAnotherCase;
  return part.begin() == name.begin() ? IdMatch::Start : IdMatch::Inside;
}

}  // namespace

Json answer_block_text(View& view, const Json& params) {
  const Function* function = function_drawn(view, params);
  std::vector<uint32_t> faults;
  for (const Diagnostic& diagnostic : view.linter.diagnostics())
    if (diagnostic.severity == Severity::Error && view.shows(diagnostic)) faults.push_back(diagnostic.range.begin);
  std::ranges::sort(faults);
  Json blocks = Json::array();
  for (const size_t block : params.at("blocks").get<std::vector<size_t>>())
    blocks.push_back(function && block < function->size() ? lines_of_block(view, *function, BlockId(block), faults)
                                                          : Json::array());
  return blocks;
}

Json answer_find_id(View& view, const Json& params) {
  constexpr size_t most_matches = 1000;
  std::string wanted = params.at("text");
  if (wanted.starts_with('%')) wanted.erase(0, 1);
  const Function* function = function_drawn(view, params);
  Json found = Json::array();
  if (!function || wanted.empty()) return found;

  std::vector<std::pair<IdMatch, Span>> matches;
  for (const Span& id : ids_on_show(*function))
    if (const std::optional<IdMatch> match = match_id(id.text().substr(1), wanted)) matches.emplace_back(*match, id);
  std::ranges::stable_sort(matches, {}, &std::pair<IdMatch, Span>::first);
  for (const auto& [match, span] : std::span(matches).first(std::min(matches.size(), most_matches)))
    found.push_back({{"id", span.text()}, {"range", view.range(view.reader.range(span))}});
  return found;
}

}  // namespace spvflow
