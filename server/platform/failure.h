#pragma once

#include <stdexcept>

namespace spvflow {

// Something that keeps the job from being done, in words for the user.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace spvflow
