#version 460
// Finds the largest value, first within each subgroup and then among them.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Input { uint values[]; };
layout(binding = 1) buffer Output { uint largest; };

shared uint of_subgroup[128];

void main() {
  uint own = subgroupMax(values[gl_GlobalInvocationID.x]);
  if (subgroupElect()) of_subgroup[gl_SubgroupID] = own;
  barrier();  // with barrier as subgroupBarrier: workgroup-race
  if (gl_LocalInvocationIndex == 0) {
    for (uint i = 1; i < gl_NumSubgroups; ++i) own = max(own, of_subgroup[i]);
    atomicMax(largest, own);
  }
}
