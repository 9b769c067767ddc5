#pragma once

#include <functional>

#include "server/cli/inputs.h"
#include "server/cli/terminal.h"

namespace spvflow {

// About what a check allocates for each byte of its input.
inline constexpr size_t allocations_a_binary_byte = 12;
inline constexpr size_t allocations_a_text_byte = 4;

// Runs `work` on the files in parallel. Each returns a function that prints its result; those are called one at a time,
// in the files' order. A file whose work throws is reported, and does not stop the others. Returns the inputs'
// troubles, followed by those.
using Delivery = std::function<void()>;
std::vector<Trouble> for_each_input(const Inputs& inputs, const std::function<Delivery(const Input&)>& work);

}  // namespace spvflow
