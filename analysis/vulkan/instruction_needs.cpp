// What the instructions in a module's functions need of a device, beyond their capabilities.

#include <cmath>

#include "analysis/vulkan/need_list.h"

namespace spvflow::vulkan {
namespace {

struct FloatAtomics {
  uint32_t width;
  Member exchange;  // also for loads and stores
  Member add;
  Member min_max;
};

constexpr auto buffer_float_atomics =
    std::to_array<FloatAtomics>({{16, Member::shaderBufferFloat16Atomics, Member::shaderBufferFloat16AtomicAdd,
                                  Member::shaderBufferFloat16AtomicMinMax},
                                 {32, Member::shaderBufferFloat32Atomics, Member::shaderBufferFloat32AtomicAdd,
                                  Member::shaderBufferFloat32AtomicMinMax},
                                 {64, Member::shaderBufferFloat64Atomics, Member::shaderBufferFloat64AtomicAdd,
                                  Member::shaderBufferFloat64AtomicMinMax}});
constexpr auto shared_float_atomics =
    std::to_array<FloatAtomics>({{16, Member::shaderSharedFloat16Atomics, Member::shaderSharedFloat16AtomicAdd,
                                  Member::shaderSharedFloat16AtomicMinMax},
                                 {32, Member::shaderSharedFloat32Atomics, Member::shaderSharedFloat32AtomicAdd,
                                  Member::shaderSharedFloat32AtomicMinMax},
                                 {64, Member::shaderSharedFloat64Atomics, Member::shaderSharedFloat64AtomicAdd,
                                  Member::shaderSharedFloat64AtomicMinMax}});
constexpr auto image_float_atomics =
    std::to_array<FloatAtomics>({{32, Member::shaderImageFloat32Atomics, Member::shaderImageFloat32AtomicAdd,
                                  Member::shaderImageFloat32AtomicMinMax}});

struct AtomicMemory {
  std::span<const FloatAtomics> floats;
  std::string_view float_vuid;
  WidthFeature long_integers;
};

std::optional<AtomicMemory> atomic_memory_of(spv::StorageClass storage) {
  switch (storage) {
    case spv::StorageClass::Uniform:
    case spv::StorageClass::StorageBuffer:
    case spv::StorageClass::PhysicalStorageBuffer:
      return AtomicMemory{buffer_float_atomics,
                          "VUID-RuntimeSpirv-None-06284",
                          {Member::shaderBufferInt64Atomics, "VUID-RuntimeSpirv-None-06278"}};
    case spv::StorageClass::Workgroup:
      return AtomicMemory{shared_float_atomics,
                          "VUID-RuntimeSpirv-None-06285",
                          {Member::shaderSharedInt64Atomics, "VUID-RuntimeSpirv-None-06279"}};
    case spv::StorageClass::Image:
      return AtomicMemory{image_float_atomics,
                          "VUID-RuntimeSpirv-None-06286",
                          {Member::shaderImageInt64Atomics, "VUID-RuntimeSpirv-None-06288"}};
    default: return std::nullopt;
  }
}

// Reads the instructions of one section.
class InstructionNeeds {
 public:
  // `stages` are those of the entry points that reach it.
  InstructionNeeds(NeedList& list, Stages stages) : list_(list), model_(list.model), stages_(stages) {}

  void visit(Inst inst) {
    inst_ = inst;
    const std::string_view name = name_of(inst);
    if (name.starts_with("OpAtomic")) return atomic();
    if (name.starts_with("OpGroupNonUniform")) return group_operation();
    if (name.starts_with("OpImage")) return image_operation();
    if (name.starts_with("OpCooperative") || name.starts_with("OpTensor")) return matrix_or_tensor_operation();
    switch (inst.op()) {
      case Op::ReadClockKHR: return clock();
      case Op::FmaKHR: return fused_multiply_add();
      case Op::CopyMemorySized: return sized_copy();
      case Op::EmitMeshTasksEXT: return mesh_tasks();
      case Op::ExtInstWithForwardRefsKHR:
        return need(Member::shaderRelaxedExtendedInstruction,
                    "VUID-RuntimeSpirv-shaderRelaxedExtendedInstruction-10773");
      case Op::BitCount:
      case Op::BitReverse:
      case Op::BitFieldInsert:
      case Op::BitFieldSExtract:
      case Op::BitFieldUExtract:
        if (const uint32_t width = numbers_of(1).width; width != 0 && width != 32)
          need(Member::maintenance9, "VUID-RuntimeSpirv-None-10824", fmt::format(" on {} bits", width));
        return;
      case Op::EmitStreamVertex:
      case Op::EndStreamPrimitive:
        if (const std::optional<Amount> stream = constant(0))
          list_.add_limit({inst, 0}, fmt::format("stream {}", stream->value), *stream + Amount{1},
                          {Member::maxTransformFeedbackStreams, "VUID-RuntimeSpirv-OpEmitStreamVertex-06310"});
        return;
      case Op::HitObjectSetShaderBindingTableRecordIndexEXT:
        if (const std::optional<Amount> index = constant(1))
          list_.add_limit(
              {inst, 1}, fmt::format("record {} of the binding table", index->value), *index,
              {Member::maxShaderBindingTableRecordIndex, "VUID-RuntimeSpirv-maxShaderBindingTableRecordIndex-11888"});
        return;
      default: return;
    }
  }

