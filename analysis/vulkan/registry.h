#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/grammar/grammar.h"

// What Vulkan's registry, vk.xml, says of features, limits and extensions, and of the SPIR-V that each allows.
namespace spvflow::vulkan {

// Vulkan 1.x, as its x.
using Version = uint32_t;

// A feature, limit or other property, by its name in the structures that describe a device. Where two extensions use
// one name, the less widely agreed one has its vendor tag added, as in `meshShaderNV`.
enum class Member : uint16_t {
#include "analysis/vulkan/members.inc"
};

enum class Form : uint8_t { Boolean, Numbers, Names, Other };

struct MemberInfo {
  std::string_view name;
  std::string_view structure;
  std::string_view extension;      // that brings it; empty if none does
  std::optional<Version> version;  // that has it in the core
  Form form;
  uint8_t count;  // of its numbers
  bool is_feature;
  bool less_is_better;
};

// One thing that a device may have.
struct Alternative {
  enum class Kind : uint8_t { Version, Extension, NoExtension, Feature, Flag, Limit };

  Kind kind;
  Member member{};
  std::string_view name;  // of an extension, or of a flag of the member
  uint8_t axis = 0;       // which of a limit's numbers
  int64_t amount = 0;     // of a limit, or the version

  auto operator<=>(const Alternative&) const = default;
};

constexpr Alternative version(Version least) { return {.kind = Alternative::Kind::Version, .amount = least}; }
constexpr Alternative extension(std::string_view name) { return {.kind = Alternative::Kind::Extension, .name = name}; }
// Also for a property that is true or false.
constexpr Alternative feature(Member member) { return {Alternative::Kind::Feature, member}; }
constexpr Alternative flag(Member member, std::string_view name) { return {Alternative::Kind::Flag, member, name}; }
constexpr Alternative limit(Member member, int64_t amount, uint8_t axis = 0) {
  return {Alternative::Kind::Limit, member, {}, axis, amount};
}

// Such as "1.4.341".
std::string_view registry_revision();

std::span<const MemberInfo> all_members();
const MemberInfo& info(Member member);
// By the names that a profile uses.
std::optional<Member> find_member(std::string_view structure, std::string_view name);
bool is_known_structure(std::string_view name);
bool is_known_extension(std::string_view name);

// A device needs any one of these. Empty if the registry does not list it.
std::vector<Alternative> enablers_of(spv::Capability capability, const Grammar& grammar);
std::vector<Alternative> enablers_of_extension(std::string_view spirv_extension);

// The lowest version of Vulkan in which a device can have it.
Version lowest_version(const Alternative& alternative);

// "the feature shaderInt8", "maxComputeWorkGroupSize[0] of at least 256".
std::string in_words(const Alternative& alternative);
// Joined by "or". A feature comes with the version and the extension that have it.
std::string in_words(std::span<const Alternative> any_of);

}  // namespace spvflow::vulkan
