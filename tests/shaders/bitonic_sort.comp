#version 460
// Sorts 256 keys, of which each invocation compares two in every step.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };

shared uint keys[256];

void order(uint low, uint high, bool rising) {
  uint a = keys[low];
  uint b = keys[high];
  if ((a > b) == rising) {
    keys[low] = b;
    keys[high] = a;
  }
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint first = gl_WorkGroupID.x * 256;
  keys[lane] = data[first + lane];
  keys[lane + 128] = data[first + lane + 128];
  for (uint run = 2; run <= 256; run *= 2) {
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      barrier();  // without it: workgroup-race
      uint low = 2 * lane - (lane & (gap - 1));
      order(low, low + gap, (low & run) == 0);
    }
  }
  barrier();  // without it: workgroup-race (hint)
  data[first + lane] = keys[lane];
  data[first + lane + 128] = keys[lane + 128];
}
