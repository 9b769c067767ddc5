#include "analysis/vulkan/need_list.h"

namespace spvflow::vulkan {
namespace {

// In the order of `execution_models`. Vulkan has no kernels.
constexpr auto stage_flags = std::to_array<std::string_view>(
    {"VK_SHADER_STAGE_VERTEX_BIT", "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT",
     "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT", "VK_SHADER_STAGE_GEOMETRY_BIT", "VK_SHADER_STAGE_FRAGMENT_BIT",
     "VK_SHADER_STAGE_COMPUTE_BIT", "", "VK_SHADER_STAGE_TASK_BIT_NV", "VK_SHADER_STAGE_MESH_BIT_NV",
     "VK_SHADER_STAGE_RAYGEN_BIT_KHR", "VK_SHADER_STAGE_INTERSECTION_BIT_KHR", "VK_SHADER_STAGE_ANY_HIT_BIT_KHR",
     "VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR", "VK_SHADER_STAGE_MISS_BIT_KHR", "VK_SHADER_STAGE_CALLABLE_BIT_KHR",
     "VK_SHADER_STAGE_TASK_BIT_EXT", "VK_SHADER_STAGE_MESH_BIT_EXT"});
static_assert(stage_flags.size() == execution_models.size());

// Whether a device that meets `narrow` meets `wide` too.
bool implies(const std::vector<Alternative>& narrow, const std::vector<Alternative>& wide) {
  return std::ranges::all_of(narrow, [&](const Alternative& one) { return std::ranges::count(wide, one) > 0; });
}

}  // namespace

void NeedList::add(Token place, std::string what, std::vector<Alternative> any_of, std::string_view vuid,
                   Need::Kind kind) {
  if (std::ranges::count(any_of, version(0)) > 0 || (!any_of.empty() && !added_.insert(any_of).second)) return;
  needs_.all.push_back({kind, place, std::move(what), std::move(any_of), vuid});
}

Need& NeedList::add_limit(Token place, std::string what, Amount amount, const Bound& bound) {
  if (amount.certainty == Certainty::Unknown)
    add_gap(place, fmt::format("the amount of {} that this needs", info(bound.member).name));
  return needs_.all.emplace_back(
      Need{Need::Kind::Limit,
           place,
           std::move(what),
           {limit(bound.member, static_cast<int64_t>(std::min(amount.value, Amount::most)), bound.axis)},
           bound.vuid,
           amount.certainty == Certainty::Fixed ? "" : "unless it is specialized"});
}

void NeedList::add_grid(Token place, std::string_view whole, std::string_view noun, std::span<const Amount> axes,
                        const GridBounds& bounds) {
  Amount product{1};
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    add_limit(place, fmt::format("{} of {} along {}", whole, axes[axis].value, "xyz"[axis]), axes[axis],
              {bounds.size, bounds.vuids.at(axis), static_cast<uint8_t>(axis)});
    product = product * axes[axis];
  }
  add_limit(place, fmt::format("{} of {} {}", whole, product.value, noun), product, bounds.product);
}

void NeedList::add_stages(Token place, std::string_view what, Stages stages, Member member, std::string_view vuid) {
  for (size_t i = 0; i < execution_models.size(); ++i)
    if ((stages & stage_of(execution_models[i])) != 0 && !stage_flags[i].empty())
      add(place, fmt::format("{} in the {} stage", what, enumerant_name(execution_models[i])),
          {flag(member, stage_flags[i])}, vuid);
}

Needs NeedList::take() {
  // Any of three features allows the capability Int64Atomics, but an atomic in Workgroup needs just one of them.
  std::erase_if(needs_.all, [&](const Need& need) {
    return need.kind != Need::Kind::Limit && std::ranges::any_of(added_, [&](const std::vector<Alternative>& other) {
             return other.size() < need.any_of.size() && implies(other, need.any_of);
           });
  });
  return std::move(needs_);
}

const WidthFeature* for_width(const WidthFeatures& features, uint32_t width) {
  return is_one_of(width, 16U, 32U, 64U) ? &features.at(width / 32) : nullptr;
}

}  // namespace spvflow::vulkan
