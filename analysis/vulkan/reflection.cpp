#include "analysis/vulkan/reflection.h"

namespace spvflow::vulkan {
namespace {

CallGraph trace_calls(const Module& module) {
  std::vector<Summary> summaries;
  summaries.reserve(module.sections().size());
  std::vector<const Summary*> all;
  for (const auto& section : module.sections())
    all.push_back(&summaries.emplace_back(summarize(*section, Model(module, *section))));
  return CallGraph(all);
}

Size size_of_scalar(uint64_t bytes) { return {{bytes}, {bytes}, std::max<uint64_t>(1, bytes)}; }

}  // namespace

Reflection::Reflection(const Module& reflected, const CallGraph* known_calls)
    : own_calls_(known_calls ? std::nullopt : std::optional(trace_calls(reflected))),
      module(reflected),
      model(reflected, *reflected.sections().front()),
      calls(known_calls ? *known_calls : *own_calls_),
      declarations(reflected, model, calls),
      values(model, declarations.section) {
  // A type's parts are declared above it, so one pass measures them all.
  for (const Inst inst : declarations.section.code) {
    if (const Type type = inst.is(trait::type) ? model.type(inst.result()) : Type())
      sizes_[type.id().value] = measure(type);
    if (inst.is(trait::constant) && model.constant(inst.result()) &&
        model.decoration_value(inst.result(), spv::Decoration::BuiltIn) ==
            static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
      workgroup_size = inst;
  }
}

const Size& Reflection::size_of(Type type) const {
  static constexpr Size unknown{{0, Certainty::Unknown}, {0, Certainty::Unknown}};
  // A struct may hold a pointer that is declared below it.
  static constexpr Size pointer{{8}, {8}, 8};
  if (type.is_pointer()) return pointer;
  const auto found = sizes_.find(type.id().value);
  return found == sizes_.end() ? unknown : found->second;
}

Size Reflection::measure(Type type) const {
  if (type.is_bool()) return size_of_scalar(4);
  if (const std::optional<NumberType> number = type.number()) {
    Size size = size_of_scalar(number->width / 8);
    size.has_8_bits = number->width == 8;
    size.has_16_bits = number->width == 16;
    return size;
  }
  if (type.op() == Op::TypeStruct) {
    Size whole;
    for (size_t i = 0; i < type.member_count(); ++i) {
      const Size& member = size_of(model.type(type.member_id(i)));
      whole = {whole.packed + member.packed, whole.padded.rounded_up(member.alignment) + member.padded,
               std::max(whole.alignment, member.alignment), whole.has_8_bits || member.has_8_bits,
               whole.has_16_bits || member.has_16_bits};
    }
    whole.padded = whole.padded.rounded_up(whole.alignment);
    return whole;
  }
  const bool is_vector = is_one_of(type.op(), Op::TypeVector, Op::TypeVectorIdEXT);
  if (!is_vector && !type.is_array() && type.op() != Op::TypeMatrix) return size_of({});
  const Amount count = is_one_of(type.op(), Op::TypeVector, Op::TypeMatrix) ? Amount{type.count()} : length_of(type);
  Size size = size_of(type.inner());
  size.packed = size.packed * count;
  size.padded = size.padded.rounded_up(size.alignment) * count;
  if (is_vector && count.value > 1) size.alignment = std::min(Amount::most, size.alignment * (count.value > 2 ? 4 : 2));
  return size;
}

Amount Reflection::length_of(Type array) const {
  return array.op() == Op::TypeRuntimeArray ? Amount{1} : values.of(array.length_id());
}

Type Reflection::data_of(const Global& global) const {
  return global.inst.op() == Op::UntypedVariableKHR ? model.type(global.inst.id(2)) : global.held;
}

std::vector<const Global*> Reflection::used_by(const Shader& shader) const {
  std::vector<const Global*> used;
  for (const auto& [id, function] : shader.used) used.push_back(declarations.global(id));
  std::ranges::sort(used);  // which is the order of the text
  return used;
}

ExecutionMode find_mode(const Shader& shader, spv::ExecutionMode kind) {
  const Shader::GivenModes found = shader.modes_among({kind});
  return found.empty() ? ExecutionMode() : found.back();
}

}  // namespace spvflow::vulkan
