#version 460
// Stamps decals into images that each invocation chooses for itself.
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
struct Decal { ivec2 texel; uint image; uint stamp; };
layout(set = 0, binding = 0) readonly buffer Decals { Decal decals[]; };
layout(set = 1, binding = 0, rgba8) writeonly uniform image2D images[];
layout(set = 2, binding = 0, r32ui) uniform uimage2D hits[];
layout(set = 3, binding = 0) uniform sampler2D stamps[];

void main() {
  Decal decal = decals[gl_GlobalInvocationID.x];
  vec4 ink;
  // Each round serves the invocations that want one stamp, so that needs no qualifier.
  while (true) {
    uint first = subgroupBroadcastFirst(decal.stamp);
    if (decal.stamp == first) {
      ink = textureLod(stamps[first], vec2(0.5), 0);
      break;
    }
  }
  imageStore(images[nonuniformEXT(decal.image)], decal.texel, ink);  // without nonuniformEXT: missing-non-uniform
  imageAtomicAdd(hits[nonuniformEXT(decal.image)], decal.texel, 1);  // without nonuniformEXT: missing-non-uniform
}
