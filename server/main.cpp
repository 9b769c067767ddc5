#include "server/cli/program.h"
#include "server/lsp/serve.h"

// Declares a function that adds a command, and yields it, so that a command is its file in cli/ and one line here.
#define SPVFLOW_COMMAND(name)       \
  Command {                         \
    #name, [](Commands& commands) { \
      void add_##name(Commands&);   \
      add_##name(commands);         \
    }                               \
  }

namespace spvflow {

// In the order that --help lists them.
std::vector<Command> all_commands() {
  return {
      SPVFLOW_COMMAND(check),   SPVFLOW_COMMAND(needs),      SPVFLOW_COMMAND(structurize), SPVFLOW_COMMAND(cfg),
      SPVFLOW_COMMAND(fmt),     SPVFLOW_COMMAND(as),         SPVFLOW_COMMAND(val),         SPVFLOW_COMMAND(dis),
      SPVFLOW_COMMAND(explain), {"lsp", lsp_command(serve)},
  };
}

}  // namespace spvflow

int main(int argc, char** argv) { return spvflow::run_command_line(argc, argv, spvflow::all_commands()); }
