#include "analysis/vulkan/minimums.h"

#include <algorithm>
#include <array>

namespace spvflow::vulkan {
namespace {

struct Minimum {
  Member member;
  std::array<int64_t, 3> numbers;
};

// A limit of an optional stage or extension has the value for a device with that, since lacking it is its own error.
constexpr auto minimums = [] {
  using enum Member;
  return std::to_array<Minimum>({
      {maxPushConstantsSize, {128}},
      {maxBoundDescriptorSets, {4}},
      {maxPerStageDescriptorSamplers, {16}},
      {maxPerStageDescriptorUniformBuffers, {12}},
      {maxPerStageDescriptorStorageBuffers, {4}},
      {maxPerStageDescriptorSampledImages, {16}},
      {maxPerStageDescriptorStorageImages, {4}},
      {maxPerStageDescriptorInputAttachments, {4}},
      {maxVertexInputAttributes, {16}},
      {maxVertexOutputComponents, {64}},
      {maxTessellationPatchSize, {32}},
      {maxTessellationControlPerVertexInputComponents, {64}},
      {maxTessellationControlPerVertexOutputComponents, {64}},
      {maxTessellationEvaluationInputComponents, {64}},
      {maxTessellationEvaluationOutputComponents, {64}},
      {maxGeometryShaderInvocations, {32}},
      {maxGeometryInputComponents, {64}},
      {maxGeometryOutputComponents, {64}},
      {maxGeometryOutputVertices, {256}},
      {maxFragmentInputComponents, {64}},
      {maxFragmentOutputAttachments, {4}},
      {maxFragmentCombinedOutputResources, {4}},
      {maxComputeSharedMemorySize, {16384}},
      {maxComputeWorkGroupInvocations, {128}},
      {maxComputeWorkGroupSize, {128, 128, 64}},
      {minTexelOffset, {-8}},
      {maxTexelOffset, {7}},
      {minTexelGatherOffset, {-8}},
      {maxTexelGatherOffset, {7}},
      {maxSampleMaskWords, {1}},
      {maxClipDistances, {8}},
      {maxCullDistances, {8}},
      {maxCombinedClipAndCullDistances, {8}},
      {maxMeshOutputVerticesNV, {256}},
      {maxMeshOutputPrimitivesNV, {256}},
      {maxTaskWorkGroupInvocations, {128}},
      {maxTaskWorkGroupSize, {128, 128, 128}},
      {maxTaskPayloadSize, {16384}},
      {maxTaskSharedMemorySize, {32768}},
      {maxTaskPayloadAndSharedMemorySize, {32768}},
      {maxMeshWorkGroupTotalCount, {1 << 22}},
      {maxMeshWorkGroupCount, {65535, 65535, 65535}},
      {maxMeshWorkGroupInvocations, {128}},
      {maxMeshWorkGroupSize, {128, 128, 128}},
      {maxMeshSharedMemorySize, {28672}},
      {maxMeshPayloadAndSharedMemorySize, {28672}},
      {maxMeshOutputMemorySize, {32768}},
      {maxMeshPayloadAndOutputMemorySize, {48128}},
      {maxMeshOutputComponents, {128}},
      {maxMeshOutputVertices, {256}},
      {maxMeshOutputPrimitives, {256}},
      {meshOutputPerVertexGranularity, {32}},
      {meshOutputPerPrimitiveGranularity, {32}},
      {maxTransformFeedbackStreams, {1}},
      {maxTransformFeedbackStreamDataSize, {512}},
      {maxTransformFeedbackBufferDataSize, {512}},
      {maxTransformFeedbackBufferDataStride, {512}},
      {maxBlockMatchRegion, {64, 64}},
      {maxBoxFilterBlockSize, {64, 64}},
      {maxTileShadingRate, {8, 8}},
      {cooperativeMatrixFlexibleDimensionsMaxDimension, {256}},
      {maxCooperativeVectorComponents, {128}},
      {maxVectorComponents, {1024}},
      {maxTensorShaderAccessArrayLength, {4}},
      {maxTensorShaderAccessSize, {4}},
      {maxShaderBindingTableRecordIndex, {(1 << 28) - 1}},
  });
}();

constexpr auto minimums_from_1_4 = [] {
  using enum Member;
  return std::to_array<Minimum>({
      {maxPushConstantsSize, {256}},
      {maxBoundDescriptorSets, {7}},
      {maxPerStageDescriptorUniformBuffers, {15}},
      {maxFragmentCombinedOutputResources, {16}},
      {maxComputeWorkGroupInvocations, {256}},
      {maxComputeWorkGroupSize, {256, 256, 64}},
      {shaderSignedZeroInfNanPreserveFloat16, {1}},
      {shaderSignedZeroInfNanPreserveFloat32, {1}},
  });
}();

constexpr auto minimums_with_descriptor_indexing = [] {
  using enum Member;
  return std::to_array<Minimum>({
      {maxPerStageDescriptorUpdateAfterBindSamplers, {500'000}},
      {maxPerStageDescriptorUpdateAfterBindStorageBuffers, {500'000}},
      {maxPerStageDescriptorUpdateAfterBindSampledImages, {500'000}},
      {maxPerStageDescriptorUpdateAfterBindStorageImages, {500'000}},
  });
}();

const Minimum* find_minimum(std::span<const Minimum> rows, Member member) {
  const auto found = std::ranges::find(rows, member, &Minimum::member);
  return found == rows.end() ? nullptr : &*found;
}

}  // namespace

int64_t least_number(const Device& device, Member member, size_t axis) {
  if (info(member).is_feature) return 0;
  if (member == Member::cooperativeMatrixWorkgroupScopeReservedSharedMemory)
    return device.number(Member::maxComputeSharedMemorySize) / 2;
  const Minimum* row = device.version >= 4 ? find_minimum(minimums_from_1_4, member) : nullptr;
  if (!row) row = find_minimum(minimums, member);
  if (!row && (device.has(Member::descriptorIndexing) || device.extensions.contains("VK_EXT_descriptor_indexing")))
    row = find_minimum(minimums_with_descriptor_indexing, member);
  return row ? row->numbers.at(axis) : 0;
}

std::string_view least_flag(Version version, Member member) {
  switch (member) {
    case Member::subgroupSupportedOperations: return version >= 1 ? "VK_SUBGROUP_FEATURE_BASIC_BIT" : "";
    case Member::subgroupSupportedStages:
    case Member::cooperativeMatrixSupportedStages:
    case Member::cooperativeMatrixSupportedStagesNV:
    case Member::cooperativeVectorSupportedStages:
    case Member::shaderTensorSupportedStages: return "VK_SHADER_STAGE_COMPUTE_BIT";
    default: return "";
  }
}

}  // namespace spvflow::vulkan
