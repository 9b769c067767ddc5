#pragma once

#include "analysis/base/workers.h"

namespace spvflow {

// The processor's cores, for the work on one text of this size; only the caller's own where more would not pay.
Workers workers_for(size_t bytes);

}  // namespace spvflow
