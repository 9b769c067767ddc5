#include "rules/engine/vuids.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/characters.h"
#include "analysis/grammar/built_in/built_in.h"
#include "rules/core/code.h"
#include "rules/engine/registry.h"

namespace spvflow {
namespace {

constexpr std::string_view vuid_prefix = "VUID-";

// "StandaloneSpirv", or the name of a built-in.
std::string_view scope_of_vuid(std::string_view vuid) {
  vuid.remove_prefix(vuid_prefix.size());
  return vuid.substr(0, vuid.find('-'));
}

// The numbers of the VUIDs that a check chooses among as it reports, so that no code stands for them.
constexpr auto chosen_when_reported = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"bad-execution-mode", "04653 04654 07330 07331 10687 10688"},
    {"interface-mismatch", "04700 04702 04706 10370 10823"},
    {"vulkan-block-layout", "11476 11477 11478 11479"},
    {"vulkan-built-in", "09658 09659 10880"},
    {"vulkan-location", "04916 08721 08722"},
    {"vulkan-resource", "10695"},
    {"wrong-stage", "04637 04644 04645 04698 04699 04701 04704 04705 07119"},
    {"bad-pointer-use", "11337 11339"},
});

}  // namespace

bool is_vuid(std::string_view name) {
  constexpr size_t digits = 5;
  return name.starts_with(vuid_prefix) && std::ranges::count(name, '-') == 3 &&
         name.size() - name.rfind('-') == digits + 1 && name.find_last_not_of("0123456789") == name.rfind('-') &&
         std::ranges::all_of(name, [](char c) { return c == '-' || is_id_character(c); });
}

std::vector<const Rule*> rules_citing(std::string_view vuid) {
  std::vector<const Rule*> rules;
  for (const DiagnosticCode* code : DiagnosticCode::all())
    if (code->vuid == vuid && std::ranges::count(rules, &code->rule) == 0) rules.push_back(&code->rule);
  for (const auto& [name, numbers] : chosen_when_reported)
    if (rules.empty() && numbers.find(vuid.substr(vuid.rfind('-') + 1)) != std::string_view::npos)
      rules.push_back(find_rule(name));
  if (rules.empty() && built_in_grammar.kind(kind_of<spv::BuiltIn>).enumerants.find(scope_of_vuid(vuid)))
    rules.push_back(find_rule("vulkan-built-in"));
  std::ranges::sort(rules, {}, &Rule::name);
  return rules;
}

std::string vuid_url(std::string_view vuid) {
  const bool is_environment = scope_of_vuid(vuid).ends_with("Spirv");
  return fmt::format("https://docs.vulkan.org/spec/latest/{}.html#{}",
                     is_environment ? "appendices/spirvenv" : "chapters/interfaces", vuid);
}

}  // namespace spvflow
