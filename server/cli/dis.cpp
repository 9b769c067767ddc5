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
  const IdNames names = options.raw_id ? IdNames::Numbers : IdNames::Friendly;
  print(Stream::Output, fit_for_output(disassembled(read_file(platform::path_named(options.path)), names)));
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
