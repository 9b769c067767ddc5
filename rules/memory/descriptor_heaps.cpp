// Descriptors behind untyped pointers: which heap holds one, and the instructions that reach and measure one.

#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode descriptor_in_other_heap{rule::bad_pointer_use, "other-heap", "VUID-StandaloneSpirv-Result-11336"};
const DiagnosticCode buffer_outside_heap{rule::bad_pointer_use, "buffer-outside-heap"};
const DiagnosticCode uniform_buffer_non_writable{rule::bad_storage_class, "non-writable-uniform-buffer"};
const DiagnosticCode block_array_reinterpreted{rule::type_mismatch, "array-of-blocks-reinterpreted"};
const DiagnosticCode size_of_no_descriptor{rule::type_mismatch, "not-a-descriptor"};
const DiagnosticCode buffer_type_in_other_memory{rule::bad_storage_class, "buffer-descriptor"};

// The variable that a pointer leads into; none if that is not known.
Id variable_behind(const Model& model, Id pointer) {
  const Id start = start_of_chain(model, pointer).value_or(Id());
  return model.definition(start).sound() && model.definition(start).is(trait::variable) ? start : Id();
}

void check_descriptor_load(const Context& context, Inst load) {
  if (!context.target.is_vulkan()) return;
  const Model& model = context.model;
  const Op loaded = model.type(load.type()).op();
  if (!is_one_of(loaded, Op::TypeSampler, Op::TypeImage, Op::TypeAccelerationStructureKHR)) return;
  const bool is_sampler = loaded == Op::TypeSampler;
  const Operand pointer = Load{load}.pointer();
  const Id variable = variable_behind(model, pointer.id());
  if (!is_heap(model, variable, is_sampler ? spv::BuiltIn::ResourceHeapEXT : spv::BuiltIn::SamplerHeapEXT)) return;
  Finding& finding =
      context.report(descriptor_in_other_heap, pointer, "{} lies in the built-in {}, but {} leads into {}",
                     type_in_words(model, load.type()), is_sampler ? "SamplerHeapEXT" : "ResourceHeapEXT",
                     context.name(pointer.id()), is_sampler ? "ResourceHeapEXT" : "SamplerHeapEXT");
  finding.note_definition(variable, "the heap is declared here").once_for({Cause::Kind::Decorations, variable});
  if (!is_sampler)
    finding.cite(loaded == Op::TypeImage ? "VUID-StandaloneSpirv-Result-11337" : "VUID-StandaloneSpirv-Result-11339");
}

bool is_for_buffers(spv::StorageClass storage) {
  return is_one_of(storage, spv::StorageClass::Uniform, spv::StorageClass::StorageBuffer);
}

void check_buffer_pointer(Typing& typing) {
  const auto [buffer] = typing.arguments<1>();
  if (const Value& result = typing.result;
      result.id && (!result.type.is_pointer() || !is_for_buffers(result.type.storage_class())))
    typing.want(result, "a pointer to Uniform or StorageBuffer");
  if (typing.result.type.is_pointer() && typing.result.type.storage_class() == spv::StorageClass::Uniform &&
      typing.model.has_decoration(typing.inst.result(), spv::Decoration::NonWritable))
    typing.refuse(uniform_buffer_non_writable, {},
                  "{} points to Uniform, which is read-only already; remove its NonWritable", typing.subject());
  if (!need_any_pointer(typing, buffer) || !typing.facts.is_whole()) return;
  if (const Id variable = variable_behind(typing.model, buffer.operand.id());
      variable && !is_heap(typing.model, variable, spv::BuiltIn::ResourceHeapEXT))
    typing.fail({buffer_outside_heap,
                 buffer.operand,
                 fmt::format("a buffer's descriptor lies in the built-in ResourceHeapEXT, and {} is not that",
                             typing.model.name(variable)),
                 {variable}});
}

void check_descriptor_size(Typing& typing) {
  if (typing.need(typing.result, {scalar::integers, 1}) && typing.result.width < 32)
    typing.want(typing.result, "an integer of 32 or 64 bits");
  const Operand operand = typing.operand(0);
  if (const TypeShape measured = typing.named_type(operand);
      measured.id && !measured.type.is_image_or_sampler() &&
      !is_one_of(measured.type.op(), Op::TypeBufferEXT, Op::TypeAccelerationStructureKHR, Op::TypeTensorARM))
    typing.refuse(size_of_no_descriptor, operand, "{} measures a descriptor, such as an image or a buffer, and not {}",
                  typing.operation(), type_in_words(typing.model, measured.id));
}

void check_buffer_descriptor_type(Typing& typing) {
  const Operand storage = typing.operand(0);
  if (const auto named = storage.as<spv::StorageClass>(); named && !is_for_buffers(*named))
    typing.refuse(buffer_type_in_other_memory, storage, "a buffer is in Uniform or StorageBuffer, and not in {}",
                  text_of(storage));
}

// Only a check of the module can read the Data Type of a variable.
constexpr Demand::Kind base_seen_as_itself{"that an untyped chain sees an array of blocks as just that"};

void demand_same_block_array(const Context& context, Inst chain) {
  context.demand({&base_seen_as_itself, chain.op(), chain.result()});
}

// An array of blocks is an array of descriptors and no memory, so it cannot be seen as anything else.
void check_block_array_base(const ModuleContext& context, const Model& model, AnyAccessChain chain) {
  Id base = chain.base().id();
  for (int length = 0; length < most_access_chains_followed; ++length) {
    const Definition& copy = context.module.definition(base);
    if (!copy.reliable() || copy.op != Op::CopyObject) break;
    base = copy.inst().id(1);
  }
  const Definition& source = context.module.definition(base);
  if (!source.reliable() || !source.inst().sound()) return;
  const Type held = data_type_of(model, source.inst());
  const Type seen = model.type(chain.base_type().id());
  if (held && seen && held != seen && (is_array_of_blocks(model, held) || is_array_of_blocks(model, seen)))
    context.report(block_array_reinterpreted, chain.base_type(),
                   "{} points to {}, and cannot be seen as {}: an array of blocks is only ever itself",
                   model.name(base), model.name(held.id()), model.name(seen.id()));
}

void check_block_array_bases(const ModuleContext& context) {
  if (!context.module.facts().declares(spv::Capability::UntypedPointersKHR)) return;
  const Model model(context.module, *context.module.sections().front());
  for (const Demand& demand : demands_of(context.module, context.calls))
    if (const Definition& chain = context.module.definition(demand.id);
        demand.kind == &base_seen_as_itself && chain.reliable())
      check_block_array_base(context, model, {chain.inst()});
}

}  // namespace

extern const Topic descriptor_heaps_topic{
    .types = {{{Op::BufferPointerEXT}, check_buffer_pointer},
              {{Op::ConstantSizeOfEXT}, check_descriptor_size},
              {{Op::TypeBufferEXT}, check_buffer_descriptor_type}},
    .instruction = {on({Op::Load}, check_descriptor_load).only(with_capability<spv::Capability::DescriptorHeapEXT>),
                    on({Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
                        Op::UntypedInBoundsPtrAccessChainKHR},
                       demand_same_block_array, Needs::SoundText)},
    .module = {check_block_array_bases},
    .leaves_demands = true};

}  // namespace spvflow
