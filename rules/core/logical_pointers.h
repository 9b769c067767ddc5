#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// Whether pointers other than those to PhysicalStorageBuffer have no address.
inline bool has_logical_pointers(const Facts& facts) {
  return facts.is_whole() &&
         (facts.logical_addressing || (facts.declares(spv::Capability::PhysicalStorageBufferAddresses) &&
                                       !facts.declares(spv::Capability::Addresses)));
}
inline bool has_no_address(const Facts& facts, Type type) {
  return type.is_pointer() && type.storage_class() != spv::StorageClass::PhysicalStorageBuffer &&
         has_logical_pointers(facts);
}
inline bool relaxes_pointers(const ValidatorOptions& options) {
  return options.relax_logical_pointer || options.before_hlsl_legalization;
}

}  // namespace spvflow
