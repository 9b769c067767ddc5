#version 460
// Transposes a square matrix through a padded tile, four rows an invocation.
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0) readonly buffer Input { float source[]; };
layout(binding = 1) writeonly buffer Output { float target[]; };
layout(push_constant) uniform Push { uint side; };

shared float tile[32][33];

void main() {
  uvec2 own = gl_LocalInvocationID.xy;
  uvec2 corner = gl_WorkGroupID.xy * 32;
  for (uint row = own.y; row < 32; row += 8) tile[row][own.x] = source[(corner.y + row) * side + corner.x + own.x];
  barrier();  // with barrier as memoryBarrierShared: workgroup-race
  for (uint row = own.y; row < 32; row += 8) target[(corner.x + row) * side + corner.y + own.x] = tile[own.x][row];
}
