#include <fmt/format.h>

#include "server/cli/commands.h"
#include "server/host/disassembly.h"
#include "server/host/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

struct DisassemblyOptions {
  std::string path;
  bool raw_id = false;
};

Status run_dis(const DisassemblyOptions& options) try {
  const std::string text = disassembled(read_file(platform::path_named(options.path)),
                                        options.raw_id ? IdNames::Numbers : IdNames::Friendly);
  // A terminal must not obey what a string holds, and a pipe needs every byte.
  print(Stream::Output, platform::is_terminal(Stream::Output) ? printable_lines(text) : text);
  return Status::Clean;
} catch (const Failure& failure) {
  complain(fmt::format("{}: {}", options.path, failure.what()));
  return Status::Trouble;
}

}  // namespace

void add_dis(Commands& commands) {
  const auto options = std::make_shared<DisassemblyOptions>();
  CLI::App& dis = commands.add("dis", "Print a binary as assembly", [options] { return run_dis(*options); });
  dis.add_option("FILE", options->path, "A binary, or - for standard input")->required()->type_name("");
  dis.add_flag("--raw-id", options->raw_id, "Write ids as their numbers, not as friendly names");
}

}  // namespace spvflow
