#include "server/host/device_profile.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "analysis/base/spelling.h"
#include "server/host/files.h"

namespace spvflow {
namespace {

using ProfileJson = nlohmann::json;
using vulkan::Device;

const ProfileJson& object_in_profile(const ProfileJson& value, std::string_view what) {
  if (!value.is_object()) throw Failure(fmt::format("{} must be an object", what));
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): it is a part of the file
}

// Empty if it is absent.
const ProfileJson& part_of_profile(const ProfileJson& whole, const char* key) {
  static const ProfileJson nothing = ProfileJson::object();
  return whole.contains(key) ? object_in_profile(whole[key], in_backticks(key)) : nothing;
}

std::vector<int64_t> numbers_in_profile(const ProfileJson& value, const vulkan::MemberInfo& member) {
  std::vector<const ProfileJson*> parts;
  if (value.is_object() && value.contains("width") && value.contains("height")) {
    parts = {&value["width"], &value["height"]};
  } else if (value.is_array()) {
    for (const ProfileJson& part : value) parts.push_back(&part);
  } else {
    parts = {&value};
  }
  std::vector<int64_t> numbers;
  for (const ProfileJson* part : parts)
    if (part->is_number_unsigned()) {
      numbers.push_back(static_cast<int64_t>(std::min<uint64_t>(part->get<uint64_t>(), INT64_MAX)));
    } else if (part->is_number_integer() && member.less_is_better) {
      numbers.push_back(part->get<int64_t>());
    }
  if (numbers.size() != parts.size() || numbers.size() != member.count)
    throw Failure(fmt::format("{} must be {}{}", member.name,
                              member.count == 1 ? "a whole number" : fmt::format("{} whole numbers", member.count),
                              member.less_is_better ? "" : ", not below 0"));
  return numbers;
}

std::set<std::string> flags_in_profile(const ProfileJson& value, const vulkan::MemberInfo& member) {
  std::set<std::string> names;
  const auto add = [&](const ProfileJson& name) {
    if (!name.is_string()) throw Failure(fmt::format("{} must hold names, such as \"VK_…_BIT\"", member.name));
    for (std::string& flag : vulkan::flags_named(name.get<std::string>())) names.insert(std::move(flag));
  };
  value.is_array() ? static_cast<void>(std::for_each(value.begin(), value.end(), add)) : add(value);
  return names;
}

// A slip in a name would otherwise pass for a feature that is absent, or a limit at its minimum.
void refuse_misspelt_member(std::string_view structure, std::string_view name) {
  if (!vulkan::is_known_structure(structure)) return;
  Nearest nearest(name, 2);
  for (const vulkan::MemberInfo& member : vulkan::all_members()) nearest.offer(member.name);
  if (!nearest.best().empty())
    throw Failure(
        fmt::format("{} has no member {}; the nearest is `{}`", structure, in_backticks(name), nearest.best()));
}

void read_members(std::string_view structure, const ProfileJson& members, Device& device) {
  Device own;
  for (const auto& [name, value] : object_in_profile(members, in_backticks(structure)).items()) {
    const std::optional<vulkan::Member> found = vulkan::find_member(structure, name);
    if (!found) {
      refuse_misspelt_member(structure, name);
      continue;
    }
    const vulkan::MemberInfo& member = info(*found);
    if (member.form == vulkan::Form::Boolean) {
      if (!value.is_boolean()) throw Failure(fmt::format("{} must be true or false", member.name));
      own.listed[*found].numbers = {value.get<bool>() ? 1 : 0};
    } else if (member.form == vulkan::Form::Numbers) {
      own.listed[*found].numbers = numbers_in_profile(value, member);
    } else if (member.form == vulkan::Form::Names) {
      own.listed[*found].names = flags_in_profile(value, member);
    }
  }
  device.add(own);
}

// One entry of the file's `capabilities`.
Device device_of_block(const ProfileJson& block) {
  Device device;
  for (const auto& [name, revision] : part_of_profile(block, "extensions").items()) device.extensions.insert(name);
  for (const char* section : {"features", "properties"})
    for (const auto& [structure, given] : part_of_profile(block, section).items()) {
      // These two wrap the structures of Vulkan 1.0.
      const bool is_wrapper =
          structure.starts_with("VkPhysicalDeviceFeatures2") || structure.starts_with("VkPhysicalDeviceProperties2");
      const ProfileJson& members = is_wrapper ? part_of_profile(given, section) : given;
      if (structure.starts_with("VkPhysicalDeviceProperties")) {
        read_members("VkPhysicalDeviceLimits", part_of_profile(object_in_profile(members, structure), "limits"),
                     device);
      } else {
        read_members(is_wrapper ? "VkPhysicalDeviceFeatures" : structure, members, device);
      }
    }
  return device;
}

vulkan::Version version_of_profile(const ProfileJson& profile) {
  const std::string text = profile.contains("api-version") && profile["api-version"].is_string()
                               ? profile["api-version"].get<std::string>()
                               : "";
  vulkan::Version minor = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = text.starts_with("1.") ? std::from_chars(text.data() + 2, end, minor)
                                                    : std::from_chars_result{end, std::errc::invalid_argument};
  if (error != std::errc() || (stop != end && *stop != '.'))
    throw Failure(R"(a profile needs an "api-version", such as "1.3.204")");
  return minor;
}

class ProfileReader {
 public:
  explicit ProfileReader(const ProfileJson& file)
      : profiles_(part_of_profile(file, "profiles")), blocks_(part_of_profile(file, "capabilities")) {
    if (profiles_.empty()) throw Failure("it lists no \"profiles\"; `vulkaninfo --json` writes such a file");
  }

