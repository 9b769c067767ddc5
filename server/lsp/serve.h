#pragma once

#include <cstdint>
#include <optional>

namespace spvflow {

// Serves one client, on stdio or on a loopback port. True if it asked for a shutdown before it left.
bool serve(std::optional<uint16_t> port);

}  // namespace spvflow
