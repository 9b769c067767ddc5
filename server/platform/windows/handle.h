#pragma once

#include <windows.h>

#include <filesystem>
#include <span>
#include <string>

namespace spvflow::platform {

// Owns a handle. The system has two values for none, and both become null.
class Handle {
 public:
  explicit Handle(HANDLE value) : value_(value == INVALID_HANDLE_VALUE ? nullptr : value) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { close(); }

  explicit operator bool() const { return value_ != nullptr; }
  HANDLE get() const { return value_; }
  void close();

 private:
  HANDLE value_;
};

// Opens a file or folder that exists, and keeps no other program from writing, renaming or deleting it.
Handle open_shared(const std::filesystem::path& path, DWORD access);
// A name in this folder that no other call gives, in this process or another.
std::filesystem::path temporary_name(const std::filesystem::path& folder);

// Throws a Failure with what the system says of the error.
[[noreturn]] void fail_with_error(std::string_view what, DWORD error = ::GetLastError());

// Of UTF-8.
std::wstring widened(std::string_view text);

// Zero at the end, which for a pipe is an error to the system.
size_t read_some(HANDLE handle, std::span<char> buffer);
std::string read_all(HANDLE handle, size_t limit);
// False, with the last error set, if not all could be written.
bool write_all(HANDLE handle, std::string_view bytes);

}  // namespace spvflow::platform
