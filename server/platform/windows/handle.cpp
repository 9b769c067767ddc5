#include "handle.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <system_error>
#include <utility>

#include "server/platform/failure.h"
#include "server/platform/reading.h"

namespace spvflow::platform {
namespace {

DWORD one_transfer(size_t bytes) { return static_cast<DWORD>(std::min(bytes, size_t{16} << 20)); }

}  // namespace

void Handle::close() {
  if (value_) ::CloseHandle(std::exchange(value_, nullptr));
}

Handle open_shared(const std::filesystem::path& path, DWORD access) {
  return Handle(::CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::filesystem::path temporary_name(const std::filesystem::path& folder) {
  static std::atomic<unsigned> count = 0;
  return folder / fmt::format(".spvflow-{:x}-{:x}-{:x}", ::GetCurrentProcessId(), ::GetTickCount64(), ++count);
}

void fail_with_error(std::string_view what, DWORD error) {
  const std::string why = error == ERROR_SHARING_VIOLATION ? "another program has it open"
                                                           : std::system_category().message(static_cast<int>(error));
  throw Failure(fmt::format("{}: {}", what, why));
}

std::wstring widened(std::string_view text) {
  // No text has more UTF-16 units than bytes.
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(static_cast<size_t>(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

size_t read_some(HANDLE handle, std::span<char> buffer) {
  DWORD count = 0;
  if (!::ReadFile(handle, buffer.data(), one_transfer(buffer.size()), &count, nullptr) &&
      ::GetLastError() != ERROR_BROKEN_PIPE)
    fail_with_error("cannot read");
  return count;
}

std::string read_all(HANDLE handle, size_t limit) {
  LARGE_INTEGER size{};
  if (::GetFileType(handle) == FILE_TYPE_DISK) ::GetFileSizeEx(handle, &size);
  return read_to_end(static_cast<size_t>(size.QuadPart), limit, std::bind_front(read_some, handle));
}

bool write_all(HANDLE handle, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count))
    if (!::WriteFile(handle, bytes.data(), one_transfer(bytes.size()), &count, nullptr)) return false;
  return true;
}

}  // namespace spvflow::platform