  Device read(std::string name) const {
    if (name.empty() && profiles_.size() > 1)
      throw Failure(fmt::format(
          "it has several profiles, so choose one with --device-profile or the setting device-profile: {}", names()));
    if (name.empty()) name = profiles_.begin().key();
    if (!profiles_.contains(name))
      throw Failure(fmt::format("it has no profile {}, only {}", in_backticks(name), names()));
    Device device;
    std::set<std::string> seen{name};
    for (std::vector<std::string> pending{name}; !pending.empty();) {
      const ProfileJson& profile = object_in_profile(profiles_[pending.back()], "a profile");
      pending.pop_back();
      device.add({version_of_profile(profile)});
      if (!profile.contains("capabilities")) throw Failure("a profile needs a list of \"capabilities\"");
      for (const ProfileJson& entry : list(profile["capabilities"])) device.add(offered_by(entry));
      if (!profile.contains("profiles")) continue;
      for (const ProfileJson& required : list(profile["profiles"])) {
        if (!profiles_.contains(name_in(required)))
          throw Failure(
              fmt::format("it builds on the profile {}, which is not in this file", in_backticks(name_in(required))));
        if (seen.insert(name_in(required)).second) pending.push_back(name_in(required));
      }
    }
    return device;
  }

 private:
  std::string names() const {
    constexpr size_t most_listed = 12;
    std::vector<std::string> all;
    for (const auto& [name, profile] : profiles_.items()) all.push_back(name);
    return abridged_list(std::move(all), most_listed);
  }

  static const ProfileJson& list(const ProfileJson& value) {
    if (!value.is_array()) throw Failure(R"(a profile's "capabilities" and "profiles" must be lists)");
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter): it is a part of the file
  }

  static std::string name_in(const ProfileJson& value) {
    if (!value.is_string()) throw Failure(R"(a profile's "capabilities" and "profiles" must hold names)");
    return value.get<std::string>();
  }

  Device block(const ProfileJson& name) const {
    const std::string key = name_in(name);
    if (!blocks_.contains(key)) throw Failure(fmt::format("it has no capabilities named {}", in_backticks(key)));
    return device_of_block(object_in_profile(blocks_[key], in_backticks(key)));
  }

  // A list within the list means any one of those, so only what they all have is sure.
  Device offered_by(const ProfileJson& entry) const {
    if (!entry.is_array() || entry.empty()) return block(entry);
    Device shared = block(entry.front());
    for (const ProfileJson& name : entry) shared.keep_shared(block(name));
    return shared;
  }

  const ProfileJson& profiles_;
  const ProfileJson& blocks_;
};

}  // namespace

Device device_of_profile(std::string_view json, std::string_view name) {
  ProfileJson file;
  try {
    file = ProfileJson::parse(json);
  } catch (const ProfileJson::parse_error& error) {
    // The library's own words would quote the file, and a configuration can name any file.
    const std::string_view before = json.substr(0, error.byte > 0 ? error.byte - 1 : 0);
    throw Failure(fmt::format("line {} is not valid JSON", std::ranges::count(before, '\n') + 1));
  } catch (const ProfileJson::out_of_range&) {
    throw Failure("it has a number that is too large");
  }
  return ProfileReader(object_in_profile(file, "the whole")).read(std::string(name));
}

DeviceFile DeviceFile::read(const std::filesystem::path& file, std::string_view profile) try {
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) throw Failure("there is no such file");
  return {file, std::make_shared<const Device>(device_of_profile(read_file(file), profile))};
} catch (const Failure& failure) {
  throw Failure(fmt::format("cannot use the device profile {}: {}", file.string(), failure.what()));
}

}  // namespace spvflow
