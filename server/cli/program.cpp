#include "server/cli/program.h"

#include "analysis/grammar/built_in/built_in.h"
#include "server/cli/commands.h"

namespace spvflow {
namespace {

Status parse_and_run(int argc, char** argv, const std::vector<AddCommand>& all) {
  CLI::App app("A linter and language server for SPIR-V assembly.", "spvflow");
  app.set_version_flag("--version",
                       fmt::format("spvflow {}\nSPIR-V grammar {}", SPVFLOW_VERSION, built_in_grammar.revision));
  app.footer("Exit status: 0 nothing at the failing level, 1 findings, 2 the job could not be done.");
  app.require_subcommand(0, 1);
  Commands commands(app);
  for (const AddCommand& add : all) add(commands);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& asked) {
    app.exit(asked);
    return Status::Clean;
  } catch (const CLI::ParseError& error) {
    complain(fmt::format("{}; see `spvflow --help`", error.what()));
    return Status::Trouble;
  }
  if (commands.status()) return *commands.status();
  print(Stream::Errors, app.help());
  return Status::Trouble;
}

}  // namespace

int run_command_line(int argc, char** argv, const std::vector<AddCommand>& all) {
  platform::prepare_streams();
  try {
    return static_cast<int>(parse_and_run(argc, argv, all));
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& failure) {
    complain(failure.what());
  }
  return static_cast<int>(Status::Trouble);
}

}  // namespace spvflow
