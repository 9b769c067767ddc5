#include "server/cli/commands.h"
#include "server/cli/program.h"
#include "server/host/configuration.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

bool is_included(const std::filesystem::path& named) {
  const std::filesystem::path file = std::filesystem::absolute(named).lexically_normal();
  const std::filesystem::path found = find_configuration(file.parent_path());
  const Configuration configuration = found.empty() ? Configuration() : read_configuration(found);
  return configuration.includes(file) && !configuration.excludes(file);
}

}  // namespace

std::function<void(Commands&)> lsp_command(std::function<bool(std::optional<uint16_t> port)> serve) {
  return [serve = std::move(serve)](Commands& commands) {
    const auto port = std::make_shared<std::optional<uint16_t>>();
    const auto file = std::make_shared<std::optional<std::string>>();
    CLI::App& lsp = commands.add("lsp", "Run the language server", [serve, port, file] {
      return (*file ? is_included(platform::path_named(**file)) : serve(*port)) ? Status::Clean : Status::Findings;
    });
    CLI::Option* stdio = lsp.add_flag("--stdio")->description("Use standard input and output (the default)");
    lsp.add_option("--listen", *port, "Serve one client on this port of 127.0.0.1; 0 picks a free one")
        ->type_name("PORT")
        ->excludes(stdio);
    lsp.add_option("--includes", *file,
                   "Serve nothing, and exit with 0 if the configuration includes this file, else 1")
        ->type_name("FILE");
    lsp.add_option("--clientProcessId", "Passed by some editors; the id in `initialize` is the one watched")->group("");
  };
}

}  // namespace spvflow
