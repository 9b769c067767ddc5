#pragma once

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp11>

namespace spvflow {

// A set of shader stages, which SPIR-V calls execution models.
using Stages = uint32_t;

// In the order of their bits.
inline constexpr std::array execution_models = [] {
  using enum spv::ExecutionModel;
  return std::array{
      Vertex, TessellationControl, TessellationEvaluation, Geometry,  Fragment,      GLCompute, Kernel,      TaskNV,
      MeshNV, RayGenerationKHR,    IntersectionKHR,        AnyHitKHR, ClosestHitKHR, MissKHR,   CallableKHR, TaskEXT,
      MeshEXT};
}();

// 0 for an execution model that is not listed here.
constexpr Stages stage_of(spv::ExecutionModel model) {
  const auto found = std::ranges::find(execution_models, model);
  return found == execution_models.end() ? 0 : 1U << (found - execution_models.begin());
}

namespace stage {
inline constexpr Stages vertex = stage_of(spv::ExecutionModel::Vertex);
inline constexpr Stages tessellation_control = stage_of(spv::ExecutionModel::TessellationControl);
inline constexpr Stages tessellation_evaluation = stage_of(spv::ExecutionModel::TessellationEvaluation);
inline constexpr Stages geometry = stage_of(spv::ExecutionModel::Geometry);
inline constexpr Stages fragment = stage_of(spv::ExecutionModel::Fragment);
inline constexpr Stages compute = stage_of(spv::ExecutionModel::GLCompute);
inline constexpr Stages kernel = stage_of(spv::ExecutionModel::Kernel);
inline constexpr Stages task_nv = stage_of(spv::ExecutionModel::TaskNV);
inline constexpr Stages mesh_nv = stage_of(spv::ExecutionModel::MeshNV);
inline constexpr Stages ray_generation = stage_of(spv::ExecutionModel::RayGenerationKHR);
inline constexpr Stages intersection = stage_of(spv::ExecutionModel::IntersectionKHR);
inline constexpr Stages any_hit = stage_of(spv::ExecutionModel::AnyHitKHR);
inline constexpr Stages closest_hit = stage_of(spv::ExecutionModel::ClosestHitKHR);
inline constexpr Stages miss = stage_of(spv::ExecutionModel::MissKHR);
inline constexpr Stages callable = stage_of(spv::ExecutionModel::CallableKHR);
inline constexpr Stages task = stage_of(spv::ExecutionModel::TaskEXT);
inline constexpr Stages mesh = stage_of(spv::ExecutionModel::MeshEXT);

inline constexpr Stages all = (1U << execution_models.size()) - 1;
inline constexpr Stages tessellation = tessellation_control | tessellation_evaluation;
inline constexpr Stages classic = vertex | tessellation | geometry | fragment;
inline constexpr Stages meshes = mesh | mesh_nv;
inline constexpr Stages workgroups = compute | meshes | task | task_nv;
inline constexpr Stages rays = ray_generation | intersection | any_hit | closest_hit | miss | callable;
}  // namespace stage

}  // namespace spvflow
