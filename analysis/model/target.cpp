#include "analysis/model/target.h"

#include <algorithm>
#include <array>

#include "analysis/model/facts.h"

namespace spvflow {
namespace {

constexpr std::array<Environment, 26> environments = {{
    {"vulkan1.0", Api::Vulkan, 0},
    {"vulkan1.1", Api::Vulkan, 3},
    {"vulkan1.1spv1.4", Api::Vulkan, 4},
    {"vulkan1.2", Api::Vulkan, 5},
    {"vulkan1.3", Api::Vulkan, 6},
    {"vulkan1.4", Api::Vulkan, 6},
    {"spv1.0", Api::None, 0},
    {"spv1.1", Api::None, 1},
    {"spv1.2", Api::None, 2},
    {"spv1.3", Api::None, 3},
    {"spv1.4", Api::None, 4},
    {"spv1.5", Api::None, 5},
    {"spv1.6", Api::None, 6},
    {"opencl1.2", Api::OpenCL, 0},
    {"opencl1.2embedded", Api::OpenCL, 0},
    {"opencl2.0", Api::OpenCL, 0},
    {"opencl2.0embedded", Api::OpenCL, 0},
    {"opencl2.1", Api::OpenCL, 0},
    {"opencl2.1embedded", Api::OpenCL, 0},
    {"opencl2.2", Api::OpenCL, 2},
    {"opencl2.2embedded", Api::OpenCL, 2},
    {"opengl4.0", Api::OpenGL, 0},
    {"opengl4.1", Api::OpenGL, 0},
    {"opengl4.2", Api::OpenGL, 0},
    {"opengl4.3", Api::OpenGL, 0},
    {"opengl4.5", Api::OpenGL, 0},
}};

}  // namespace

const Environment* find_environment(std::string_view name) {
  const auto found = std::ranges::find(environments, name, &Environment::name);
  return found == environments.end() ? nullptr : &*found;
}

std::optional<MinorVersion> version_of_environment(std::string_view name) {
  const Environment* environment = find_environment(name);
  return environment ? std::optional(environment->highest) : std::nullopt;
}

std::vector<std::string_view> environment_names() {
  std::vector<std::string_view> all;
  all.reserve(environments.size());
  for (const Environment& environment : environments) all.push_back(environment.name);
  return all;
}

Target::Target(const TargetOptions& asked, const Facts& facts)
    : environment(asked.environment && !facts.environment_is_binding ? asked.environment : facts.environment),
      options(asked.options) {
  if (facts.version) version = std::min(*facts.version, newest_version);
  if (environment && !facts.is_binary)
    version = environment->api == Api::None ? environment->highest
                                            : std::min(environment->highest, version.value_or(newest_version));
}

}  // namespace spvflow
