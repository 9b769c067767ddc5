#version 460
// An exclusive prefix sum of two values an invocation, by a sweep up a tree and one down.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

const uint count = 128;
shared uint tree[count];

void sweep_up(uint lane) {
  for (uint span = 1; span < count; span *= 2) {
    barrier();  // without it: workgroup-race
    uint right = (2 * lane + 2) * span - 1;
    if (right < count) tree[right] += tree[right - span];  // with right < count as right < 2 * count: out-of-bounds
  }
}

void sweep_down(uint lane) {
  for (uint span = count / 2; span > 0; span /= 2) {
    barrier();  // without it: workgroup-race
    uint right = (2 * lane + 2) * span - 1;
    if (right >= count) continue;
    uint left = tree[right - span];
    tree[right - span] = tree[right];
    tree[right] += left;
  }
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint first = gl_WorkGroupID.x * count;
  tree[lane] = data[first + lane];
  tree[lane + 64] = data[first + lane + 64];  // without it: uninitialized-read
  sweep_up(lane);
  if (lane == 0) tree[count - 1] = 0;
  sweep_down(lane);
  barrier();  // without it: workgroup-race
  data[first + lane] = tree[lane];
  data[first + lane + 64] = tree[lane + 64];
}