 private:
  void need(Member wanted, std::string_view vuid, std::string_view detail = "") {
    list_.add({inst_}, fmt::format("{}{}", name_of(inst_), detail), wanted, vuid);
  }
  void need_stages(Member member, std::string_view vuid) {
    list_.add_stages({inst_}, name_of(inst_), stages_, member, vuid);
  }

  // Of an operand's value.
  const TypeInfo& numbers_of(uint32_t operand) const { return model_.type_of(inst_.id(operand)).info(); }
  // None if it is known only when the shader runs.
  std::optional<Amount> constant(uint32_t operand) const {
    return list_.values.scalars(inst_.id(operand)).empty() ? std::nullopt
                                                           : std::optional(list_.values.of(inst_.id(operand)));
  }
  bool is_constant(uint32_t operand, uint32_t value) const {
    const std::optional<Amount> given = constant(operand);
    return given && given->certainty == Certainty::Fixed && given->value == value;
  }

  void atomic() {
    const Type pointer = model_.type_of(inst_.id(first_argument_of(inst_)));
    const TypeInfo& value = inst_.op() == Op::AtomicStore ? numbers_of(3) : model_.type(inst_.type()).info();
    const std::optional<AtomicMemory> memory =
        pointer.is_pointer() ? atomic_memory_of(pointer.storage_class()) : std::nullopt;
    if (!memory || (value.scalar != scalar::floats && value.width != 64)) return;
    const std::string detail = fmt::format(" on {} bits in {}", value.width, enumerant_name(pointer.storage_class()));
    if (value.scalar != scalar::floats) return need(memory->long_integers.member, memory->long_integers.vuid, detail);
    if (value.count > 1)
      return need(Member::shaderFloat16VectorAtomics, "VUID-RuntimeSpirv-shaderFloat16VectorAtomics-09581",
                  " on a vector");
    const auto row = std::ranges::find(memory->floats, value.width, &FloatAtomics::width);
    if (row == memory->floats.end()) return;
    const bool is_extreme = is_one_of(inst_.op(), Op::AtomicFMinEXT, Op::AtomicFMaxEXT);
    // Vulkan has one rule for a kind of memory without any float atomics, and one for each width.
    constexpr std::array width_vuids = {"VUID-RuntimeSpirv-None-06337", "VUID-RuntimeSpirv-None-06338",
                                        "VUID-RuntimeSpirv-None-06339"};
    const bool has_others = std::ranges::any_of(memory->floats, [&](const FloatAtomics& other) {
      return list_.device.has(other.exchange) || list_.device.has(other.add) || list_.device.has(other.min_max);
    });
    need(inst_.op() == Op::AtomicFAddEXT ? row->add
         : is_extreme                    ? row->min_max
                                         : row->exchange,
         has_others ? width_vuids.at(value.width / 32) : memory->float_vuid, detail);
  }

  void group_operation() {
    const Op op = inst_.op();
    const bool is_quad_vote = is_one_of(op, Op::GroupNonUniformQuadAllKHR, Op::GroupNonUniformQuadAnyKHR);
    need_stages(Member::subgroupSupportedStages, "VUID-RuntimeSpirv-None-06343");
    if ((is_quad_vote || is_one_of(op, Op::GroupNonUniformQuadBroadcast, Op::GroupNonUniformQuadSwap)) &&
        (stages_ & ~(stage::fragment | stage::compute)) != 0)
      need(Member::subgroupQuadOperationsInAllStages, "VUID-RuntimeSpirv-None-06342",
           " outside fragment and compute shaders");
    // Only the value has the type of the result. An index may be of any width.
    const TypeInfo& value = op == Op::GroupNonUniformAllEqual ? numbers_of(2) : model_.type(inst_.type()).info();
    if (value.width != 0 && value.width != 32 && (value.scalar != scalar::floats || value.width == 16))
      need(Member::shaderSubgroupExtendedTypes, "VUID-RuntimeSpirv-None-06275",
           fmt::format(" on {} bits", value.width));
    if (const Defined index = model_.definition(inst_.id(3));
        is_one_of(op, Op::GroupNonUniformBroadcast, Op::GroupNonUniformQuadBroadcast) && index.reliable() &&
        !index.is(trait::constant))
      need(Member::subgroupBroadcastDynamicId,
           op == Op::GroupNonUniformBroadcast ? "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06277"
                                              : "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06276",
           " from an invocation that is not a constant");
    if (op == Op::GroupNonUniformRotateKHR && inst_.id(4))
      need(Member::shaderSubgroupRotateClustered, "VUID-RuntimeSpirv-shaderSubgroupRotateClustered-09566",
           " in clusters");
  }

