#pragma once

#include "analysis/model/instructions.h"

namespace spvflow {

// A set of execution models.
using Stages = uint32_t;

namespace stage {
inline constexpr Stages vertex = 1U << 0;
inline constexpr Stages tessellation_control = 1U << 1;
inline constexpr Stages tessellation_evaluation = 1U << 2;
inline constexpr Stages geometry = 1U << 3;
inline constexpr Stages fragment = 1U << 4;
inline constexpr Stages compute = 1U << 5;
inline constexpr Stages kernel = 1U << 6;
inline constexpr Stages task_nv = 1U << 7;
inline constexpr Stages mesh_nv = 1U << 8;
inline constexpr Stages ray_generation = 1U << 9;
inline constexpr Stages intersection = 1U << 10;
inline constexpr Stages any_hit = 1U << 11;
inline constexpr Stages closest_hit = 1U << 12;
inline constexpr Stages miss = 1U << 13;
inline constexpr Stages callable = 1U << 14;
inline constexpr Stages task = 1U << 15;
inline constexpr Stages mesh = 1U << 16;

inline constexpr Stages all = (1U << 17) - 1;
inline constexpr Stages tessellation = tessellation_control | tessellation_evaluation;
inline constexpr Stages classic = vertex | tessellation | geometry | fragment;
inline constexpr Stages meshes = mesh | mesh_nv;
inline constexpr Stages workgroups = compute | meshes | task | task_nv;
inline constexpr Stages rays = ray_generation | intersection | any_hit | closest_hit | miss | callable;
}  // namespace stage

// 0 for an execution model that is not listed here.
Stages stage_of(EntryPoint entry);
std::vector<std::string_view> stage_names(Stages stages);
// The stages that may run this opcode.
Stages stages_running(Op op);

}  // namespace spvflow
