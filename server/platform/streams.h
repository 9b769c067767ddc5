#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <system_error>

namespace spvflow::platform {

enum class Stream : uint8_t { Output, Errors };

// Called once, first. A closed pipe or a file size limit then shows as a failed write, which can be cleaned up after.
void prepare_streams();

// Blocks until all is written. The error is std::errc::broken_pipe where the reader has gone.
std::error_code write(Stream stream, std::string_view bytes);
bool is_terminal(Stream stream);

// All of it. Throws a Failure if it cannot, or if there are more than `limit` bytes.
std::string read_standard_input(size_t limit);

// Reads standard input as it comes, on a thread of its own, which also makes the calls. It blocks, since a
// non-blocking mode would hold for the parent process too.
class InputReader {
 public:
  InputReader(std::function<void(std::string_view)> on_bytes, std::function<void()> on_close);
  // Stops, and waits for a call that is under way.
  ~InputReader();

  // At most one more call follows.
  void stop();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace spvflow::platform
