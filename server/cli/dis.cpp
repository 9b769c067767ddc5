#include <fmt/format.h>

#include "analysis/source/binary.h"
#include "server/cli/commands.h"
#include "server/host/files.h"

namespace spvflow {
namespace {

struct DisassemblyOptions {
  std::string path;
  bool raw_id = false;
};

Status run_dis(const DisassemblyOptions& options) try {
  const std::string file = read_file(options.path);
  if (!is_spirv_binary(file))
    throw Failure(may_hold_spirv(file) && !is_foreign_binary(file)
                      ? "this is assembly text already, not a binary; `spvflow check` reads it as it is"
                      : "this is not a SPIR-V binary: it does not start with the magic number");
  const Source source = read_binary(file, options.raw_id ? IdNames::Numbers : IdNames::Friendly);
  if (!source.why_unreadable.empty()) throw Failure(source.why_unreadable);
  // A terminal must not obey what a string holds, and a pipe needs every byte.
  const std::string text = source.assembly.value_or("");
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
