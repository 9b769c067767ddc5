#pragma once

#include "analysis/vulkan/default_values.h"

namespace spvflow::vulkan {

// The bytes of a type that no decoration lays out.
struct Size {
  Amount packed;
  Amount padded;  // by the standard layout of a storage buffer
  uint64_t alignment = 1;
  bool has_8_bits = false;  // among its numbers
  bool has_16_bits = false;
};

// What a pipeline sees of a module. It lasts until the next edit.
class Reflection {
 public:
  // Without `known_calls` it reads all the functions to find them.
  explicit Reflection(const Module& reflected, const CallGraph* known_calls = nullptr);

  const Size& size_of(Type type) const;
  // Of an array. That of a runtime array counts as 1.
  Amount length_of(Type array) const;
  // What a variable holds, typed or not.
  Type data_of(const Global& global) const;
  // The variables that the entry point's code names.
  std::vector<const Global*> used_by(const Shader& shader) const;

 private:
  Size measure(Type type) const;

  std::optional<CallGraph> own_calls_;
  std::unordered_map<uint32_t, Size> sizes_;

 public:
  const Module& module;
  const Model model;
  const CallGraph& calls;
  const Declarations declarations;
  const DefaultValues values;
  Inst workgroup_size;  // the constant that is that built-in, if there is one
};

// The last of the entry point's execution modes of this kind. Its `inst` is none if there is none.
ExecutionMode find_mode(const Shader& shader, spv::ExecutionMode kind);

}  // namespace spvflow::vulkan
