#include <fmt/format.h>

#include "server/cli/commands.h"
#include "server/cli/output_file.h"
#include "server/host/files.h"
#include "server/options/override_options.h"
#include "server/options/tool_options.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

struct DisCommand {
  std::string path = "-";
  std::string output = "-";
  DisassemblyOptions options;
  Overrides overrides;
  bool is_spirv_dis = false;
};

// A string may span lines, and must not drive the terminal.
std::string fit_for_terminal(std::string text) {
  text = fit_for_output(std::move(text) + '\n');
  text.pop_back();
  return text;
}

// Empty if there is none. spirv-dis minds neither the bound nor an empty module, and refuses what it cannot name.
std::string fault_of(const PrintedBinary& printed, const DisCommand& command) {
  if (!command.is_spirv_dis || !printed.is_whole) return printed.damage;
  if (!printed.first_undecoded) return "";
  return fmt::format("the instruction at word {} does not fit the grammar; `spvflow val` says why",
                     *printed.first_undecoded);
}

Status run_dis(DisCommand command) try {
  DisassemblyStyle& style = command.options.style;
  if (command.output != "-") style.colour = false;
  if (command.output == "-" && platform::is_terminal(Stream::Output)) style.shown_string = fit_for_terminal;
  const PrintedBinary printed = print_binary(binary_in(read_file(platform::path_named(command.path))), command.options,
                                             FileHint{.own_grammar = command.overrides.grammars.grammar()}.grammar());
  const std::string fault = fault_of(printed, command);
  // A build system would take a file with a part of the text for the whole.
  if (fault.empty() || command.output == "-") write_output(command.output, printed.text);
  if (fault.empty()) return Status::Clean;
  complain(fmt::format("{}: {}", command.path, fault));
  return Status::Findings;
} catch (const Failure& failure) {
  complain(fmt::format("{}: {}", command.path, failure.what()));
  return Status::Trouble;
}

}  // namespace

void add_dis(Commands& commands) {
  const auto command = std::make_shared<DisCommand>();
  command->is_spirv_dis = commands.is_linked();
  command->options.style.colour = shows_colour(Stream::Output);
  CLI::App& dis = commands.add_stand_in("dis", "Print a binary as assembly, as spirv-dis does",
                                        [command] { return run_dis(*command); });
  dis.add_option("FILE", command->path, "A binary or a hex stream, or - for standard input (the default)")
      ->type_name("");
  dis.add_option("-o", command->output, "Where to write, or - for standard output (the default)")
      ->type_name("FILE")
      ->take_last();
  add_disassembly_options(dis, command->options);
  add_grammar_option(dis, command->overrides);
}

}  // namespace spvflow
