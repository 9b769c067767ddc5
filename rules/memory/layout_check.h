#pragma once

#include "analysis/model/layout.h"
#include "rules/core/module_context.h"

namespace spvflow {

namespace rule {
extern const Rule vulkan_block_layout;
}

// A struct or an array in memory that has an explicit layout.
struct LaidOutType {
  Type type;
  spv::StorageClass storage;
  Id owner;  // the variable or the pointer type that puts it there; none if an untyped pointer does
};

// Holds their offsets and strides, at every depth, to one packing.
void check_layouts(const DeclarationsContext& context, Packing packing, std::span<const LaidOutType> types);

}  // namespace spvflow
