#include "analysis/model/validator_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "analysis/base/spelling.h"

namespace spvflow {
namespace {

using LayoutMember = std::optional<DescriptorLayout> ValidatorOptions::*;

bool read_option_number(std::string_view text, uint32_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

bool read_descriptor_layout(std::string_view text, DescriptorLayout& layout) {
  const size_t colon = text.find(':');
  return colon != std::string_view::npos && read_option_number(text.substr(0, colon), layout.size) &&
         read_option_number(text.substr(colon + 1), layout.alignment) && layout.size > 0 && layout.alignment > 0;
}

}  // namespace

std::span<const ValidatorOption> validator_options() {
  static constexpr auto all = std::to_array<ValidatorOption>({
      {"--max-struct-members", &ValidatorOptions::max_struct_members, "The most members of a struct"},
      {"--max-struct-depth", &ValidatorOptions::max_struct_depth, "The deepest nesting of structs"},
      {"--max-local-variables", &ValidatorOptions::max_local_variables, "The most variables in functions"},
      {"--max-global-variables", &ValidatorOptions::max_global_variables, "The most variables outside functions"},
      {"--max-switch-branches", &ValidatorOptions::max_switch_branches, "The most cases of a switch"},
      {"--max-function-args", &ValidatorOptions::max_function_args, "The most parameters of a function"},
      {"--max-control-flow-nesting-depth", &ValidatorOptions::max_control_flow_nesting_depth,
       "The deepest nesting of constructs"},
      {"--max-access-chain-indexes", &ValidatorOptions::max_access_chain_indexes,
       "The most indices of an access chain"},
      {"--max-id-bound", &ValidatorOptions::max_id_bound, "The highest bound on ids"},
      {"--relax-logical-pointer", &ValidatorOptions::relax_logical_pointer,
       "Let a logical pointer be stored and returned"},
      {"--relax-block-layout", &ValidatorOptions::relax_block_layout, "Align a vector in a buffer by its components"},
      {"--uniform-buffer-standard-layout", &ValidatorOptions::uniform_buffer_standard_layout,
       "Lay out uniform buffers like storage buffers"},
      {"--scalar-block-layout", &ValidatorOptions::scalar_block_layout, "Align everything in a buffer by its scalars"},
      {"--workgroup-scalar-block-layout", &ValidatorOptions::workgroup_scalar_block_layout,
       "Do the same in Workgroup blocks"},
      {"--skip-block-layout", &ValidatorOptions::skip_block_layout, "Check no offset or stride"},
      {"--relax-struct-store", &ValidatorOptions::relax_struct_store,
       "Let a struct be stored to another that is laid out alike"},
      {"--allow-localsizeid", &ValidatorOptions::allow_localsizeid, "Allow LocalSizeId, as maintenance4 does"},
      {"--allow-offset-texture-operand", &ValidatorOptions::allow_offset_texture_operand,
       "Allow the image operand Offset anywhere, as maintenance8 does"},
      {"--allow-vulkan-32-bit-bitwise", &ValidatorOptions::allow_vulkan_32_bit_bitwise,
       "Allow bit operations on any width, as maintenance9 does"},
      {"--before-hlsl-legalization", &ValidatorOptions::before_hlsl_legalization,
       "Allow what an HLSL compiler's legalization will remove"},
      {"--buffer-descriptor-layout", &ValidatorOptions::buffer_descriptor_layout,
       "The size and alignment of a buffer's descriptor in a heap"},
      {"--image-descriptor-layout", &ValidatorOptions::image_descriptor_layout, "Those of an image's"},
      {"--sampler-descriptor-layout", &ValidatorOptions::sampler_descriptor_layout, "Those of a sampler's"},
      {"--tensor-descriptor-layout", &ValidatorOptions::tensor_descriptor_layout, "Those of a tensor's"},
  });
  return all;
}

std::string ValidatorOptions::read(std::span<const std::string> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto option = std::ranges::find(validator_options(), arguments[i], &ValidatorOption::name);
    if (option == validator_options().end()) {
      Nearest nearest(arguments[i], Nearest::any_distance);
      for (const ValidatorOption& known : validator_options()) nearest.offer(known.name);
      return fmt::format("spirv-val has no option {}; the nearest is `{}`", in_backticks(arguments[i]), nearest.best());
    }
    if (const auto* flag = std::get_if<bool ValidatorOptions::*>(&option->member)) {
      this->** flag = true;
      continue;
    }
    const std::string value = ++i < arguments.size() ? arguments[i] : "";
    if (const auto* limit = std::get_if<uint32_t ValidatorOptions::*>(&option->member)) {
      if (!read_option_number(value, this->**limit)) return fmt::format("{} needs a number after it", option->name);
    } else if (!read_descriptor_layout(value, (this->*std::get<LayoutMember>(option->member)).emplace())) {
      return fmt::format("{} needs SIZE:ALIGNMENT after it, both above 0", option->name);
    }
  }
  return "";
}

std::vector<std::string> ValidatorOptions::arguments() const {
  std::vector<std::string> words;
  for (const ValidatorOption& option : validator_options()) {
    if (std::visit([&](auto member) { return this->*member == ValidatorOptions().*member; }, option.member)) continue;
    words.emplace_back(option.name);
    if (const auto* limit = std::get_if<uint32_t ValidatorOptions::*>(&option.member))
      words.push_back(std::to_string(this->**limit));
    if (const auto* member = std::get_if<LayoutMember>(&option.member)) {
      const DescriptorLayout layout = (this->**member).value_or(DescriptorLayout());
      words.push_back(fmt::format("{}:{}", layout.size, layout.alignment));
    }
  }
  return words;
}

}  // namespace spvflow
