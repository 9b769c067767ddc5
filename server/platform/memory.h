#pragma once

#include <cstddef>

namespace spvflow::platform {

// Hands freed memory back to the system, which the C library does not do of its own accord.
void release_free_memory();

// Says that about this much is about to be allocated. Touching fresh pages is a third of a cold check's time, and
// huge pages take most of that away.
void expect_allocations(size_t bytes);

}  // namespace spvflow::platform
