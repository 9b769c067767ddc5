#pragma once

#include "analysis/vulkan/reflection.h"

// The descriptors and push constants that a stage uses.
namespace spvflow::vulkan {

enum class Descriptor : uint8_t {
  Sampler,
  SampledImage,
  CombinedImageSampler,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  UniformBuffer,
  StorageBuffer,
  InputAttachment,
  AccelerationStructure,
  Tensor,
};

// "a storage buffer".
std::string_view in_words(Descriptor descriptor);
// Whether one descriptor can serve as both.
bool may_share_binding(Descriptor one, Descriptor other);

struct Resource {
  const Global* variable;
  Descriptor descriptor;
  uint32_t set;
  uint32_t binding;
  Amount count;      // of descriptors
  bool is_writable;  // it is for storage, and is not wholly NonWritable
};

// Those that the entry point's code names, in text order.
std::vector<Resource> resources_of(const Reflection& reflection, const Shader& shader);

// A scalar, vector or matrix among the push constants.
struct PushedValue {
  const Global* variable;
  uint32_t member;  // of the block, which is or holds it
  Type type;
  uint64_t offset;
  uint64_t size;
  uint32_t matrix_stride;
  bool row_major;
};

// Those in the members that the entry point's code may read, by rising offset.
std::vector<PushedValue> pushed_values_of(const Reflection& reflection, const Shader& shader);

}  // namespace spvflow::vulkan
