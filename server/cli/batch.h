#pragma once

#include <functional>

#include "server/cli/inputs.h"
#include "server/cli/terminal.h"

namespace spvflow {

// Runs `work` on the files in parallel. What it returns is then called for each file in order, on one thread at a
// time, and prints. A file whose work throws is reported, and does not stop the others; the result holds all that
// was reported so, after the troubles of the inputs.
using Delivery = std::function<void()>;
std::vector<Trouble> for_each_input(const Inputs& inputs, const std::function<Delivery(const Input&)>& work);

}  // namespace spvflow
