#include "analysis/vulkan/registry.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/grammar/built_in/built_in.h"

namespace spvflow::vulkan {
namespace {

struct Renaming {
  std::string_view structure;
  std::string_view written;
  Member member;
};

struct ExtensionInfo {
  std::string_view name;
  Version lowest;  // that the extensions which it depends on allow
};

struct Enabler {
  std::string_view enabled;  // a capability, or an extension of SPIR-V
  Alternative alternative;
};

// Members, structures and extensions are sorted by name.
#include "analysis/vulkan/registry.inc"

const ExtensionInfo* find_extension(std::string_view name) {
  const auto found = std::ranges::lower_bound(extension_rows, name, {}, &ExtensionInfo::name);
  return found != extension_rows.end() && found->name == name ? &*found : nullptr;
}

// Empty for what Vulkan 1.0 has.
std::string provenance(const MemberInfo& member) {
  if (member.version == 0U) return "";
  if (!member.version) return fmt::format(" (from {})", member.extension);
  return fmt::format(" (from Vulkan 1.{}{}{})", *member.version, member.extension.empty() ? "" : " or ",
                     member.extension);
}

}  // namespace

std::string_view registry_revision() { return header_revision; }
std::span<const MemberInfo> all_members() { return member_rows; }
const MemberInfo& info(Member member) { return member_rows.at(static_cast<size_t>(member)); }
bool is_known_structure(std::string_view name) { return std::ranges::binary_search(structure_rows, name); }
bool is_known_extension(std::string_view name) { return find_extension(name) != nullptr; }

std::optional<Member> find_member(std::string_view structure, std::string_view name) {
  for (const Renaming& row : renaming_rows)
    if (row.written == name && row.structure == structure) return row.member;
  const auto found = std::ranges::lower_bound(member_rows, name, {}, &MemberInfo::name);
  if (found == member_rows.end() || found->name != name) return std::nullopt;
  return static_cast<Member>(found - member_rows.begin());
}

std::vector<Alternative> enablers_of(spv::Capability capability, const Grammar& grammar) {
  std::vector<Alternative> any_of;
  // The registry may name a capability by an alias.
  for (const Enabler& row : capability_rows)
    if (const Entry* entry = grammar.kind(kind_of<spv::Capability>).enumerants.find(row.enabled);
        entry && entry->number == static_cast<uint32_t>(capability) && std::ranges::count(any_of, row.alternative) == 0)
      any_of.push_back(row.alternative);
  return any_of;
}

std::vector<Alternative> enablers_of_extension(std::string_view spirv_extension) {
  std::vector<Alternative> any_of;
  for (const Enabler& row : spirv_rows)
    if (row.enabled == spirv_extension) any_of.push_back(row.alternative);
  return any_of;
}

Version lowest_version(const Alternative& alternative) {
  if (alternative.kind == Alternative::Kind::NoExtension) return 0;
  if (alternative.kind == Alternative::Kind::Version) return static_cast<uint32_t>(alternative.amount);
  const MemberInfo& member = info(alternative.member);
  const bool is_extension = alternative.kind == Alternative::Kind::Extension;
  const ExtensionInfo* provider = find_extension(is_extension ? alternative.name : member.extension);
  const uint32_t in_core = is_extension ? UINT32_MAX : member.version.value_or(UINT32_MAX);
  return provider ? std::min(in_core, provider->lowest) : in_core == UINT32_MAX ? 0 : in_core;
}

std::string in_words(const Alternative& alternative) {
  const MemberInfo& member = info(alternative.member);
  switch (alternative.kind) {
    case Alternative::Kind::Version: return fmt::format("Vulkan 1.{}", alternative.amount);
    case Alternative::Kind::Extension: return fmt::format("the extension {}", alternative.name);
    case Alternative::Kind::NoExtension: return fmt::format("a driver without {}", alternative.name);
    case Alternative::Kind::Feature:
      return fmt::format("the {} {}", member.is_feature ? "feature" : "property", member.name);
    case Alternative::Kind::Flag: return fmt::format("{} in {}", alternative.name, member.name);
    case Alternative::Kind::Limit: break;
  }
  return fmt::format("{}{} of at {} {}", member.name, member.count > 1 ? fmt::format("[{}]", alternative.axis) : "",
                     member.less_is_better ? "most" : "least", alternative.amount);
}

std::string in_words(std::span<const Alternative> any_of) {
  std::vector<std::string> parts;
  for (const Alternative& one : any_of)
    parts.push_back(in_words(one) + (one.kind == Alternative::Kind::Feature ? provenance(info(one.member)) : ""));
  return fmt::format("{}", fmt::join(parts, " or "));
}

}  // namespace spvflow::vulkan
