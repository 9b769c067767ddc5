#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "server/cli/terminal.h"
#include "server/options/choice.h"

// What a command's file needs to declare the command and its options.
namespace spvflow {

class Commands {
 public:
  // `link` is the command that the name of the program stands for, or empty.
  Commands(CLI::App& program, std::string link) : program_(program), link_(std::move(link)) {}

  // Returns the command, to add options to. `run` is called once they are parsed, so it should own their values.
  CLI::App& add(const std::string& name, const std::string& description, std::function<Status()> run) {
    return *program_.add_subcommand(name, description)->callback([this, run = std::move(run)] { status_ = run(); });
  }
  // The same, for one that takes the place of a tool of Khronos': spirv-NAME.
  CLI::App& add_stand_in(const std::string& name, const std::string& description, std::function<Status()> run);
  // Whether the program was started under the name of such a tool.
  bool is_linked() const { return !link_.empty(); }
  // None unless a command has run.
  std::optional<Status> status() const { return status_; }

 private:
  CLI::App& program_;
  std::string link_;
  std::optional<Status> status_;
};

inline void add_paths(CLI::App& command, std::vector<std::string>& paths) {
  // CLI11 ends a command at `--` unless it expects more paths, so it expects the most it can (negative is "at least"),
  // and takes what there is.
  command.add_option("PATH", paths, "Files, folders, or - for standard input (default: .)")
      ->type_name("")
      ->take_all()
      ->expected(-CLI::detail::expected_max_vector_size);
}

}  // namespace spvflow
