#include "rules/interface/built_in_parts.h"

namespace spvflow {

std::string BuiltInPart::describe(const Model& model) const {
  return member ? fmt::format("member {} of {}", *member, model.name(owner)) : model.name(owner);
}

Span BuiltInPart::span(const DeclarationsContext& context) const {
  const Decorate decorate = context.declarations.decorating(owner, member, spv::Decoration::BuiltIn);
  return decorate.inst ? Span(decorate.argument(0)) : head_span(context.module.definition(owner).inst());
}

std::string BuiltInPart::decorated_with(const Model& model, std::string_view decoration) const {
  return member ? fmt::format("OpMemberDecorate {} {} {}", model.name(owner), *member, decoration)
                : fmt::format("OpDecorate {} {}", model.name(owner), decoration);
}

std::span<const BuiltInPart> BuiltInParts::of(const Global& global) {
  if (const std::optional<uint32_t> own = model_.decoration_value(global.id(), spv::Decoration::BuiltIn)) {
    own_ = {global.id(), std::nullopt, global.held, static_cast<spv::BuiltIn>(*own), built_in_row(own)};
    return {&own_, 1};
  }
  return members_of(global.held.without_arrays());
}

std::span<const BuiltInPart> BuiltInParts::members_of(Type block) {
  if (block.op() != Op::TypeStruct) return {};
  const auto [members, is_new] = members_.try_emplace(block.id());
  if (!is_new) return members->second;
  for (const Decoration& one : model_.decorations(block.id()))
    if (one.kind == spv::Decoration::BuiltIn && one.value && one.member && *one.member < block.member_count())
      members->second.push_back({block.id(), one.member, model_.type(block.member_id(*one.member)),
                                 static_cast<spv::BuiltIn>(*one.value), built_in_row(one.value)});
  return members->second;
}

}  // namespace spvflow
