#include "server/cli/override_options.h"

#include "server/host/grammar_files.h"
#include "server/platform/paths.h"

namespace spvflow {

void add_override_options(CLI::App& command, Overrides& overrides) {
  command.add_option("--target-env", overrides.target_environment, "As for spirv-as, such as vulkan1.3 or spv1.6")
      ->type_name("ENV")
      ->check([](const std::string& name) {
        return version_of_environment(name) ? "" : unknown_environment_message(name);
      });
  add_choice<std::optional<BlockLayout>>(command, "--block-layout", overrides.block_layout,
                                         {block_layouts.begin(), block_layouts.end()},
                                         "Vulkan's rules for offsets and strides, as for spirv-val");
  command
      .add_option_function<std::vector<std::string>>(
          "--grammar",
          [](const std::vector<std::string>& files) {
            for (const std::string& file : files) load_grammar(platform::path_named(file));
          },
          "JSON in SPIRV-Headers' format, laid over the built-in grammar; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

}  // namespace spvflow
