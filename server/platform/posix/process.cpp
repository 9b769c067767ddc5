#include "server/platform/process.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <memory>
#include <thread>

#include "descriptor.h"
#include "server/platform/threads.h"

#ifdef __APPLE__
extern char** environ;  // no header has it there
#endif

namespace spvflow::platform {
namespace {

// A file instead of a pipe: neither side can block on the other.
class Scratch {
 public:
  Scratch() : file_(std::tmpfile()) {
    if (!file_) fail_with_errno("cannot make a temporary file");
  }
  int descriptor() const { return ::fileno(file_.get()); }
  void rewind() const { ::lseek(descriptor(), 0, SEEK_SET); }
  std::string contents(size_t limit) const {
    rewind();
    return read_all(descriptor(), limit);
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace

Finished run_program(const std::vector<std::string>& command, std::string_view input, ProgramLimits limits,
                     const std::stop_token& stop) {
  const std::array<Scratch, 3> streams;
  if (!write_all(streams[0].descriptor(), input)) fail_with_errno("cannot write a temporary file");
  streams[0].rewind();
  std::vector<std::string> words = command;
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (size_t i = 0; i < streams.size(); ++i)
    ::posix_spawn_file_actions_adddup2(&actions, streams.at(i).descriptor(), static_cast<int>(i));
  pid_t child = 0;
  const int refusal = ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = refusal;
  if (refusal != 0) fail_with_errno("cannot start " + command[0]);

#ifdef __linux__
  // So that it ends even if this process is killed first.
  const auto seconds = static_cast<rlim_t>(limits.time.count()) * core_count() + 1;
  const rlimit processor_time{seconds, seconds};
  ::prlimit(child, RLIMIT_CPU, &processor_time, nullptr);
#endif

  const auto started = std::chrono::steady_clock::now();
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - started;
    if (elapsed > limits.time || stop.stop_requested()) {
      ::kill(child, SIGKILL);
      ::waitpid(child, &status, 0);
      throw Failure(fmt::format("{} did not finish within {} s", command[0], limits.time.count()));
    }
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(elapsed / 50, std::chrono::microseconds(50),
                                                                     std::chrono::milliseconds(20)));
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams[1].contents(limits.output_bytes),
          streams[2].contents(limits.output_bytes)};
}

std::string program_file(std::string_view name) { return std::string(name); }

std::filesystem::path find_program(std::string_view name, const std::filesystem::path& folder) {
  const auto runs = [](const std::filesystem::path& path) {
    return ::access(path.c_str(), X_OK) == 0 && !std::filesystem::is_directory(path);
  };
  if (!folder.empty()) return runs(folder / name) ? folder / name : "";
  const char* variable = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  for (std::string_view rest = variable ? variable : ""; !rest.empty();) {
    const std::filesystem::path entry = rest.substr(0, rest.find(':'));
    // A relative entry would let the folder being checked supply the program.
    if (entry.is_absolute() && runs(entry / name)) return entry / name;
    rest.remove_prefix(std::min(rest.size(), entry.native().size() + 1));
  }
  return {};
}

bool process_exists(int id) { return ::kill(id, 0) == 0 || errno == EPERM; }

}  // namespace spvflow::platform