  void image_operation() {
    const std::string_view name = name_of(inst_);
    if (inst_.op() == Op::ImageTexelPointer && is_tile_attachment(inst_.id(1)))
      need(Member::tileShadingAtomicOps, "VUID-RuntimeSpirv-OpImage-10706", " on a tile attachment");
    if (name.ends_with("QCOM")) image_processing();
    for (const Operand mask : operands_of(inst_))
      if (mask.kind() == kind_of<spv::ImageOperandsMask>) texel_offsets(mask);
  }

  // Follows an image back through what loaded and combined it.
  bool is_tile_attachment(Id image) const {
    constexpr int longest_way = 8;
    for (int step = 0; step < longest_way; ++step) {
      if (const Type type = model_.type_of(image); type.is_pointer())
        return type.storage_class() == spv::StorageClass::TileAttachmentQCOM;
      const Definition& source = list_.reflection.module.definition(image);
      if (!source.reliable() || !is_one_of(source.op, Op::Load, Op::SampledImage, Op::CopyObject)) break;
      image = source.inst().id(1);
    }
    return false;
  }

  void image_processing() {
    if (std::ranges::any_of(inst_.operand_ids(),
                            [&](Id id) { return model_.type_of(id).is_image_or_sampler() && is_tile_attachment(id); }))
      need(Member::tileShadingImageProcessing, "VUID-RuntimeSpirv-tileShadingImageProcessing-10712",
           " on a tile attachment");
    if (inst_.op() == Op::ImageBoxFilterQCOM) {
      const Constant box = model_.constant(inst_.id(3));
      const double height =
          box.op() == Op::ConstantComposite ? model_.constant(box.member_id(1)).real().value_or(0) : 0;
      if (height > 0)
        list_.add_limit({inst_, 3}, fmt::format("a box of height {}", height),
                        {static_cast<uint64_t>(std::ceil(std::min(height, static_cast<double>(Amount::most))))},
                        {Member::maxBoxFilterBlockSize, "VUID-RuntimeSpirv-OpImageBoxFilterQCOM-06989", 1});
    }
    const std::span<const Amount> block = list_.values.scalars(inst_.id(5));
    if (!name_of(inst_).starts_with("OpImageBlockMatch") || block.size() != 2) return;
    const bool is_plain = is_one_of(inst_.op(), Op::ImageBlockMatchSADQCOM, Op::ImageBlockMatchSSDQCOM);
    for (uint8_t axis = 0; axis < 2; ++axis)
      list_.add_limit({inst_, 5}, fmt::format("a block of {} by {} texels", block[0].value, block[1].value),
                      block[axis],
                      {Member::maxBlockMatchRegion,
                       is_plain ? "VUID-RuntimeSpirv-OpImageBlockMatchSSDQCOM-06988"
                                : "VUID-RuntimeSpirv-maxBlockMatchRegion-09225",
                       axis});
  }

