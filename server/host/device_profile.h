#pragma once

#include <filesystem>

#include "analysis/vulkan/device.h"

// Vulkan profiles: the JSON that `vulkaninfo --json` writes, and that Khronos publishes.
namespace spvflow {

// What every device of the profile offers. `name` may be empty if there is only one profile. Throws a Failure.
vulkan::Device device_of_profile(std::string_view json, std::string_view name);

// A profile in a file.
struct DeviceFile {
  std::filesystem::path path;
  std::shared_ptr<const vulkan::Device> device;  // null if no file is named

  // Throws a Failure that names the file.
  static DeviceFile read(const std::filesystem::path& file, std::string_view profile);

  bool operator==(const DeviceFile& other) const {
    return path == other.path && (device && other.device ? *device == *other.device : device == other.device);
  }
};

}  // namespace spvflow
