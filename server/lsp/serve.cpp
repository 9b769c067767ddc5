#include "server/lsp/serve.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "server/lsp/session.h"
#include "server/lsp/stdio_transport.h"

namespace spvflow {

bool serve(std::optional<uint16_t> port) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("spvflow"));
  asio::io_context io;
  const auto transport =
      port ? protocol::tcp_transport(io, *port,
                                     [](uint16_t chosen) { spdlog::info("listening on 127.0.0.1:{}", chosen); })
           : stdio_transport(io);
  spdlog::info("spvflow {} is ready", SPVFLOW_VERSION);
  return Session(io, *transport).run();
}

}  // namespace spvflow
