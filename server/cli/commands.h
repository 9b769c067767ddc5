#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "server/cli/terminal.h"

// What a command's file needs to declare the command and its options.
namespace spvflow {

class Commands {
 public:
  explicit Commands(CLI::App& program) : program_(program) {}

  // Returns the command, to add options to. `run` is called once they are parsed, so it should own their values.
  CLI::App& add(const std::string& name, const std::string& description, std::function<Status()> run) {
    return *program_.add_subcommand(name, description)->callback([this, run = std::move(run)] { status_ = run(); });
  }
  // None unless a command has run.
  std::optional<Status> status() const { return status_; }

 private:
  CLI::App& program_;
  std::optional<Status> status_;
};

// An option whose value is one of a few words.
template <class Value>
void add_choice(CLI::App& command, const std::string& name, Value& value,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto set = [&value, choices](const std::string& word) {
    value = std::ranges::find(choices, word, &std::pair<std::string, Value>::first)->second;
  };
  command.add_option_function<std::string>(name, set, fmt::format("{} (default: {})", help, words[0]))
      ->check(CLI::IsMember(words).description(""))
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

inline void add_inputs(CLI::App& command, std::vector<std::string>& paths, std::string& stdin_name) {
  // CLI11 ends a command at `--` unless it expects more paths, so it expects the most it can (negative is "at least"),
  // and takes what there is.
  command.add_option("PATH", paths, "Files, folders, or - for standard input (default: .)")
      ->type_name("")
      ->take_all()
      ->expected(-CLI::detail::expected_max_vector_size);
  command
      .add_option("--stdin-filename", stdin_name,
                  "The name to report standard input under, and to find its configuration by")
      ->type_name("NAME");
}

}  // namespace spvflow
