#include "rules/core/storage_only.h"

namespace spvflow {

Holdings storage_only_numbers(const Facts& facts) {
  using enum spv::Capability;
  if (!(facts.has_narrow_integers || facts.has_narrow_floats) || !facts.shader || !facts.is_whole()) return 0;
  // Without one of these, the number's declaration is the error.
  constexpr std::array for_8_bits = {StorageBuffer8BitAccess, StoragePushConstant8,
                                     WorkgroupMemoryExplicitLayout8BitAccessKHR};
  constexpr std::array for_16_bits = {StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
                                      WorkgroupMemoryExplicitLayout16BitAccessKHR};
  const bool stores_16_bits = facts.capabilities.contains_any(for_16_bits);
  const bool has_int16 =
      facts.has_narrow_integers && (stores_16_bits || facts.extends(Extension::SPV_AMD_gpu_shader_int16));
  const bool has_float16 = stores_16_bits || facts.declares(Float16Buffer) ||
                           facts.extends(Extension::SPV_AMD_gpu_shader_half_float) ||
                           facts.extends(Extension::SPV_AMD_gpu_shader_half_float_fetch);
  return (facts.capabilities.contains_any(for_8_bits) && !facts.declares(Int8) ? holding::int8 : 0) |
         (has_int16 && !facts.declares(Int16) ? holding::int16 : 0) |
         (facts.has_narrow_floats && has_float16 && !facts.declares(Float16) ? holding::float16 : 0);
}

spv::Capability capability_to_compute(Type number) {
  if (number.is_float()) return spv::Capability::Float16;
  return number.info().width == 8 ? spv::Capability::Int8 : spv::Capability::Int16;
}

}  // namespace spvflow
