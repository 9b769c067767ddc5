#include "server/cli/commands.h"
#include "server/cli/program.h"

namespace spvflow {

AddCommand lsp_command(std::function<bool(std::optional<uint16_t> port)> serve) {
  return [serve = std::move(serve)](Commands& commands) {
    const auto port = std::make_shared<std::optional<uint16_t>>();
    CLI::App& lsp = commands.add("lsp", "Run the language server",
                                 [serve, port] { return serve(*port) ? Status::Clean : Status::Findings; });
    CLI::Option* stdio = lsp.add_flag("--stdio")->description("Use standard input and output (the default)");
    lsp.add_option("--listen", *port, "Serve one client on this port of 127.0.0.1; 0 picks a free one")
        ->type_name("PORT")
        ->excludes(stdio);
    lsp.add_option("--clientProcessId", "Passed by some editors; the id in `initialize` is the one watched")->group("");
  };
}

}  // namespace spvflow
