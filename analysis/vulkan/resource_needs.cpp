// What an entry point's descriptors, push constants and shared memory need of a device.

#include "analysis/model/layout.h"
#include "analysis/vulkan/need_list.h"
#include "analysis/vulkan/resources.h"

namespace spvflow::vulkan {
namespace {

struct DescriptorLimit {
  std::string_view noun;
  std::array<Descriptor, 3> counted;  // with repeats where there are fewer
  Bound bound;
  Member after_bind;  // the limit for sets that can be updated after they are bound
};

constexpr auto descriptor_limits = [] {
  using enum Member;
  using enum Descriptor;
  return std::to_array<DescriptorLimit>({
      {"samplers",
       {Sampler, CombinedImageSampler, Sampler},
       {maxPerStageDescriptorSamplers, "VUID-VkPipelineLayoutCreateInfo-descriptorType-03016"},
       maxPerStageDescriptorUpdateAfterBindSamplers},
      {"uniform buffers",
       {UniformBuffer, UniformBuffer, UniformBuffer},
       {maxPerStageDescriptorUniformBuffers, "VUID-VkPipelineLayoutCreateInfo-descriptorType-03017"},
       maxPerStageDescriptorUpdateAfterBindUniformBuffers},
      {"storage buffers",
       {StorageBuffer, StorageBuffer, StorageBuffer},
       {maxPerStageDescriptorStorageBuffers, "VUID-VkPipelineLayoutCreateInfo-descriptorType-03018"},
       maxPerStageDescriptorUpdateAfterBindStorageBuffers},
      {"sampled images",
       {SampledImage, CombinedImageSampler, UniformTexelBuffer},
       {maxPerStageDescriptorSampledImages, "VUID-VkPipelineLayoutCreateInfo-descriptorType-06939"},
       maxPerStageDescriptorUpdateAfterBindSampledImages},
      {"storage images",
       {StorageImage, StorageTexelBuffer, StorageImage},
       {maxPerStageDescriptorStorageImages, "VUID-VkPipelineLayoutCreateInfo-descriptorType-03020"},
       maxPerStageDescriptorUpdateAfterBindStorageImages},
      {"input attachments",
       {InputAttachment, InputAttachment, InputAttachment},
       {maxPerStageDescriptorInputAttachments, "VUID-VkPipelineLayoutCreateInfo-descriptorType-03021"},
       maxPerStageDescriptorUpdateAfterBindInputAttachments},
  });
}();

void add_descriptor_needs(NeedList& list, std::span<const Resource> resources) {
  const Resource& last = *std::ranges::max_element(resources, {}, &Resource::set);
  list.add_limit({last.variable->inst}, fmt::format("descriptor set {}", last.set), {uint64_t{last.set} + 1},
                 {Member::maxBoundDescriptorSets, "VUID-VkPipelineLayoutCreateInfo-setLayoutCount-00286"});
  for (const DescriptorLimit& row : descriptor_limits) {
    std::map<std::pair<uint32_t, uint32_t>, Amount> bindings;  // several variables may share one
    Inst place;
    for (const Resource& resource : resources) {
      if (std::ranges::count(row.counted, resource.descriptor) == 0) continue;
      Amount& count = bindings[{resource.set, resource.binding}];
      count = count.or_greater(resource.count);
      place = resource.variable->inst;
    }
    if (!place) continue;
    Amount total;
    for (const auto& [binding, count] : bindings) total = total + count;
    Need& need = list.add_limit({place},
                                fmt::format("a stage with {} {}", total.value,
                                            row.noun.substr(0, row.noun.size() - (total.value == 1 ? 1 : 0))),
                                total, row.bound);
    if (!Device().meets(need.any_of[0])) need.any_of.push_back(limit(row.after_bind, need.any_of[0].amount));
  }
}

void add_store_needs(NeedList& list, const Shader& shader, std::span<const Resource> resources) {
  const auto writable = std::ranges::find(resources, true, &Resource::is_writable);
  if (writable == resources.end() || (shader.stage & stage::classic) == 0) return;
  const std::string what = fmt::format("{} without NonWritable in the {} stage", in_words(writable->descriptor),
                                       stage_names(shader.stage).front());
  if (shader.stage == stage::fragment) {
    list.add({writable->variable->inst}, what, Member::fragmentStoresAndAtomics, "VUID-RuntimeSpirv-NonWritable-06340");
  } else {
    list.add({writable->variable->inst}, what, Member::vertexPipelineStoresAndAtomics,
             "VUID-RuntimeSpirv-NonWritable-06341");
  }
}

// Up to the end of the member that ends last.
Amount bytes_of_block(const Reflection& reflection, Type block) {
  Layout layout(reflection.model, Packing::Scalar);
  Amount end{0, reflection.size_of(block).packed.certainty};
  for (const MemberLayout& member : members_of(reflection.model, block)) {
    // A length that can be specialized leaves the layout without a size.
    const uint64_t size =
        std::max(layout.extent(member.type, member).size, reflection.size_of(member.type).packed.value);
    end = end.or_greater(Amount{member.offset.value_or(0)} + Amount{size});
  }
  return end;
}

void add_memory_need(NeedList& list, const Memory& memory, std::string_view noun, const Bound& bound) {
  if (!memory.largest) return;
  const auto what = [&](Amount bytes) { return fmt::format("{} of {} bytes", noun, bytes.value); };
  list.add_limit({memory.largest->inst}, what(memory.packed), memory.packed, bound);
  if (memory.padded.value > memory.packed.value && memory.padded.certainty != Certainty::Unknown)
    list.add_limit({memory.largest->inst}, what(memory.padded), memory.padded, bound).proviso = "if the driver pads it";
}

bool has_workgroup_matrix(const NeedList& list) {
  if (!list.model.facts().declares(spv::Capability::CooperativeMatrixKHR)) return false;
  for (const Inst inst : list.reflection.declarations.section.code)
    if (inst.op() == Op::TypeCooperativeMatrixKHR &&
        list.values.of(inst.id(1)).value == static_cast<uint32_t>(spv::Scope::Workgroup))
      return true;
  return false;
}

void add_workgroup_memory_needs(NeedList& list, const Shader& shader) {
  using enum Member;
  const Memory shared = memory_of(list.reflection, shader, spv::StorageClass::Workgroup);
  const Memory payload = memory_of(list.reflection, shader, spv::StorageClass::TaskPayloadWorkgroupEXT);
  const Memory both{shared.packed + payload.packed, shared.padded + payload.padded, payload.largest};
  if (shader.stage == stage::compute && shared.largest && has_workgroup_matrix(list)) {
    const Amount reserved{
        static_cast<uint64_t>(list.device.number(cooperativeMatrixWorkgroupScopeReservedSharedMemory))};
    add_memory_need(list, {shared.packed + reserved, shared.padded + reserved, shared.largest},
                    "shared and reserved memory",
                    {maxComputeSharedMemorySize, "VUID-RuntimeSpirv-maxComputeSharedMemorySize-10168"});
  } else if (shader.stage == stage::compute) {
    add_memory_need(list, shared, "shared memory", {maxComputeSharedMemorySize, "VUID-RuntimeSpirv-Workgroup-06530"});
  } else if (shader.stage == stage::task) {
    add_memory_need(list, shared, "shared memory",
                    {maxTaskSharedMemorySize, "VUID-RuntimeSpirv-maxTaskSharedMemorySize-08759"});
    add_memory_need(list, payload, "a payload", {maxTaskPayloadSize, "VUID-RuntimeSpirv-maxTaskPayloadSize-08758"});
    add_memory_need(list, both, "payload and shared memory",
                    {maxTaskPayloadAndSharedMemorySize, "VUID-RuntimeSpirv-maxTaskPayloadAndSharedMemorySize-08760"});
  } else if (shader.stage == stage::mesh) {
    add_memory_need(list, shared, "shared memory",
                    {maxMeshSharedMemorySize, "VUID-RuntimeSpirv-maxMeshSharedMemorySize-08754"});
    add_memory_need(list, both, "payload and shared memory",
                    {maxMeshPayloadAndSharedMemorySize, "VUID-RuntimeSpirv-maxMeshPayloadAndSharedMemorySize-08755"});
  }
}

}  // namespace

Memory memory_of(const Reflection& reflection, const Shader& shader, spv::StorageClass storage) {
  Memory memory;
  Amount blocks;  // they lie over each other
  uint64_t largest = 0;
  const std::vector<const Global*> used = reflection.used_by(shader);
  std::set<const Global*> counted(used.begin(), used.end());
  // Memory is set aside for what the interface lists, used or not. Push constants are the application's.
  for (const Operand listed : shader.entry.interface())
    if (const Global* global = reflection.declarations.global(listed.id());
        global && storage != spv::StorageClass::PushConstant)
      counted.insert(global);
  for (const Global* global : counted) {
    if (global->storage != storage) continue;
    const Type held = reflection.data_of(*global);
    const Size& size = reflection.size_of(held);
    if (held.op() == Op::TypeStruct && reflection.model.has_decoration(held.id(), spv::Decoration::Block)) {
      blocks = blocks.or_greater(bytes_of_block(reflection, held));
    } else {
      memory.packed = memory.packed + size.packed;
      memory.padded = memory.padded.rounded_up(size.alignment) + size.padded;
    }
    if (!memory.largest || size.packed.value > largest)
      std::tie(memory.largest, largest) = std::pair(global, size.packed.value);
  }
  return {memory.packed + blocks, memory.padded + blocks, memory.largest};
}

void add_resource_needs(NeedList& list, const Shader& shader) {
  const std::vector<Resource> resources = resources_of(list.reflection, shader);
  add_store_needs(list, shader, resources);
  add_workgroup_memory_needs(list, shader);
  // A shader that uses a heap has no pipeline layout.
  if (list.model.facts().declares(spv::Capability::DescriptorHeapEXT)) return;
  if (!resources.empty()) add_descriptor_needs(list, resources);
  add_memory_need(list, memory_of(list.reflection, shader, spv::StorageClass::PushConstant), "a push constant block",
                  {Member::maxPushConstantsSize, "VUID-VkPushConstantRange-size-00298"});
}

}  // namespace spvflow::vulkan
