#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace spvflow {

// The bytes that one descriptor takes in a heap.
struct DescriptorLayout {
  uint32_t size = 0;
  uint32_t alignment = 0;

  bool operator==(const DescriptorLayout&) const = default;
};

// The options of spirv-val. The defaults of the limits are those of the specification.
struct ValidatorOptions {
  uint32_t max_struct_members = 16383;
  uint32_t max_struct_depth = 255;
  uint32_t max_local_variables = 524287;
  uint32_t max_global_variables = 65535;
  uint32_t max_switch_branches = 16383;
  uint32_t max_function_args = 255;
  uint32_t max_control_flow_nesting_depth = 1023;
  uint32_t max_access_chain_indexes = 255;
  uint32_t max_id_bound = 4194303;

  bool relax_logical_pointer = false;
  bool relax_block_layout = false;
  bool uniform_buffer_standard_layout = false;
  bool scalar_block_layout = false;
  bool workgroup_scalar_block_layout = false;
  bool skip_block_layout = false;
  bool relax_struct_store = false;
  bool allow_localsizeid = false;
  bool allow_offset_texture_operand = false;
  bool allow_vulkan_32_bit_bitwise = false;
  bool before_hlsl_legalization = false;

  std::optional<DescriptorLayout> buffer_descriptor_layout;
  std::optional<DescriptorLayout> image_descriptor_layout;
  std::optional<DescriptorLayout> sampler_descriptor_layout;
  std::optional<DescriptorLayout> tensor_descriptor_layout;

  bool operator==(const ValidatorOptions&) const = default;

  // Takes options as spirv-val's command line has them, each value after its option. Says what is wrong, if anything.
  std::string read(std::span<const std::string> arguments);
  // The other way round: those that differ from their defaults.
  std::vector<std::string> arguments() const;
};

struct ValidatorOption {
  std::string_view name;  // as spirv-val spells it
  std::variant<bool ValidatorOptions::*, uint32_t ValidatorOptions::*,
               std::optional<DescriptorLayout> ValidatorOptions::*>
      member;
  std::string_view help;
};

std::span<const ValidatorOption> validator_options();

}  // namespace spvflow