  void texel_offsets(Operand mask) {
    using Bit = spv::ImageOperandsMask;
    const bool is_gather = name_of(inst_).ends_with("Gather");
    if (mask.has(Bit::Offset) && !is_gather)
      need(Member::maintenance8, "VUID-RuntimeSpirv-Offset-10213", " with the image operand Offset");
    if (!mask.has(Bit::ConstOffset | Bit::Offset | Bit::ConstOffsets)) return;
    // The ids follow the mask in the order of its bits, and Grad has two.
    const auto earlier = static_cast<uint32_t>(mask.has(Bit::Bias) + mask.has(Bit::Lod) + 2 * mask.has(Bit::Grad));
    const Operand offsets{inst_, mask.position + 1 + earlier};
    const uint32_t width = model_.type_of(offsets.id()).without_arrays().info().width;
    int64_t least = 0;
    int64_t greatest = 0;
    Certainty certainty = Certainty::Fixed;
    for (const Amount& offset : list_.values.scalars(offsets.id())) {
      least = std::min(least, sign_extended(offset.value, width));
      greatest = std::max(greatest, sign_extended(offset.value, width));
      certainty = std::max(certainty, offset.certainty);
    }
    const auto add = [&](int64_t offset, const Bound& bound) {
      if (offset != 0)
        list_.add_limit(token_of(offsets), fmt::format("a texel offset of {}", offset), {0, certainty}, bound)
            .any_of[0]
            .amount = offset;
    };
    add(least, is_gather ? Bound{Member::minTexelGatherOffset, "VUID-RuntimeSpirv-OpImage-06376"}
                         : Bound{Member::minTexelOffset, "VUID-RuntimeSpirv-OpImageSample-06435"});
    add(greatest, is_gather ? Bound{Member::maxTexelGatherOffset, "VUID-RuntimeSpirv-OpImage-06377"}
                            : Bound{Member::maxTexelOffset, "VUID-RuntimeSpirv-OpImageSample-06436"});
  }

  void matrix_or_tensor_operation() {
    const std::string_view name = name_of(inst_);
    if (name.starts_with("OpCooperativeMatrix")) {
      if (model_.facts().declares(spv::Capability::CooperativeMatrixKHR))
        return need_stages(Member::cooperativeMatrixSupportedStages,
                           "VUID-RuntimeSpirv-cooperativeMatrixSupportedStages-08985");
      return need_stages(Member::cooperativeMatrixSupportedStagesNV,
                         "VUID-RuntimeSpirv-OpTypeCooperativeMatrixNV-06322");
    }
    if (name.starts_with("OpCooperativeVector")) return cooperative_vector_operation();
    if (!name.ends_with("ARM")) return;
    need_stages(Member::shaderTensorSupportedStages, "VUID-RuntimeSpirv-shaderTensorSupportedStages-09901");
    if (!is_one_of(inst_.op(), Op::TensorReadARM, Op::TensorWriteARM)) return;
    const Type data = inst_.op() == Op::TensorReadARM ? model_.type(inst_.type()) : model_.type_of(inst_.id(2));
    if (!data) return;
    if (const Amount length = data.is_array() ? list_.reflection.length_of(data) : Amount(); length.value > 0)
      list_.add_limit(
          {inst_}, fmt::format("an access to {} elements of a tensor", length.value), length,
          {Member::maxTensorShaderAccessArrayLength, "VUID-RuntimeSpirv-maxTensorShaderAccessArrayLength-09903"});
    const Amount bytes = list_.reflection.size_of(data).packed;
    if (!data.holds(holding::a_bool))
      list_.add_limit({inst_}, fmt::format("an access to {} bytes of a tensor", bytes.value), bytes,
                      {Member::maxTensorShaderAccessSize, "VUID-RuntimeSpirv-maxTensorShaderAccessSize-09904"});
  }

  void cooperative_vector_operation() {
    need_stages(Member::cooperativeVectorSupportedStages, "VUID-RuntimeSpirv-cooperativeVectorSupportedStages-10091");
    const auto accumulate = [&](uint32_t width, std::string_view vuid) {
      if (width == 16) need(Member::cooperativeVectorTrainingFloat16Accumulation, vuid, " on 16 bits");
      if (width == 32) need(Member::cooperativeVectorTrainingFloat32Accumulation, vuid, " on 32 bits");
    };
    if (inst_.op() == Op::CooperativeVectorReduceSumAccumulateNV)
      accumulate(model_.type_of(inst_.id(2)).inner().info().width,
                 "VUID-RuntimeSpirv-OpCooperativeVectorReduceSumAccumulateNV-10092");
    if (inst_.op() == Op::CooperativeVectorOuterProductAccumulateNV)
      accumulate(is_constant(5, static_cast<uint32_t>(spv::ComponentType::Float16NV))   ? 16
                 : is_constant(5, static_cast<uint32_t>(spv::ComponentType::Float32NV)) ? 32
                                                                                        : 0,
                 "VUID-RuntimeSpirv-OpCooperativeVectorOuterProductAccumulateNV-10093");
  }

  void clock() {
    if (is_constant(1, static_cast<uint32_t>(spv::Scope::Subgroup)))
      need(Member::shaderSubgroupClock, "VUID-RuntimeSpirv-shaderSubgroupClock-06267", " of a subgroup");
    if (is_constant(1, static_cast<uint32_t>(spv::Scope::Device)))
      need(Member::shaderDeviceClock, "VUID-RuntimeSpirv-shaderDeviceClock-06268", " of the device");
  }

