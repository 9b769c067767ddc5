// What a module's types, decorations and variables need of a device.

#include "analysis/vulkan/need_list.h"

namespace spvflow::vulkan {
namespace {

void add_small_number_needs(NeedList& list, Inst place, spv::StorageClass storage, Type held) {
  // With untyped pointers, what counts is how the memory is accessed.
  if (list.model.facts().declares(spv::Capability::UntypedPointersKHR)) return;
  const Id element = held.without_arrays().id();
  if (storage == spv::StorageClass::Workgroup && !list.model.has_decoration(element, spv::Decoration::Block)) return;
  const SmallStorage features = small_storage_of(
      list.model.has_decoration(element, spv::Decoration::BufferBlock) ? spv::StorageClass::StorageBuffer : storage);
  const Size& size = list.reflection.size_of(held);
  if (size.has_8_bits && features.of_8_bits)
    list.add({place}, fmt::format("an 8-bit number in {}", enumerant_name(storage)), features.of_8_bits->member,
             features.of_8_bits->vuid);
  if (!size.has_16_bits || !features.of_16_bits) return;
  std::vector any_of{feature(features.of_16_bits->member)};
  if (features.of_8_bits) any_of.push_back(feature(features.of_8_bits->member));
  list.add({place}, fmt::format("a 16-bit number in {}", enumerant_name(storage)), any_of, features.of_16_bits->vuid);
}

void add_image_variable_needs(NeedList& list, const Global& global, const Image& image) {
  const auto lacks = [&](spv::Decoration kind) { return !list.model.has_decoration(global.id(), kind); };
  if (image.dimension == spv::Dim::SubpassData) {
    if (lacks(spv::Decoration::InputAttachmentIndex))
      list.add({global.inst}, "an input attachment without an InputAttachmentIndex", Member::dynamicRenderingLocalRead,
               "VUID-RuntimeSpirv-None-09558");
    return;
  }
  if (image.sampled != Image::for_storage || image.format != static_cast<uint32_t>(spv::ImageFormat::Unknown)) return;
  const auto without_format = [](Member member) {
    return std::vector{feature(member), version(3), extension("VK_KHR_format_feature_flags2")};
  };
  if (lacks(spv::Decoration::NonWritable))
    list.add({global.inst}, "a storage image with neither a format nor NonWritable",
             without_format(Member::shaderStorageImageWriteWithoutFormat), "VUID-RuntimeSpirv-apiVersion-07954");
  if (lacks(spv::Decoration::NonReadable))
    list.add({global.inst}, "a storage image with neither a format nor NonReadable",
             without_format(Member::shaderStorageImageReadWithoutFormat), "VUID-RuntimeSpirv-apiVersion-07955");
}

void add_variable_needs(NeedList& list, const Global& global) {
  const Type held = list.reflection.data_of(global);
  const Type element = held.without_arrays();
  add_small_number_needs(list, global.inst, global.storage, held);
  if (global.storage == spv::StorageClass::UniformConstant && element.op() == Op::TypeImage)
    add_image_variable_needs(list, global, element.image());
  if (const Operand initializer = Variable{global.inst}.initializer();
      initializer && global.storage == spv::StorageClass::Workgroup)
    list.add(token_of(initializer), "an initializer in Workgroup", Member::shaderZeroInitializeWorkgroupMemory,
             "VUID-RuntimeSpirv-shaderZeroInitializeWorkgroupMemory-06372");
  if (global.storage == spv::StorageClass::Uniform && element.holds(holding::runtime_array) &&
      list.model.has_decoration(element.id(), spv::Decoration::Block))
    list.add({global.inst}, "a runtime array in a uniform buffer", Member::shaderUniformBufferUnsizedArray,
             "VUID-RuntimeSpirv-shaderUniformBufferUnsizedArray-11806");
}

void add_cooperative_matrix_needs(NeedList& list, Inst type) {
  if (const Amount scope = list.values.of(type.id(1));
      scope.certainty == Certainty::Fixed && scope.value == static_cast<uint32_t>(spv::Scope::Workgroup))
    list.add({type, 1}, "a cooperative matrix of a whole workgroup", Member::cooperativeMatrixWorkgroupScope,
             "VUID-RuntimeSpirv-cooperativeMatrixWorkgroupScope-10164");
  const Amount side = list.values.of(type.id(2)).or_greater(list.values.of(type.id(3)));
  list.add_limit({type}, fmt::format("a cooperative matrix with a side of {}", side.value), side,
                 {Member::cooperativeMatrixFlexibleDimensionsMaxDimension,
                  "VUID-RuntimeSpirv-cooperativeMatrixFlexibleDimensionsMaxDimension-10167"});
}

void add_vector_needs(NeedList& list, Inst type) {
  const Amount count = list.values.of(Operand{type, 1});
  const std::string what = fmt::format("a vector of {} components", count.value);
  // A cooperative vector and a long vector share one opcode.
  if (list.model.facts().declares(spv::Capability::LongVectorEXT)) {
    if (count.value > 4)
      list.add_limit({type, 1}, what, count, {Member::maxVectorComponents, "VUID-RuntimeSpirv-longVector-12296"});
  } else if (type.op() == Op::TypeVectorIdEXT) {
    list.add_limit({type, 1}, what, count,
                   {Member::maxCooperativeVectorComponents, "VUID-RuntimeSpirv-maxCooperativeVectorComponents-10094"});
  }
}

// Each of the three flags gives up what some devices cannot keep.
void add_fast_math_need(NeedList& list, Operand place, uint64_t flags, Type type, const WidthFeatures& features) {
  using enum spv::FPFastMathModeMask;
  constexpr auto gives_up_all = static_cast<uint32_t>(NotNaN | NotInf | NSZ);
  if ((flags & gives_up_all) == gives_up_all || (flags & static_cast<uint32_t>(Fast)) != 0) return;
  const TypeInfo& numbers = (type.op() == Op::TypeMatrix ? type.inner() : type).info();
  if (const WidthFeature* wanted = numbers.scalar == scalar::floats ? for_width(features, numbers.width) : nullptr)
    list.add(token_of(place), fmt::format("keeping signed zeros, infinities or NaNs of {} bits", numbers.width),
             wanted->member, wanted->vuid);
}

void add_fast_math_default_needs(NeedList& list, Inst mode) {
  constexpr WidthFeatures features = {
      {{Member::shaderSignedZeroInfNanPreserveFloat16, "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-09559"},
       {Member::shaderSignedZeroInfNanPreserveFloat32, "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-09561"},
       {Member::shaderSignedZeroInfNanPreserveFloat64,
        "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-09563"}}};
  if (const Amount flags = list.values.of(mode.id(3)); flags.certainty == Certainty::Fixed)
    add_fast_math_need(list, ExecutionMode{mode}.mode(), flags.value, list.model.type(mode.id(2)), features);
}

void add_fast_math_mode_needs(NeedList& list, Decorate decorate) {
  constexpr WidthFeatures features = {
      {{Member::shaderSignedZeroInfNanPreserveFloat16, "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-09560"},
       {Member::shaderSignedZeroInfNanPreserveFloat32, "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-09562"},
       {Member::shaderSignedZeroInfNanPreserveFloat64,
        "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-09564"}}};
  const Definition& target = list.reflection.module.definition(decorate.target().id());
  if (!target.reliable()) return;
  const Operand flags = decorate.argument(0);
  add_fast_math_need(list, flags, flags.number().value_or(0), list.model.type(target.inst().type()), features);
  for (const Id id : target.inst().operand_ids())
    add_fast_math_need(list, flags, flags.number().value_or(0), list.model.type_of(id), features);
}

void add_decoration_needs(NeedList& list, Decorate decorate) {
  const Operand argument = decorate.argument(0);
  const uint64_t value = argument.number().value_or(0);
  if (decorate.kind() == spv::Decoration::FPFastMathMode) add_fast_math_mode_needs(list, decorate);
  if (decorate.kind() == spv::Decoration::Stream)
    list.add_limit(token_of(argument), fmt::format("stream {}", value), {value + 1},
                   {Member::maxTransformFeedbackStreams, "VUID-RuntimeSpirv-Stream-06312"});
  if (decorate.kind() == spv::Decoration::XfbStride)
    list.add_limit(token_of(argument), fmt::format("a stride of {} bytes", value), {value},
                   {Member::maxTransformFeedbackBufferDataStride, "VUID-RuntimeSpirv-XfbStride-06313"});
}

}  // namespace

SmallStorage small_storage_of(spv::StorageClass storage) {
  using enum Member;
  using Storage = spv::StorageClass;
  switch (storage) {
    case Storage::StorageBuffer:
    case Storage::ShaderRecordBufferKHR:
    case Storage::PhysicalStorageBuffer:
      return {WidthFeature{storageBuffer8BitAccess, "VUID-RuntimeSpirv-storageBuffer8BitAccess-06328"},
              WidthFeature{storageBuffer16BitAccess, "VUID-RuntimeSpirv-storageBuffer16BitAccess-11161"}};
    case Storage::Uniform:
      return {
          WidthFeature{uniformAndStorageBuffer8BitAccess, "VUID-RuntimeSpirv-uniformAndStorageBuffer8BitAccess-06329"},
          WidthFeature{uniformAndStorageBuffer16BitAccess,
                       "VUID-RuntimeSpirv-uniformAndStorageBuffer16BitAccess-06332"}};
    case Storage::PushConstant:
      return {WidthFeature{storagePushConstant8, "VUID-RuntimeSpirv-storagePushConstant8-06330"},
              WidthFeature{storagePushConstant16, "VUID-RuntimeSpirv-storagePushConstant16-06333"}};
    case Storage::Workgroup:
      return {WidthFeature{workgroupMemoryExplicitLayout8BitAccess,
                           "VUID-RuntimeSpirv-workgroupMemoryExplicitLayout8BitAccess-10756"},
              WidthFeature{workgroupMemoryExplicitLayout16BitAccess,
                           "VUID-RuntimeSpirv-workgroupMemoryExplicitLayout16BitAccess-10757"}};
    case Storage::Input:
    case Storage::Output:
      return {std::nullopt, WidthFeature{storageInputOutput16, "VUID-RuntimeSpirv-storageInputOutput16-11162"}};
    default: return {};
  }
}

void add_declaration_needs(NeedList& list) {
  for (const Inst inst : list.reflection.declarations.section.code) {
    if (!inst.sound()) continue;
    switch (inst.op()) {
      case Op::Decorate:
      case Op::MemberDecorate: add_decoration_needs(list, {inst}); break;
      case Op::ExecutionModeId:
        if (names(ExecutionMode{inst}.mode(), spv::ExecutionMode::FPFastMathDefault))
          add_fast_math_default_needs(list, inst);
        break;
      case Op::TypeCooperativeMatrixKHR: add_cooperative_matrix_needs(list, inst); break;
      case Op::TypeVector:
      case Op::TypeVectorIdEXT: add_vector_needs(list, inst); break;
      case Op::TypePointer:
        // No variable stands for such a buffer.
        if (const Type pointer = list.model.type(inst.result());
            pointer.storage_class() == spv::StorageClass::PhysicalStorageBuffer)
          add_small_number_needs(list, inst, pointer.storage_class(), pointer.inner());
        break;
      default: break;
    }
  }
  for (const Global& global : list.reflection.declarations.globals) add_variable_needs(list, global);
}

}  // namespace spvflow::vulkan
