#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/grammar/versions.h"
#include "analysis/model/validator_options.h"

// What a module is judged under.
namespace spvflow {

enum class Api : uint8_t { None, Vulkan, OpenCL, OpenGL };

// One of spirv-as's `--target-env` names.
struct Environment {
  std::string_view name;
  Api api;
  MinorVersion highest;
};

// Null if there is none of this name.
const Environment* find_environment(std::string_view name);
std::optional<MinorVersion> version_of_environment(std::string_view name);
std::vector<std::string_view> environment_names();

namespace vulkan {
struct Device;
struct Pipeline;
}  // namespace vulkan

// What the user asks for.
struct TargetOptions {
  const Environment* environment = nullptr;
  ValidatorOptions options;
  std::shared_ptr<const vulkan::Device> device;      // null unless one is named
  std::shared_ptr<const vulkan::Pipeline> pipeline;  // null unless the file is checked as part of one

  bool operator==(const TargetOptions&) const = default;
};

struct Facts;

// The options, with what a module says of itself.
struct Target {
  Target(const TargetOptions& asked, const Facts& facts);

  const Environment* environment;
  ValidatorOptions options;
  std::optional<MinorVersion> version;  // none where neither names one

  bool is_vulkan() const { return environment && environment->api == Api::Vulkan; }
  bool is_opencl() const { return environment && environment->api == Api::OpenCL; }
  bool is_opengl() const { return environment && environment->api == Api::OpenGL; }
  bool may_be(Versions versions) const { return version ? (versions >> *version & 1) != 0 : versions != 0; }
};

}  // namespace spvflow
