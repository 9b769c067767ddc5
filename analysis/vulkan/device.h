#pragma once

#include <map>
#include <set>

#include "analysis/model/target.h"
#include "analysis/vulkan/registry.h"

namespace spvflow::vulkan {

// What a device offers, or what all devices of a profile do. The default is the least that Vulkan 1.0 allows.
struct Device {
  struct Value {
    std::vector<int64_t> numbers;  // of a limit; 1 or 0 for what is true or false
    std::set<std::string> names;   // of flags or an enumerant

    bool operator==(const Value&) const = default;
  };

  Version version = 0;
  std::set<std::string, std::less<>> extensions;
  std::map<Member, Value> listed;

  bool operator==(const Device&) const = default;

  // What is not listed is absent, or has the least value that the device's version allows.
  int64_t number(Member member, size_t axis = 0) const;
  bool has(Member member) const { return number(member) != 0; }
  bool meets(const Alternative& wanted) const;
  bool meets_any(std::span<const Alternative> any_of) const;

  // Then it may take SPIR-V that the registry does not list.
  bool is_newer_than_registry() const;

  const Environment& environment() const;
  // The options of spirv-val that follow from its features.
  ValidatorOptions options() const;

  // Afterwards it has what either had.
  void add(const Device& more);
  // Afterwards it has only what both had.
  void keep_shared(const Device& other);
};

// The one spelling of each flag that this name stands for. Profiles differ in vendor tags, and some names are sets.
std::vector<std::string> flags_named(std::string_view name);

}  // namespace spvflow::vulkan
