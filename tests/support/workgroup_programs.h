#pragma once

#include "tests/support/generator.h"

namespace spvflow::testing {

// A random compute shader over one Workgroup array, %tile. All invocations reach each of its barriers together.
struct WorkgroupProgram {
  std::string text;
  uint32_t invocations = 0;
  // How many specialization constants it has, named %n0 and so on. Each decides one branch, and matters from 0 to 3.
  uint32_t settings = 0;
  bool reads_noise = false;  // an input that differs between invocations in no known way
};

enum class Conditions : uint8_t { Known, AlsoUnknown };

WorkgroupProgram workgroup_program(Random& random, Conditions conditions);

}  // namespace spvflow::testing
