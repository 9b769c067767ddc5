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
