#pragma once

#include "analysis/vulkan/device.h"

// What Vulkan promises of a limit or property that a profile leaves out. vk.xml does not say.
namespace spvflow::vulkan {

// 0 for a feature, and for a limit that no need names.
int64_t least_number(const Device& device, Member member, size_t axis);
// The one flag that is always set; empty if there is none.
std::string_view least_flag(Version version, Member member);

}  // namespace spvflow::vulkan
