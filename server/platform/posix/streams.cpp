#include "server/platform/streams.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "descriptor.h"
#include "server/platform/failure.h"
#include "server/platform/threads.h"

namespace spvflow::platform {
namespace {

int descriptor_of(Stream stream) { return stream == Stream::Output ? STDOUT_FILENO : STDERR_FILENO; }

std::array<int, 2> new_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) fail_with_errno("cannot make a pipe");
  return ends;
}

}  // namespace

void prepare_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If the parent left it ignored, the system would discard the status of each program that we run.
  std::signal(SIGCHLD, SIG_DFL);
}

std::error_code write(Stream stream, std::string_view bytes) {
  return write_all(descriptor_of(stream), bytes) ? std::error_code() : std::error_code(errno, std::generic_category());
}

bool is_terminal(Stream stream) { return ::isatty(descriptor_of(stream)) != 0; }

std::string read_standard_input(size_t limit) { return read_all(STDIN_FILENO, limit); }

// The thread waits on a pipe as well as on the input, and closing the pipe's other end wakes it.
class InputReader::Implementation {
 public:
  Implementation(std::function<void(std::string_view)> on_bytes, std::function<void()> on_close,
                 std::array<int, 2> pipe)
      : on_bytes_(std::move(on_bytes)),
        on_close_(std::move(on_close)),
        woken_(pipe[0]),
        waker_(pipe[1]),
        thread_([this] { read_until_closed(); }) {
    if (!thread_.started()) throw Failure("cannot start a thread to read standard input");
  }

  void stop() { waker_.close(); }

 private:
  void read_until_closed() const {
    std::array<pollfd, 2> inputs{{{STDIN_FILENO, POLLIN, 0}, {woken_.get(), POLLIN, 0}}};
    std::array<char, size_t{64} << 10> buffer;
    for (;;) {
      if (::poll(inputs.data(), inputs.size(), -1) < 0) continue;
      if (inputs[1].revents != 0) return;
      const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
      if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
      if (count <= 0) return on_close_();
      on_bytes_({buffer.data(), static_cast<size_t>(count)});
    }
  }

  std::function<void(std::string_view)> on_bytes_;
  std::function<void()> on_close_;
  Descriptor woken_;
  Descriptor waker_;
  Thread thread_;
};

InputReader::InputReader(std::function<void(std::string_view)> on_bytes, std::function<void()> on_close)
    : implementation_(std::make_unique<Implementation>(std::move(on_bytes), std::move(on_close), new_pipe())) {}

InputReader::~InputReader() { stop(); }

void InputReader::stop() { implementation_->stop(); }

}  // namespace spvflow::platform
