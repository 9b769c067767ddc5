#version 460
// A workgroup takes jobs from a queue until it is empty, and counts the values of each that pass a test.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Queue { uint next_job; };
layout(binding = 1) readonly buffer Input { float values[]; };
layout(binding = 2) writeonly buffer Output { uint counts[]; };
layout(push_constant) uniform Push { uint job_count; };

shared uint job;
shared uint passed;

void main() {
  bool is_leader = gl_LocalInvocationIndex == 0;
  while (true) {
    if (is_leader) {
      job = atomicAdd(next_job, 1);
      passed = 0;
    }
    barrier();  // without it: workgroup-race
    uint own_job = job;
    if (own_job >= job_count) break;
    atomicAdd(passed, values[own_job * 64 + gl_LocalInvocationIndex] > 0.5 ? 1 : 0);
    barrier();  // without it: workgroup-race
    if (is_leader) counts[own_job] = passed;
  }
}
