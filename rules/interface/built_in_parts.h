#pragma once

#include "rules/core/module_context.h"
#include "rules/interface/built_in_rows.h"

namespace spvflow {

// A variable that is a built-in, or a member of its block that is one.
struct BuiltInPart {
  Id owner;
  std::optional<uint32_t> member;
  Type type;
  spv::BuiltIn built_in;
  const BuiltInRow* row;  // null if Vulkan has no rules for it

  // "%position", or "member 0 of %block".
  std::string describe(const Model& model) const;
  // The line that makes it a built-in, or else its owner's.
  Span span(const DeclarationsContext& context) const;
  // The instruction that would give it a further decoration.
  std::string decorated_with(const Model& model, std::string_view decoration) const;
};

// Many variables may have one wide block, so each block is read once.
class BuiltInParts {
 public:
  explicit BuiltInParts(const Model& model) : model_(model) {}

  // Lasts until the next call.
  std::span<const BuiltInPart> of(const Global& global);
  std::span<const BuiltInPart> members_of(Type block);

 private:
  const Model& model_;
  BuiltInPart own_{};
  std::map<Id, std::vector<BuiltInPart>> members_;
};

}  // namespace spvflow
