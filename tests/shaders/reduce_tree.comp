#version 460
// Sums each workgroup's part of an array, by halving.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Input { float values[]; };
layout(binding = 1) writeonly buffer Output { float sums[]; };
layout(push_constant) uniform Push { uint count; };

shared float partial[256];

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint at = gl_GlobalInvocationID.x;
  partial[lane] = at < count ? values[at] : 0.0;  // without it: uninitialized-read
  barrier();  // without it: workgroup-race
  for (uint stride = 128; stride > 0; stride >>= 1) {  // with 128 as 256: out-of-bounds
    if (lane < stride) partial[lane] += partial[lane + stride];
    barrier();  // without it: workgroup-race
  }
  if (lane == 0) sums[gl_WorkGroupID.x] = partial[0];
}
