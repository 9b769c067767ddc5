#include "server/cli/program.h"

#include "analysis/base/spelling.h"
#include "analysis/grammar/built_in/built_in.h"
#include "server/cli/commands.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

// The release whose command lines and verdicts `as`, `val` and `dis` follow.
constexpr std::string_view followed_release = "SPIRV-Tools v2026.4";

std::string version_text() {
  return fmt::format("spvflow {}\nSPIR-V grammar {}", SPVFLOW_VERSION, built_in_grammar.revision);
}

// "val" for a program that is called spirv-val. Empty for any name but those of the three tools.
std::string command_linked_as(std::string_view program) {
  const std::string name = platform::name_key(platform::path_named(program).filename());
  for (const std::string command : {"as", "val", "dis"})
    for (const char* extension : {"", ".exe"})
      if (name == platform::name_key("spirv-" + command + extension)) return command;
  return "";
}

void add_help(CLI::App& program, Commands& commands) {
  const auto topic = std::make_shared<std::string>();
  const auto is_topic = [topic](const CLI::App* command) { return command->get_name() == *topic; };
  const auto run = [&program, topic, is_topic] {
    const std::vector<const CLI::App*> found = std::as_const(program).get_subcommands(is_topic);
    if (found.empty() && !topic->empty()) throw CLI::ValidationError("there is no command " + in_backticks(*topic));
    // The program's own `help` would describe the command that is running.
    print(Stream::Output, found.empty()
                              ? program.get_formatter()->make_help(&program, "spvflow", CLI::AppFormatMode::Normal)
                              : found[0]->help("spvflow"));
    return Status::Clean;
  };
  commands.add("help", "List the commands, or the options of one", run).add_option("COMMAND", *topic)->type_name("");
}

Status parse_and_run(std::span<char*> arguments, const std::string& link, const std::vector<Command>& all) {
  CLI::App app("A validator, linter and language server for SPIR-V.", "spvflow");
  app.set_version_flag("--version", version_text());
  app.footer("Exit status: 0 nothing at the failing level, 1 findings, 2 the job could not be done.");
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // there too, a path may start with a slash
  Commands commands(app, link);
  // Setting up the options of all commands takes longer than checking a shader.
  std::string_view first = link;
  if (first.empty() && !arguments.empty()) first = arguments[0];
  const auto chosen = std::ranges::find(all, first, &Command::name);
  for (const Command& command : chosen == all.end() ? std::span(all) : std::span(chosen, 1)) command.add(commands);
  add_help(app, commands);
  try {
    // CLI11 takes them last first.
    std::vector<std::string> words(arguments.rbegin(), arguments.rend());
    if (!link.empty()) words.push_back(link);
    app.parse(std::move(words));
  } catch (const CLI::Success& asked) {
    app.exit(asked);
    return Status::Clean;
  } catch (const CLI::ParseError& error) {
    complain(fmt::format("{}; see `{} --help`", error.what(), link.empty() ? "spvflow" : "spirv-" + link));
    return Status::Trouble;
  }
  if (commands.status()) return *commands.status();
  print(Stream::Errors, app.help());
  return Status::Trouble;
}

}  // namespace

CLI::App& Commands::add_stand_in(const std::string& name, const std::string& description, std::function<Status()> run) {
  CLI::App& command = add(name, description, std::move(run));
  command.set_version_flag("--version",
                           fmt::format("{}\nIn the place of spirv-{} of {}", version_text(), name, followed_release));
  command.footer("Exit status: 0 if all is well, and 1 for a faulty module.");
  return command;
}

int run_command_line(int argc, char** argv, const std::vector<Command>& all) {
  platform::prepare_streams();
  std::string link;
  Status status = Status::Trouble;
  try {
    // A wheel can hold no links, so its scripts give the tool's name as the first argument.
    const std::span<char*> arguments(argv, static_cast<size_t>(argc));
    size_t names = std::min<size_t>(1, arguments.size());
    if (names > 0) link = command_linked_as(arguments[0]);
    if (link.empty() && arguments.size() > 1 && !(link = command_linked_as(arguments[1])).empty()) ++names;
    status = parse_and_run(arguments.subspan(names), link, all);
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& failure) {
    complain(failure.what());
  }
  // The three tools end with 1 for a wrong command line or an unreadable file too.
  return static_cast<int>(link.empty() ? status : std::min(status, Status::Findings));
}

}  // namespace spvflow
