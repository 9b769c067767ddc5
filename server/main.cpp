#include "server/cli/program.h"
#include "server/lsp/serve.h"

// Declares a function that adds a command, and yields it, so that a command is its file in cli/ and one line here.
#define SPVFLOW_COMMAND(add) \
  [](Commands& commands) {   \
    void add(Commands&);     \
    add(commands);           \
  }

namespace spvflow {

// In the order that --help lists them.
std::vector<AddCommand> all_commands() {
  return {
      SPVFLOW_COMMAND(add_check), SPVFLOW_COMMAND(add_needs), SPVFLOW_COMMAND(add_structurize),
      SPVFLOW_COMMAND(add_cfg),   SPVFLOW_COMMAND(add_fmt),   SPVFLOW_COMMAND(add_as),
      SPVFLOW_COMMAND(add_val),   SPVFLOW_COMMAND(add_dis),   SPVFLOW_COMMAND(add_explain),
      lsp_command(serve),
  };
}

}  // namespace spvflow

int main(int argc, char** argv) { return spvflow::run_command_line(argc, argv, spvflow::all_commands()); }
