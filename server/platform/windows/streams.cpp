#include "server/platform/streams.h"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <span>
#include <thread>

#include "handle.h"
#include "server/platform/failure.h"

namespace spvflow::platform {
namespace {

HANDLE handle_of(Stream stream) {
  return ::GetStdHandle(stream == Stream::Output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

// As UTF-16, since a console's code page is shared with the shell, and is not ours to change.
bool write_to_console(HANDLE console, std::string_view bytes) {
  const std::wstring text = widened(bytes);
  DWORD count = 0;
  for (std::wstring_view rest = text; !rest.empty(); rest.remove_prefix(count))
    if (!::WriteConsoleW(console, rest.data(), static_cast<DWORD>(rest.size()), &count, nullptr)) return false;
  return true;
}

}  // namespace

void prepare_streams() {
  // What libraries print must not gain carriage returns either.
  for (std::FILE* file : {stdout, stderr}) ::_setmode(::_fileno(file), _O_BINARY);
  for (const Stream stream : {Stream::Output, Stream::Errors})
    if (DWORD mode = 0; ::GetConsoleMode(handle_of(stream), &mode))
      ::SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::error_code write(Stream stream, std::string_view bytes) {
  if ((is_terminal(stream) ? write_to_console : write_all)(handle_of(stream), bytes)) return {};
  const DWORD error = ::GetLastError();
  const bool reader_is_gone = error == ERROR_BROKEN_PIPE || error == ERROR_NO_DATA || error == ERROR_PIPE_NOT_CONNECTED;
  return reader_is_gone ? std::make_error_code(std::errc::broken_pipe)
                        : std::error_code(static_cast<int>(error), std::system_category());
}

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(handle_of(stream), &mode) != 0;
}

std::string read_standard_input(size_t limit) { return read_all(::GetStdHandle(STD_INPUT_HANDLE), limit); }

// Not every kind of input lets a blocked read be cancelled. So the thread is left to end with the process, and shares
// only this.
class InputReader::Implementation {
 public:
  struct Listener {
    std::function<void(std::string_view)> on_bytes;
    std::function<void()> on_close;
    std::atomic<bool> is_stopped = false;
    std::mutex calling;
  };

  Implementation(std::function<void(std::string_view)> on_bytes, std::function<void()> on_close) {
    listener_->on_bytes = std::move(on_bytes);
    listener_->on_close = std::move(on_close);
    std::thread([listener = listener_] { read_until_closed(*listener); }).detach();
  }

  ~Implementation() { const std::scoped_lock until_the_last_call_is_over(listener_->calling); }

  void stop() { listener_->is_stopped = true; }

 private:
  static size_t read_input(std::span<char> buffer) try {
    return read_some(::GetStdHandle(STD_INPUT_HANDLE), buffer);
  } catch (const Failure&) {
    return 0;
  }

  static void read_until_closed(Listener& listener) {
    for (std::array<char, size_t{64} << 10> buffer;;) {
      const size_t count = read_input(buffer);
      const std::scoped_lock lock(listener.calling);
      if (listener.is_stopped) return;
      if (count == 0) return listener.on_close();
      listener.on_bytes({buffer.data(), count});
    }
  }

  std::shared_ptr<Listener> listener_ = std::make_shared<Listener>();
};

InputReader::InputReader(std::function<void(std::string_view)> on_bytes, std::function<void()> on_close)
    : implementation_(std::make_unique<Implementation>(std::move(on_bytes), std::move(on_close))) {}

InputReader::~InputReader() { stop(); }

void InputReader::stop() { implementation_->stop(); }

}  // namespace spvflow::platform
