#include "server/platform/process.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "handle.h"
#include "server/platform/paths.h"

namespace spvflow::platform {
namespace {

// A file instead of a pipe: neither side can block on the other.
Handle scratch_file() {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE file =
      ::CreateFileW(temporary_name(std::filesystem::temp_directory_path()).c_str(), GENERIC_READ | GENERIC_WRITE, 0,
                    &inherited, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file == INVALID_HANDLE_VALUE) fail_with_error("cannot make a temporary file");
  return Handle(file);
}

HANDLE rewound(const Handle& file) {
  ::SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
  return file.get();
}

// A child splits one line into its arguments again. Backslashes escape only where a quote follows them.
std::wstring command_line(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += line.empty() ? "\"" : " \"";
    size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\') += '"';
  }
  return widened(line);
}

// The child gets these three handles alone, and none of those that other threads have made for their own children.
PROCESS_INFORMATION start_suspended(const std::vector<std::string>& command, std::array<HANDLE, 3> streams) {
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  const auto storage = std::make_unique<std::byte[]>(size);
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = streams[0];
  startup.StartupInfo.hStdOutput = streams[1];
  startup.StartupInfo.hStdError = streams[2];
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.get());
  ::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(streams.data()), sizeof streams, nullptr, nullptr);
  PROCESS_INFORMATION child{};
  const BOOL started = ::CreateProcessW(widened(command[0]).c_str(), command_line(command).data(), nullptr, nullptr,
                                        TRUE, EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW | CREATE_SUSPENDED,
                                        nullptr, nullptr, &startup.StartupInfo, &child);
  const DWORD error = ::GetLastError();
  ::DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!started) fail_with_error("cannot start " + command[0], error);
  return child;
}

}  // namespace

Finished run_program(const std::vector<std::string>& command, std::string_view input, ProgramLimits limits,
                     const std::stop_token& stop) {
  const std::array<Handle, 3> streams{scratch_file(), scratch_file(), scratch_file()};
  if (!write_all(streams[0].get(), input)) fail_with_error("cannot write a temporary file");
  const PROCESS_INFORMATION started =
      start_suspended(command, {rewound(streams[0]), streams[1].get(), streams[2].get()});
  const Handle child(started.hProcess);
  const Handle its_thread(started.hThread);

  // So that it ends even if this process is killed first.
  const Handle job(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job_limits{};
  job_limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &job_limits, sizeof job_limits);
  ::AssignProcessToJobObject(job.get(), child.get());
  ::ResumeThread(its_thread.get());

  const auto end_it = [&] { ::TerminateProcess(child.get(), 1); };
  const std::stop_callback when_asked(stop, end_it);
  const auto patience = static_cast<DWORD>(std::chrono::milliseconds(limits.time).count());
  if (::WaitForSingleObject(child.get(), patience) != WAIT_OBJECT_0 || stop.stop_requested()) {
    end_it();
    throw Failure(fmt::format("{} did not finish within {} s", command[0], limits.time.count()));
  }
  DWORD status = 0;
  ::GetExitCodeProcess(child.get(), &status);
  return {static_cast<int>(status), read_all(rewound(streams[1]), limits.output_bytes),
          read_all(rewound(streams[2]), limits.output_bytes)};
}

// Never a batch file, whose arguments the shell would read by other rules.
std::string program_file(std::string_view name) {
  return std::string(name) + (name_matches("*.exe", widened(name)) ? "" : ".exe");
}

std::filesystem::path find_program(std::string_view name, const std::filesystem::path& folder) {
  const auto in = [&](const std::filesystem::path& place) {
    const std::filesystem::path file = place / path_named(program_file(name));
    std::error_code absent;
    return std::filesystem::is_regular_file(file, absent) ? file : "";
  };
  if (!folder.empty()) return in(folder);
  const wchar_t* variable = ::_wgetenv(L"PATH");
  for (std::wstring_view rest = variable ? variable : L""; !rest.empty();) {
    std::wstring entry(rest.substr(0, rest.find(L';')));
    rest.remove_prefix(std::min(rest.size(), entry.size() + 1));
    std::erase(entry, L'"');
    // A relative entry would let the folder being checked supply the program.
    if (!std::filesystem::path(entry).is_absolute()) continue;
    if (std::filesystem::path found = in(entry); !found.empty()) return found;
  }
  return {};
}

bool process_exists(int id) {
  const Handle process(::OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(id)));
  return process ? ::WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT : ::GetLastError() == ERROR_ACCESS_DENIED;
}

}  // namespace spvflow::platform
