// Which types have an explicit layout, and under which of Vulkan's rules.

#include "rules/memory/layout_check.h"
#include "rules/memory/shared.h"

namespace spvflow {

const Rule rule::vulkan_block_layout{
    "vulkan-block-layout", Severity::Error,
    "An offset or a stride in a buffer that is missing, misaligned or overlapping.",
    "The host has to find each member. `--block-layout` chooses the rules that the device has enabled.", R"(
; With --target-env vulkan1.2
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main"
            OpDecorate %light Block
            OpMemberDecorate %light 0 Offset 0
            OpMemberDecorate %light 1 Offset 6
    %void = OpTypeVoid
      %fn = OpTypeFunction %void
   %float = OpTypeFloat 32
   %light = OpTypeStruct %float %float
 %pointer = OpTypePointer PushConstant %light
    %lamp = OpVariable %pointer PushConstant
    %main = OpFunction %void None %fn
   %entry = OpLabel
            OpReturn
            OpFunctionEnd)"};

namespace {

constexpr Demand::Kind laid_out_pointee{"that the pointee of a pointer type is laid out"};

// An untyped pointer lays out each type that it is used with.
struct UntypedLayoutDemand {
  spv::StorageClass storage;
  Demand::Kind kind;
};
constexpr auto untyped_layout_demands = std::to_array<UntypedLayoutDemand>(
    {{spv::StorageClass::Uniform, {"a layout for Uniform"}},
     {spv::StorageClass::UniformConstant, {"a layout for a descriptor heap"}},
     {spv::StorageClass::StorageBuffer, {"a layout for StorageBuffer"}},
     {spv::StorageClass::PhysicalStorageBuffer, {"a layout for PhysicalStorageBuffer"}},
     {spv::StorageClass::PushConstant, {"a layout for PushConstant"}},
     {spv::StorageClass::Workgroup, {"a layout for Workgroup"}}});

bool may_give_pointer(const Entry& opcode) {
  return opcode.is(trait::has_type) && !opcode.is(trait::computes | trait::constant);
}

void demand_pointee_layout(const Context& context, Inst inst) {
  if (!context.facts.declares(spv::Capability::PhysicalStorageBufferAddresses) && inst.op() != Op::BufferPointerEXT)
    return;
  if (const Type type = context.model.type(inst.type());
      type.op() == Op::TypePointer &&
      (type.storage_class() == spv::StorageClass::PhysicalStorageBuffer || inst.op() == Op::BufferPointerEXT))
    context.demand({&laid_out_pointee, Op::TypePointer, type.id()});
}

void demand_untyped_layout(const Context& context, Inst inst) {
  const Model& model = context.model;
  Type pointer;
  Type used;
  if (inst.op() == Op::Load) {
    pointer = model.type_of(Load{inst}.pointer().id());
    used = model.type(inst.type());
  } else if (inst.op() == Op::Store) {
    pointer = model.type_of(inst.id(0));
    used = model.type_of(inst.id(1));
  } else {
    pointer = model.type_of(inst.id(2));
    used = model.type(inst.id(1));
  }
  if (!pointer.is_pointer() || (!used.is_array() && used.op() != Op::TypeStruct)) return;
  if (pointer.op() == Op::TypePointer && is_one_of(inst.op(), Op::Load, Op::Store)) return;
  for (const UntypedLayoutDemand& demand : untyped_layout_demands)
    if (demand.storage == pointer.storage_class()) context.demand({&demand.kind, Op::TypeUntypedPointerKHR, used.id()});
}

Packing packing_of(const DeclarationsContext& context, const LaidOutType& laid_out) {
  const ValidatorOptions& options = context.target.options;
  if (laid_out.storage == spv::StorageClass::Workgroup)
    return options.workgroup_scalar_block_layout ? Packing::Scalar : Packing::Base;
  if (options.scalar_block_layout) return Packing::Scalar;
  const Id element = laid_out.type.without_arrays().id();
  // A variable that is no block at all has an error of its own.
  const bool is_uniform_block = laid_out.owner ? context.model.has_decoration(element, spv::Decoration::Block)
                                               : !context.model.has_decoration(element, spv::Decoration::BufferBlock);
  return laid_out.storage == spv::StorageClass::Uniform && is_uniform_block && !options.uniform_buffer_standard_layout
             ? Packing::Extended
             : Packing::Base;
}

// Unknown if the variable has no layout.
Type laid_out_type_of(const DeclarationsContext& context, const Global& global) {
  using enum spv::StorageClass;
  const Type held = data_type_of(context.model, global.inst);
  if (global.storage == UniformConstant) return global.inst.op() == Op::UntypedVariableKHR ? held : Type();
  if (global.storage == Workgroup)
    return context.facts.declares(spv::Capability::WorkgroupMemoryExplicitLayoutKHR) &&
                   is_block_struct(context.model, held)
               ? held
               : Type();
  const Type block = held.is_array() ? held.inner() : held;
  return is_one_of(global.storage, Uniform, StorageBuffer, PushConstant) && block.op() == Op::TypeStruct ? block
                                                                                                         : Type();
}

// Its type is unknown if the demand is of another kind.
LaidOutType laid_out_by(const Model& model, const Demand& demand) {
  if (demand.kind == &laid_out_pointee) {
    const Type pointer = model.type(demand.id);
    return {pointer.inner(), pointer.storage_class(), demand.id};
  }
  for (const UntypedLayoutDemand& untyped : untyped_layout_demands)
    if (demand.kind == &untyped.kind) return {model.type(demand.id), untyped.storage, {}};
  return {};
}

void check_block_layouts(const DeclarationsContext& context) {
  if (!context.target.is_vulkan() || context.target.options.skip_block_layout) return;
  std::array<SmallVector<LaidOutType, 8>, 3> by_packing;
  const auto add = [&](const LaidOutType& laid_out) {
    if (laid_out.type.is_array() || laid_out.type.op() == Op::TypeStruct)
      by_packing.at(static_cast<size_t>(packing_of(context, laid_out))).push_back(laid_out);
  };
  for (const Global& global : context.declarations.globals)
    add({laid_out_type_of(context, global), global.storage, global.id()});
  if (context.facts.declares(spv::Capability::PhysicalStorageBufferAddresses) ||
      context.facts.declares(spv::Capability::UntypedPointersKHR))
    for (const Demand& demand : demands_of(context.module, context.calls)) add(laid_out_by(context.model, demand));
  for (const Packing packing : {Packing::Extended, Packing::Base, Packing::Scalar})
    if (const std::span<const LaidOutType> types = by_packing.at(static_cast<size_t>(packing)); !types.empty())
      check_layouts(context, packing, types);
}

}  // namespace

extern const Topic vulkan_block_layout_topic{
    .rules = {&rule::vulkan_block_layout},
    .instruction =
        {on(may_give_pointer, demand_pointee_layout, Needs::SoundText)
             .only(
                 with_capability<spv::Capability::PhysicalStorageBufferAddresses, spv::Capability::DescriptorHeapEXT>),
         on({Op::Load, Op::Store, Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR,
             Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR, Op::UntypedArrayLengthKHR},
            demand_untyped_layout, Needs::SoundText)
             .only(with_capability<spv::Capability::UntypedPointersKHR>)},
    .module = {check_block_layouts},
    .leaves_demands = true};

}  // namespace spvflow
