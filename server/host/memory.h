#pragma once

namespace spvflow {

// Hands freed memory back to the system, which the C library does not do of its own accord.
void release_free_memory();

}  // namespace spvflow
