#pragma once

#include <chrono>
#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "server/platform/failure.h"

namespace spvflow::platform {

struct Finished {
  int status;  // 128 and the signal, if one ended it
  std::string output;
  std::string errors;
};

struct ProgramLimits {
  std::chrono::seconds time;
  size_t output_bytes;
};

// Runs a program without a shell. Throws a Failure if it cannot start, passes a limit or is asked to stop.
Finished run_program(const std::vector<std::string>& command, std::string_view input, ProgramLimits limits,
                     const std::stop_token& stop = {});

// What the file of a program with this name is called.
std::string program_file(std::string_view name);
// An executable of this name in `folder`, or on PATH if that is empty. Empty if there is none.
std::filesystem::path find_program(std::string_view name, const std::filesystem::path& folder = {});

bool process_exists(int id);

}  // namespace spvflow::platform
