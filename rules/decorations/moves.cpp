#include "rules/decorations/moves.h"

#include <fmt/format.h>

namespace spvflow {
namespace {

spv::Decoration kind_given_by(Decorate decorate) {
  return static_cast<spv::Decoration>(decorate.decoration().number().value_or(0));
}

// The variable or its struct, if a variable like this one takes the decoration there.
Id taker_of(const Model& model, spv::Decoration kind, Inst variable) {
  using enum spv::Decoration;
  using Storage = spv::StorageClass;
  const Type pointer = model.type(variable.type());
  if (pointer.op() != Op::TypePointer || model.has_decoration(variable.result(), BuiltIn)) return {};
  const Storage storage = pointer.storage_class();
  const bool is_buffer = storage == Storage::Uniform || storage == Storage::StorageBuffer;
  const Type held = pointer.inner().without_arrays();
  switch (kind) {
    case Block:
    case BufferBlock:
      return (is_buffer || storage == Storage::PushConstant) && held.op() == Op::TypeStruct ? held.id() : Id();
    case Binding:
    case DescriptorSet: return is_buffer || storage == Storage::UniformConstant ? variable.result() : Id();
    case Location:
    case Component:
    case Flat:
    case NoPerspective:
    case Centroid:
    case BuiltIn: return storage == Storage::Input || storage == Storage::Output ? variable.result() : Id();
    default: return {};
  }
}

}  // namespace

void offer_other_target(Fixer& fixer, Decorate decorate, Safety safety) {
  constexpr size_t most_offered = 4;
  const Model& model = fixer.function().model();
  const spv::Decoration kind = kind_given_by(decorate);
  const Id given = decorate.target().id();
  std::vector<Id> lacking;
  std::vector<Id> akin;  // of those, the ones that the present target is the type or the variable of
  for (const Inst inst : fixer.module().sections().front()->code) {
    fixer.spend(1);
    const Id taker = inst.op() == Op::Variable && inst.sound() ? taker_of(model, kind, inst) : Id();
    if (!taker || model.has_decoration(taker, kind)) continue;
    lacking.push_back(taker);
    if (given == inst.result() || given == inst.type() || given == model.type(inst.type()).inner_id())
      akin.push_back(taker);
  }
  if (akin.empty() && lacking.size() == 1) akin = lacking;
  for (const Id taker : akin | std::views::take(most_offered))
    fixer.offer(fmt::format("Move the {} to {}", text_of(decorate.decoration()), model.name(taker)), safety)
        .replace(decorate.target(), model.name(taker));
}

void offer_other_member(Fixer& fixer, Decorate decorate, Decorate rival) {
  if (kind_given_by(decorate) != spv::Decoration::Offset) return;
  const Model& model = fixer.function().model();
  const Type type = model.type(decorate.target().id());
  std::vector<uint32_t> lacking;
  fixer.spend(type.member_count());
  for (uint32_t member = 0; member < type.member_count(); ++member)
    if (!model.decoration_value(type.id(), spv::Decoration::Offset, member)) lacking.push_back(member);
  if (lacking.size() != 1) return;
  // Offsets rise with the members.
  if (rival.inst && (lacking[0] < decorate.member()) == (rival.argument(0).number() < decorate.argument(0).number()))
    decorate = rival;
  fixer.offer(fmt::format("Give Offset {} to member {}", text_of(decorate.argument(0)), lacking[0]), Safety::Unsafe)
      .replace(Annotation{decorate.inst}.member(), std::to_string(lacking[0]));
}

}  // namespace spvflow
