#version 460
// An inclusive prefix sum in place, with a step that doubles.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };

shared uint sums[128];

void main() {
  uint lane = gl_LocalInvocationIndex;
  sums[lane] = data[gl_GlobalInvocationID.x];
  for (uint step = 1; step < 128; step *= 2) {
    barrier();  // without it: workgroup-race
    uint before = 0;
    if (lane >= step) before = sums[lane - step];  // with >= step as > 0: out-of-bounds
    barrier();  // without it: workgroup-race
    sums[lane] += before;
  }
  data[gl_GlobalInvocationID.x] = sums[lane];
}
