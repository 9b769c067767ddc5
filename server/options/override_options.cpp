#include "server/options/override_options.h"

#include "server/platform/paths.h"

namespace spvflow {

void add_stdin_name_option(CLI::App& command, std::string& name) {
  command
      .add_option("--stdin-filename", name, "The name to report standard input under, and to find its configuration by")
      ->type_name("NAME");
}

void add_environment_option(CLI::App& command, Overrides& overrides) {
  command.add_option("--target-env", overrides.target_environment, "As for spirv-as, such as vulkan1.3 or spv1.6")
      ->type_name("ENV")
      ->take_last()
      ->check([](const std::string& name) {
        return version_of_environment(name) ? "" : unknown_environment_message(name);
      });
}

void add_grammar_option(CLI::App& command, Overrides& overrides) {
  command
      .add_option_function<std::vector<std::string>>(
          "--grammar",
          [&overrides](const std::vector<std::string>& files) {
            for (const std::string& file : files) overrides.grammars.add(platform::path_named(file));
          },
          "JSON in SPIRV-Headers' format, laid over the built-in grammar; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

namespace {

void add_device_options(CLI::App& command, Overrides& overrides) {
  const auto profile = std::make_shared<std::string>();
  // CLI11 reads options in the order that they were added.
  CLI::Option* choice =
      command.add_option("--device-profile", *profile, "Which profile, where the file of --device has several")
          ->type_name("NAME");
  choice->needs(command
                    .add_option_function<std::string>(
                        "--device",
                        [&overrides, profile](const std::string& file) {
                          overrides.device = DeviceFile::read(platform::path_named(file), *profile);
                        },
                        "Check against this Vulkan profile, such as `vulkaninfo --json` writes")
                    ->type_name("FILE"));
}

}  // namespace

void add_validator_options(CLI::App& command, Overrides& overrides) {
  for (const ValidatorOption& option : validator_options()) {
    const std::string name(option.name);
    const std::string help(option.help);
    const auto add_value = [&overrides, name](const std::string& value) {
      overrides.options.insert(overrides.options.end(), {name, value});
    };
    CLI::Option* added =
        std::holds_alternative<bool ValidatorOptions::*>(option.member)
            ? command.add_flag_callback(
                  name, [&overrides, name] { overrides.options.push_back(name); }, help)
            : command.add_option_function<std::string>(name, add_value, help)
                  ->type_name(std::holds_alternative<uint32_t ValidatorOptions::*>(option.member) ? "N" : "SIZE:ALIGN")
                  ->check(
                      [name](const std::string& value) { return ValidatorOptions().read(std::array{name, value}); });
    added->take_last()->group("As for spirv-val");
  }
}

void add_override_options(CLI::App& command, Overrides& overrides) {
  add_environment_option(command, overrides);
  add_choice<std::optional<BlockLayout>>(command, "--block-layout", overrides.block_layout,
                                         {block_layouts.begin(), block_layouts.end()},
                                         "Vulkan's rules for offsets and strides, as for spirv-val");
  add_device_options(command, overrides);
  add_grammar_option(command, overrides);
  add_validator_options(command, overrides);
}

}  // namespace spvflow
