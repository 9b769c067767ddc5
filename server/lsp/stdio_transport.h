#pragma once

#include "protocol/transport.h"

namespace spvflow {

std::unique_ptr<protocol::Transport> stdio_transport(asio::io_context& io);

}  // namespace spvflow
