#version 460
// Multiplies two matrices of any size, a tile at a time.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer Left { float left[]; };
layout(binding = 1) readonly buffer Right { float right[]; };
layout(binding = 2) writeonly buffer Product { float product[]; };
layout(push_constant) uniform Push { uint rows, columns, depth; };

shared float left_tile[16][16];
shared float right_tile[16][16];

void main() {
  uvec2 own = gl_LocalInvocationID.xy;
  uvec2 cell = gl_GlobalInvocationID.xy;
  float sum = 0.0;
  for (uint start = 0; start < depth; start += 16) {
    if (cell.y < rows && start + own.x < depth) {
      left_tile[own.y][own.x] = left[cell.y * depth + start + own.x];
    } else {
      left_tile[own.y][own.x] = 0.0;
    }
    bool is_inside = cell.x < columns && start + own.y < depth;
    right_tile[own.y][own.x] = is_inside ? right[(start + own.y) * columns + cell.x] : 0.0;
    barrier();  // without it: workgroup-race
    for (uint k = 0; k < 16; ++k) sum += left_tile[own.y][k] * right_tile[k][own.x];
    barrier();  // without it: workgroup-race
  }
  if (cell.y < rows && cell.x < columns) product[cell.y * columns + cell.x] = sum;
}
