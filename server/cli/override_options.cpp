#include "server/cli/override_options.h"

namespace spvflow {

void add_override_options(CLI::App& command, Overrides& overrides) {
  command.add_option("--target-env", overrides.target_environment, "As for spirv-as, such as vulkan1.3 or spv1.6")
      ->type_name("ENV")
      ->check([](const std::string& name) {
        return version_of_environment(name) ? "" : unknown_environment_message(name);
      });
}

}  // namespace spvflow
