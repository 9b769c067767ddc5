// The platform layer on Windows. The program is also the children that these tests, and windows.sh, need.

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <windows.h>

#include <fstream>
#include <span>

#include "server/platform/files.h"
#include "server/platform/paths.h"
#include "server/platform/process.h"
#include "server/platform/streams.h"

namespace spvflow::platform {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

constexpr size_t limit = 1 << 20;
constexpr ProgramLimits patient{10min, limit};
constexpr std::string_view awkward_bytes = "\x03\x02\x23\x07\r\n\n\x1A\0\xFF"sv;

fs::path this_program;

struct FileInFolder {
  FileInFolder() {
    fs::create_directory(folder);
    std::ofstream(path) << "old";
  }
  FileInFolder(const FileInFolder&) = delete;
  FileInFolder& operator=(const FileInFolder&) = delete;
  ~FileInFolder() {
    ::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
    fs::remove_all(folder);
  }

  HANDLE hold_open(DWORD sharing) const {
    return ::CreateFileW(path.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr);
  }
  void check_is_alone_with(std::string_view text) const {
    CHECK(read_file(path, limit) == text);
    CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
  }

  fs::path folder = fs::temp_directory_path() / (L"spvflow-é-" + std::to_wstring(::GetCurrentProcessId()));
  fs::path path = folder / L"図.spvasm";
};

TEST_CASE("a URI names a drive in either case, with its colon encoded or not, or a share") {
  CHECK(name_key(path_of_uri("file", "", "/c:/a b/é")) == name_key(LR"(C:\A B\É)"));
  CHECK(path_of_uri("file", "localhost", "/C:/a").is_absolute());
  CHECK(name_key(path_of_uri("file", "server", "/share/a")) == name_key(LR"(\\server\share\a)"));
  CHECK(path_of_uri("untitled", "", "/c:/a").empty());
}

TEST_CASE("patterns match as on POSIX, but in either case") {
  for (const char* pattern : {"*", "*.SPVASM", "a*b*.spvasm", "?ab.*", "[a-c]ab*", "[!b]*", "[]a]*", "aab.spvasm**"})
    CHECK_MESSAGE(name_matches(pattern, "aab.spvasm"), pattern);
  for (const char* pattern : {"", "*.spv", "?b.*", "[b-z]*", "[!a]*", "[a*", "aab.spvasm?"})
    CHECK_MESSAGE(!name_matches(pattern, "aab.spvasm"), pattern);
  CHECK(name_matches("[a", "[A"));
}

TEST_CASE_FIXTURE(FileInFolder, "a file that another program has open is replaced if that allows it") {
  const std::optional<FileStamp> before = stamp_of(path);
  HANDLE held = hold_open(FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE);
  replace_file(path, "newer", [] {});
  ::CloseHandle(held);
  check_is_alone_with("newer");
  CHECK(stamp_of(path) != before);
}

TEST_CASE_FIXTURE(FileInFolder, "or once it lets go") {
  HANDLE held = hold_open(FILE_SHARE_READ);
  int tries = 0;
  replace_file(path, "new", [&] {
    if (++tries == 3) ::CloseHandle(held);
  });
  CHECK(tries == 3);
  check_is_alone_with("new");
}

TEST_CASE_FIXTURE(FileInFolder, "and else stays as it was") {
  SUBCASE("held") {
    HANDLE held = hold_open(FILE_SHARE_READ);
    CHECK_THROWS_WITH(replace_file(path, "new", [] {}),
                      "cannot write, so it is unchanged: another program has it open");
    ::CloseHandle(held);
  }
  SUBCASE("read-only") {
    ::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY);
    CHECK_THROWS_WITH(replace_file(path, "new", [] {}), "cannot write, so it is unchanged: it is read-only");
  }
  SUBCASE("prevented") {
    CHECK_THROWS_WITH(replace_file(path, "new", [] { throw Failure("no"); }), "no");
  }
  check_is_alone_with("old");
}

TEST_CASE("a child gets its arguments and its input as they were") {
  std::vector<std::string> command{this_program.string(), "echo"};
  std::string expected;
  for (const char* word : {"", "a b", R"(")", R"(C:\a b\)", R"(\\"x\"y\\)", "\t", "%PATH% & ^ *", "é図"})
    expected += command.emplace_back(word) + '\n';
  const Finished echoed = run_program(command, awkward_bytes, patient);
  CHECK(echoed.errors == expected);
  CHECK(echoed.output == awkward_bytes);
  CHECK(echoed.status == 7);
}

TEST_CASE("a child is ended when it takes too long, or when asked") {
  CHECK_THROWS_AS(run_program({this_program.string(), "hang"}, "", {1s, limit}), Failure);
  const std::stop_source stop;
  std::stop_source(stop).request_stop();
  CHECK_THROWS_AS(run_program({this_program.string(), "hang"}, "", patient, stop.get_token()), Failure);
  CHECK(process_exists(static_cast<int>(::GetCurrentProcessId())));
  CHECK(!process_exists(0x7FFFFFF0));
}

int play_validator() {
  const bool is_whole = read_standard_input(limit) == awkward_bytes;
  std::ignore =
      write(Stream::Errors, is_whole ? "error: line 1: The words came whole\r\n" : "error: line 1: Damaged\r\n");
  return 1;
}

int echo(std::span<wchar_t*> words) {
  for (const wchar_t* word : words) std::ignore = write(Stream::Errors, fs::path(word).string() + '\n');
  std::ignore = write(Stream::Output, read_standard_input(limit));
  return 7;
}

int run(std::span<wchar_t*> words) {
  this_program = words[0];
  if (this_program.stem() == "spirv-as") return write(Stream::Output, awkward_bytes).value();
  if (this_program.stem() == "spirv-val") return play_validator();
  if (words.size() == 1) return doctest::Context().run();
  if (words[1] == L"hang"sv) ::Sleep(INFINITE);
  return echo(words.subspan(2));
}

}  // namespace
}  // namespace spvflow::platform

int wmain(int argc, wchar_t** argv) { return spvflow::platform::run({argv, static_cast<size_t>(argc)}); }
