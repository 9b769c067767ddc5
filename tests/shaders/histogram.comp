#version 460
// Counts the low bytes of an array in Workgroup memory, and adds the counts to a buffer.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint values[]; };
layout(binding = 1) buffer Output { uint totals[256]; };
layout(push_constant) uniform Push { uint count; };

shared uint bins[256];

void main() {
  uint lane = gl_LocalInvocationIndex;
  for (uint bin = lane; bin < 256; bin += 64) bins[bin] = 0;  // without it: uninitialized-read
  barrier();  // without it: workgroup-race (hint)
  for (uint at = gl_GlobalInvocationID.x; at < count; at += 64 * gl_NumWorkGroups.x) atomicAdd(bins[values[at] & 255], 1);
  barrier();  // without it: workgroup-race (hint)
  for (uint bin = lane; bin < 256; bin += 64) atomicAdd(totals[bin], bins[bin]);  // with < 256 as <= 256: out-of-bounds
}
