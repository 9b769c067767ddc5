#pragma once

#include "analysis/flow/divergence/storage.h"

namespace spvflow::divergence {

// The dependences of a function that has blocks. They last as long as its section. `outdated` only lends its memory.
Dependences trace(const Module& module, const Function& function, const Globals& globals, const EffectsOf& effects_of,
                  Dependences outdated);

}  // namespace spvflow::divergence