  void fused_multiply_add() {
    constexpr WidthFeatures features = {{{Member::shaderFmaFloat16, "VUID-RuntimeSpirv-shaderFmaFloat16-10977"},
                                         {Member::shaderFmaFloat32, "VUID-RuntimeSpirv-shaderFmaFloat32-10978"},
                                         {Member::shaderFmaFloat64, "VUID-RuntimeSpirv-shaderFmaFloat64-10979"}}};
    const uint32_t width = model_.type(inst_.type()).info().width;
    if (const WidthFeature* wanted = for_width(features, width))
      need(wanted->member, wanted->vuid, fmt::format(" on {} bits", width));
  }

  void sized_copy() {
    const std::optional<Amount> size = constant(2);
    if (!size || size->certainty != Certainty::Fixed || size->value % 4 == 0) return;
    for (const uint32_t end : {0U, 1U}) {
      const Type pointer = model_.type_of(inst_.id(end));
      const SmallStorage features = pointer.is_pointer() ? small_storage_of(pointer.storage_class()) : SmallStorage();
      std::vector<Alternative> any_of;
      if (features.of_16_bits && size->value % 2 == 0) any_of.push_back(feature(features.of_16_bits->member));
      if (features.of_8_bits) any_of.push_back(feature(features.of_8_bits->member));
      if (!any_of.empty())
        list_.add({inst_, 2}, fmt::format("a copy of {} bytes", size->value), any_of, "VUID-RuntimeSpirv-Size-11165");
    }
  }

  void mesh_tasks() {
    constexpr GridBounds bounds{
        Member::maxMeshWorkGroupCount,
        {"VUID-RuntimeSpirv-TaskEXT-07299", "VUID-RuntimeSpirv-TaskEXT-07300", "VUID-RuntimeSpirv-TaskEXT-07301"},
        {Member::maxMeshWorkGroupTotalCount, "VUID-RuntimeSpirv-TaskEXT-07302"}};
    // A count that the shader works out may be 0.
    const std::array counts{constant(0).value_or(Amount()), constant(1).value_or(Amount()),
                            constant(2).value_or(Amount())};
    list_.add_grid({inst_}, "a launch", "mesh workgroups", counts, bounds);
  }

  NeedList& list_;
  const Model& model_;
  Stages stages_;
  Inst inst_;
};

// By the value of a function's id.
std::unordered_map<uint32_t, Stages> stages_reaching(const Reflection& reflection) {
  std::unordered_map<uint32_t, Stages> stages;
  std::map<Stages, CallGraph::Visited> visited;
  for (const Shader& shader : reflection.declarations.shaders)
    for (const Summary* summary :
         reflection.calls.called_from(std::array{shader.entry.function().id()}, visited[shader.stage]))
      stages[summary->function.value] |= shader.stage;
  return stages;
}

void add_stream_topology_need(NeedList& list, const Shader& shader) {
  if (shader.stage != stage::geometry || !list.model.facts().declares(spv::Capability::GeometryStreams) ||
      find_mode(shader, spv::ExecutionMode::OutputPoints).inst)
    return;
  std::set<uint64_t> streams;
  CallGraph::Visited visited;
  for (const Summary* summary : list.reflection.calls.called_from(std::array{shader.entry.function().id()}, visited))
    for (const Inst inst : list.reflection.module.definition(summary->function).section().code) {
      if (!is_one_of(inst.op(), Op::EmitVertex, Op::EmitStreamVertex)) continue;
      const Amount stream = inst.op() == Op::EmitVertex ? Amount() : list.values.of(inst.id(0));
      if (stream.certainty == Certainty::Fixed && streams.insert(stream.value).second && streams.size() > 1)
        return list.add({inst}, "a second stream of lines or triangles", Member::transformFeedbackStreamsLinesTriangles,
                        "VUID-RuntimeSpirv-transformFeedbackStreamsLinesTriangles-06311");
    }
}

}  // namespace

void add_instruction_needs(NeedList& list) {
  std::unordered_map<uint32_t, Stages> stages = stages_reaching(list.reflection);
  for (const auto& section : list.reflection.module.sections()) {
    InstructionNeeds needs(list, stages[section->function_id().value]);
    for (const Inst inst : section->code)
      if (inst.known() && inst.sound()) needs.visit(inst);
  }
  for (const Shader& shader : list.reflection.declarations.shaders) add_stream_topology_need(list, shader);
}

}  // namespace spvflow::vulkan
