#include "analysis/vulkan/resources.h"

#include "analysis/model/layout.h"

namespace spvflow::vulkan {
namespace {

Descriptor descriptor_of_image(const Image& image) {
  const bool is_storage = image.sampled == Image::for_storage;
  if (image.dimension == spv::Dim::SubpassData) return Descriptor::InputAttachment;
  if (image.dimension == spv::Dim::Buffer)
    return is_storage ? Descriptor::StorageTexelBuffer : Descriptor::UniformTexelBuffer;
  return is_storage ? Descriptor::StorageImage : Descriptor::SampledImage;
}

std::optional<Descriptor> descriptor_of(const Model& model, spv::StorageClass storage, Type element) {
  if (storage == spv::StorageClass::StorageBuffer) return Descriptor::StorageBuffer;
  if (storage == spv::StorageClass::Uniform) {
    if (model.has_decoration(element.id(), spv::Decoration::BufferBlock)) return Descriptor::StorageBuffer;
    if (model.has_decoration(element.id(), spv::Decoration::Block)) return Descriptor::UniformBuffer;
  }
  if (storage != spv::StorageClass::UniformConstant) return std::nullopt;
  switch (element.op()) {
    case Op::TypeSampler: return Descriptor::Sampler;
    case Op::TypeImage: return descriptor_of_image(element.image());
    case Op::TypeSampledImage:
      return element.inner().image().dimension == spv::Dim::Buffer ? Descriptor::UniformTexelBuffer
                                                                   : Descriptor::CombinedImageSampler;
    case Op::TypeAccelerationStructureKHR: return Descriptor::AccelerationStructure;
    case Op::TypeTensorARM: return Descriptor::Tensor;
    default: return std::nullopt;
  }
}

bool is_non_writable(const Model& model, const Global& global, Type element) {
  if (model.has_decoration(global.id(), spv::Decoration::NonWritable)) return true;
  if (element.op() != Op::TypeStruct) return false;
  std::set<uint32_t> members;
  for (const Decoration& decoration : model.decorations(element.id()))
    if (decoration.kind == spv::Decoration::NonWritable && decoration.member) members.insert(*decoration.member);
  return members.size() >= element.member_count();
}

// Which members of the block the entry point's code may read. Others are often only there to fill a gap.
std::vector<bool> members_read(const Reflection& reflection, const Shader& shader, const Global& block) {
  std::vector<bool> is_read(reflection.data_of(block).member_count());
  CallGraph::Visited visited;
  for (const Summary* summary : reflection.calls.called_from(std::array{shader.entry.function().id()}, visited)) {
    if (!std::ranges::binary_search(summary->globals, block.id())) continue;
    for (const Inst inst : reflection.module.definition(summary->function).section().code)
      for (const Id id : inst.operand_ids()) {
        if (id != block.id()) continue;
        const bool is_chain = is_one_of(inst.op(), Op::AccessChain, Op::InBoundsAccessChain);
        const Amount index = reflection.values.of(is_chain ? inst.id(2) : Id());
        if (index.certainty != Certainty::Fixed || index.value >= is_read.size()) {
          is_read.assign(is_read.size(), true);
          return is_read;
        }
        is_read[index.value] = true;
      }
  }
  return is_read;
}

// Far more than the push constants of any device hold; it bounds the work on a huge array.
constexpr size_t most_pushed_parts = 16384;

void add_pushed_values(const Reflection& reflection, const Global& block, uint32_t member,
                       const MemberLayout& outermost, std::vector<PushedValue>& values, size_t& parts) {
  Layout layout(reflection.model, Packing::Scalar);
  std::vector<std::pair<MemberLayout, uint64_t>> stack{{outermost, outermost.offset.value_or(0)}};
  const auto push = [&](const MemberLayout& part, uint64_t offset) {
    if (++parts <= most_pushed_parts) stack.emplace_back(part, offset);
  };
  while (!stack.empty() && parts <= most_pushed_parts) {
    auto [part, offset] = stack.back();
    stack.pop_back();
    const Type type = part.type;
    if (type.op() == Op::TypeStruct) {
      for (const MemberLayout& inner : members_of(reflection.model, type))
        if (inner.offset) push(inner, offset + *inner.offset);
    } else if (type.is_array()) {
      const uint64_t stride = layout.stride_of(type).value_or(0);
      part.type = type.inner();
      for (uint64_t i = 0; stride > 0 && i < reflection.length_of(type).value && parts <= most_pushed_parts; ++i)
        push(part, offset + i * stride);
    } else if (const uint64_t size = layout.extent(type, part).size; size > 0) {
      const bool is_matrix = type.op() == Op::TypeMatrix;
      values.push_back({&block, member, type, offset, size, is_matrix ? part.matrix_stride.value_or(0) : 0,
                        is_matrix && part.row_major});
    }
  }
}

}  // namespace

std::string_view in_words(Descriptor descriptor) {
  constexpr auto words = std::to_array<std::string_view>(
      {"a sampler", "a sampled image", "a combined image and sampler", "a storage image", "a uniform texel buffer",
       "a storage texel buffer", "a uniform buffer", "a storage buffer", "an input attachment",
       "an acceleration structure", "a tensor"});
  return words.at(static_cast<size_t>(descriptor));
}

bool may_share_binding(Descriptor one, Descriptor other) {
  const auto fits_combined = [](Descriptor kind) {
    return is_one_of(kind, Descriptor::Sampler, Descriptor::SampledImage, Descriptor::CombinedImageSampler);
  };
  return one == other || (fits_combined(one) && fits_combined(other));
}

std::vector<Resource> resources_of(const Reflection& reflection, const Shader& shader) {
  const Model& model = reflection.model;
  std::vector<Resource> resources;
  for (const Global* global : reflection.used_by(shader)) {
    const Type held = reflection.data_of(*global);
    const Type element = held.without_arrays();
    const std::optional<Descriptor> descriptor = descriptor_of(model, global->storage, element);
    const std::optional<uint32_t> set = model.decoration_value(global->id(), spv::Decoration::DescriptorSet);
    const std::optional<uint32_t> binding = model.decoration_value(global->id(), spv::Decoration::Binding);
    if (!element || !descriptor || !set || !binding) continue;
    const bool is_storage =
        is_one_of(*descriptor, Descriptor::StorageBuffer, Descriptor::StorageImage, Descriptor::StorageTexelBuffer);
    resources.push_back({global, *descriptor, *set, *binding, held.is_array() ? reflection.length_of(held) : Amount{1},
                         is_storage && !is_non_writable(model, *global, element)});
  }
  return resources;
}

std::vector<PushedValue> pushed_values_of(const Reflection& reflection, const Shader& shader) {
  std::vector<PushedValue> values;
  size_t parts = 0;
  for (const Global* global : reflection.used_by(shader)) {
    const Type block = reflection.data_of(*global);
    if (global->storage != spv::StorageClass::PushConstant || block.op() != Op::TypeStruct) continue;
    const std::vector<bool> is_read = members_read(reflection, shader, *global);
    const MemberLayouts members = members_of(reflection.model, block);
    for (uint32_t i = 0; i < members.size(); ++i)
      if (is_read[i] && members[i].offset) add_pushed_values(reflection, *global, i, members[i], values, parts);
    break;  // an entry point has one such block
  }
  std::ranges::stable_sort(values, {}, &PushedValue::offset);
  return values;
}

}  // namespace spvflow::vulkan
