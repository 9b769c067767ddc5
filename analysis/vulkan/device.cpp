#include "analysis/vulkan/device.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/vulkan/minimums.h"

namespace spvflow::vulkan {
namespace {

bool is_as_good(Member member, int64_t offered, int64_t wanted) {
  return info(member).less_is_better ? offered <= wanted : offered >= wanted;
}

}  // namespace

std::vector<std::string> flags_named(std::string_view name) {
  const bool is_all = name == "VK_SHADER_STAGE_ALL";
  if (is_all || name == "VK_SHADER_STAGE_ALL_GRAPHICS") {
    std::vector<std::string> stages = {"VERTEX", "TESSELLATION_CONTROL", "TESSELLATION_EVALUATION", "GEOMETRY",
                                       "FRAGMENT"};
    if (is_all)
      stages.insert(stages.end(), {"COMPUTE", "TASK", "MESH", "RAYGEN", "INTERSECTION", "ANY_HIT", "CLOSEST_HIT",
                                   "MISS", "CALLABLE"});
    for (std::string& stage : stages) stage = fmt::format("VK_SHADER_STAGE_{}_BIT", stage);
    return stages;
  }
  for (const std::string_view tag : {"_KHR", "_EXT", "_NV"})
    if (name.ends_with(tag)) name.remove_suffix(tag.size());
  return {std::string(name)};
}

int64_t Device::number(Member member, size_t axis) const {
  const auto found = listed.find(member);
  return found != listed.end() && axis < found->second.numbers.size() ? found->second.numbers[axis]
                                                                      : least_number(*this, member, axis);
}

bool Device::meets(const Alternative& wanted) const {
  switch (wanted.kind) {
    case Alternative::Kind::Version: return version >= wanted.amount;
    case Alternative::Kind::Extension: return extensions.contains(wanted.name);
    case Alternative::Kind::NoExtension: return !extensions.contains(wanted.name);
    case Alternative::Kind::Feature: return has(wanted.member);
    case Alternative::Kind::Limit: return is_as_good(wanted.member, number(wanted.member, wanted.axis), wanted.amount);
    case Alternative::Kind::Flag: break;
  }
  const std::string name = flags_named(wanted.name).front();
  const auto found = listed.find(wanted.member);
  return found != listed.end() ? found->second.names.contains(name) : least_flag(version, wanted.member) == name;
}

bool Device::meets_any(std::span<const Alternative> any_of) const {
  return std::ranges::any_of(any_of, [&](const Alternative& one) { return meets(one); });
}

bool Device::is_newer_than_registry() const { return !std::ranges::all_of(extensions, is_known_extension); }

const Environment& Device::environment() const {
  if (version == 1 && extensions.contains("VK_KHR_spirv_1_4")) return *find_environment("vulkan1.1spv1.4");
  const Environment* newest = nullptr;
  for (Version at = 0; at <= version; ++at) {
    const Environment* named = find_environment(fmt::format("vulkan1.{}", at));
    if (!named) break;
    newest = named;
  }
  return *newest;
}

ValidatorOptions Device::options() const {
  using enum Member;
  const auto layout = [&](Member size, Member alignment) -> std::optional<DescriptorLayout> {
    if (!has(descriptorHeap) || !listed.contains(size) || !listed.contains(alignment)) return std::nullopt;
    // A device gives zeros for a kind of descriptor that it lacks.
    if (number(size) <= 0 || number(alignment) <= 0) return std::nullopt;
    return DescriptorLayout{static_cast<uint32_t>(number(size)), static_cast<uint32_t>(number(alignment))};
  };
  return {.relax_block_layout = extensions.contains("VK_KHR_relaxed_block_layout"),
          .uniform_buffer_standard_layout = has(uniformBufferStandardLayout),
          .scalar_block_layout = has(scalarBlockLayout),
          .workgroup_scalar_block_layout = has(workgroupMemoryExplicitLayoutScalarBlockLayout),
          // A module's needs cover these three, so one error says which feature is absent.
          .allow_localsizeid = true,
          .allow_offset_texture_operand = true,
          .allow_vulkan_32_bit_bitwise = true,
          .buffer_descriptor_layout = layout(bufferDescriptorSize, bufferDescriptorAlignment),
          .image_descriptor_layout = layout(imageDescriptorSize, imageDescriptorAlignment),
          .sampler_descriptor_layout =
              layout(samplerDescriptorSizeInDescriptorHeapPropertiesEXT, samplerDescriptorAlignment),
          .tensor_descriptor_layout =
              layout(tensorDescriptorSizeInDescriptorHeapTensorPropertiesARM, tensorDescriptorAlignment)};
}

void Device::add(const Device& more) {
  version = std::max(version, more.version);
  extensions.insert(more.extensions.begin(), more.extensions.end());
  for (const auto& [member, value] : more.listed) {
    Value& own = listed.try_emplace(member, value).first->second;
    own.names.insert(value.names.begin(), value.names.end());
    for (size_t i = 0; i < std::min(own.numbers.size(), value.numbers.size()); ++i)
      if (is_as_good(member, value.numbers[i], own.numbers[i])) own.numbers[i] = value.numbers[i];
  }
}

void Device::keep_shared(const Device& other) {
  version = std::min(version, other.version);
  std::erase_if(extensions, [&](const std::string& name) { return !other.extensions.contains(name); });
  std::erase_if(listed, [&](const auto& one) { return !other.listed.contains(one.first); });
  for (auto& [member, own] : listed) {
    const Value& value = other.listed.at(member);
    std::erase_if(own.names, [&](const std::string& name) { return !value.names.contains(name); });
    for (size_t i = 0; i < std::min(own.numbers.size(), value.numbers.size()); ++i)
      if (is_as_good(member, own.numbers[i], value.numbers[i])) own.numbers[i] = value.numbers[i];
  }
}

}  // namespace spvflow::vulkan
