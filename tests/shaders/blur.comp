#version 460
// Blurs the rows of an image, from a cache that has four more texels at each end.
layout(local_size_x = 64) in;
layout(binding = 0, rgba8) readonly uniform image2D source;
layout(binding = 1, rgba8) writeonly uniform image2D target;

const int radius = 4;
const float weights[5] = float[](0.2270, 0.1946, 0.1216, 0.0541, 0.0162);
shared vec4 cache[64 + 2 * radius];  // with 2 * radius as radius: out-of-bounds

void main() {
  int lane = int(gl_LocalInvocationID.x);
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  cache[lane] = imageLoad(source, texel - ivec2(radius, 0));
  if (lane < 2 * radius) cache[lane + 64] = imageLoad(source, texel + ivec2(64 - radius, 0));
  barrier();  // without it: workgroup-race
  vec4 sum = cache[lane + radius] * weights[0];
  for (int i = 1; i <= radius; ++i) sum += (cache[lane + radius - i] + cache[lane + radius + i]) * weights[i];
  imageStore(target, texel, sum);
}
