#version 460
// Sums the pull of all bodies on each. The workgroup's size is a specialization constant.
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint group_size = 64;
layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 1) writeonly buffer Pulls { vec4 pulls[]; };
layout(push_constant) uniform Push { uint tiles; float softening; };

shared vec4 cache[group_size];

void main() {
  uint lane = gl_LocalInvocationID.x;
  vec3 own = bodies[gl_GlobalInvocationID.x].xyz;
  vec3 pull = vec3(0);
  for (uint at = lane; at < tiles * group_size + lane; at += group_size) {
    cache[lane] = bodies[at];
    barrier();  // without it: workgroup-race
    for (uint i = 0; i < group_size; ++i) {
      vec3 towards = cache[i].xyz - own;
      pull += towards * cache[i].w * pow(dot(towards, towards) + softening, -1.5);
    }
    barrier();  // without it: workgroup-race
  }
  pulls[gl_GlobalInvocationID.x] = vec4(pull, 0);
}
