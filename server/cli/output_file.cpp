#include "server/cli/output_file.h"

#include <fstream>

#include "server/platform/paths.h"

namespace spvflow {

void write_output(const std::string& name, std::string_view contents) {
  if (name == "-") return print(Stream::Output, contents);
  const std::filesystem::path path = platform::path_named(name);
  std::ofstream file(path, std::ios::binary);
  const bool was_opened = file.is_open();
  if ((file << contents).flush()) return;
  const std::string why = std::generic_category().message(errno);
  file.close();
  // A build system would take a part for the whole.
  if (std::error_code ignored; was_opened && is_regular_file(symlink_status(path, ignored))) remove(path, ignored);
  throw Failure(fmt::format("cannot write {}: {}", name, why));
}

void write_or_replace(const std::string& name, std::string_view contents) {
  const std::filesystem::path path = platform::path_named(name);
  if (std::error_code absent; name == "-" || !is_regular_file(path, absent)) return write_output(name, contents);
  try {
    platform::replace_file(path, contents, [] {});
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}: {}", name, failure.what()));
  }
}

CLI::Option* add_output_option(CLI::App& command, std::string& name) {
  return command
      .add_option("-o", name,
                  "Write the result there, or to standard output for -, and leave the input; a binary needs this")
      ->type_name("FILE")
      ->check([](const std::string& given) { return given.empty() ? "the name is empty" : ""; });
}

void require_one_input(const Inputs& inputs) {
  if (inputs.files.size() != 1 && (inputs.troubles.empty() || !inputs.files.empty()))
    throw Failure(fmt::format("-o takes the result of one file, and there are {}", inputs.files.size()));
}

}  // namespace spvflow
