// What --fix, fmt and --diff do among other people's files and tools.

#include "protocol/json_rpc.h"
#include "server/platform/files.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

#include <sys/wait.h>
#include <unistd.h>
#include <csignal>

namespace spvflow::testing {
namespace {

// In the script, $0 is spvflow.
Finished shell_in(const Folder& folder, const std::string& script, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {"sh", "-c", R"(cd "$1" && shift && )" + script, SPVFLOW_PROGRAM, folder.path});
  return run_tool(arguments);
}

auto entries_in(const Folder& folder) { return std::distance(std::filesystem::directory_iterator(folder.path), {}); }

}  // namespace

TEST_CASE("a save during --fix or fmt is kept, and said") {
  for (const char* command : {"check --fix", "fmt"}) {
    const Folder folder;
    folder.write("old", replaced(loop_example(), "  OpReturn", "OpReturn"));
    folder.write("new", "; saved meanwhile\n");
    // Through a named pipe, the read cannot end before the save has been made.
    const Finished run = shell_in(
        folder, R"(mkfifo a.spvasm && { { cat old; mv new a.spvasm; } >a.spvasm & "$0" $1 a.spvasm; })", {command});
    CHECK(run.status == 2);
    CHECK(run.errors == Containing{"a.spvasm: it changed while spvflow was working on it"});
    CHECK(read_file(folder.path / "a.spvasm") == "; saved meanwhile\n");
    CHECK(entries_in(folder) == 2);
  }
}

TEST_CASE("a signal while a file is being replaced ends the program, and leaves no other file") {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const Folder folder;
    const std::string path = folder.write("a.spvasm", "old");
    const pid_t child = ::fork();
    if (child == 0) {
      std::signal(signal, SIG_DFL);
      platform::replace_file(path, "new", [signal] { std::raise(signal); });
      ::_exit(0);
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == signal));
    CHECK(read_file(path) == "new");
    CHECK(entries_in(folder) == 1);
  }
}

TEST_CASE("no symlink gets round exclude") {
  const Folder folder;
  const Folder outside;
  folder.write(".spvflow.toml", "exclude = ['vendor/**', 'linked/**']\n");
  const std::string vendored = folder.write("vendor/a.spvasm", loop_example());
  const std::string far = outside.write("a.spvasm", loop_example());
  REQUIRE(
      shell_in(
          folder,
          R"(ln -s vendor alias && ln -s alias/a.spvasm b.spvasm && ln -s "$1" linked && ln -s linked/a.spvasm c.spvasm && ln -s loop.spvasm loop.spvasm)",
          {outside.path})
          .status == 0);
  for (const char* paths : {".", "alias", "b.spvasm c.spvasm alias/a.spvasm"})
    CHECK(shell_in(folder, R"("$0" check --fix $1)", {paths}).errors == "Checked 0 files: no findings.\n");
  CHECK(shell_in(folder, R"("$0" check loop.spvasm)").errors == Containing{"cannot read"});
  CHECK(read_file(vendored) == loop_example());
  CHECK(read_file(far) == loop_example());

  Client client;
  client.uri = "file://" + (folder.path / "b.spvasm").string();
  client.initialize();
  client.open(loop_example());
  CHECK(client.diagnostics().empty());
}

TEST_CASE("a file with several names is checked once, and a folder gives its real one") {
  const Folder folder;
  const std::string real = folder.write("z.spvasm", loop_example());
  std::filesystem::create_symlink("z.spvasm", folder.path / "a.spvasm");
  const Finished run = shell_in(folder, R"("$0" check --format=concise . z.spvasm ./z.spvasm a.spvasm "$1")", {real});
  CHECK(run.errors == "Checked 1 file: 1 warning.\n");
  CHECK(run.output.starts_with("z.spvasm:"));
}

TEST_CASE("after -- every argument is a path") {
  const Folder folder;
  for (const char* name : {"a.spvasm", "--fix", "fmt"}) folder.write(name, loop_example());
  for (const char* arguments : {"-- --fix fmt a.spvasm", "a.spvasm -- --fix fmt"})
    CHECK(shell_in(folder, R"("$0" check $1)", {arguments}).errors == "Checked 3 files: 3 warnings.\n");
}

TEST_CASE("patch and git apply take --diff however the file is named") {
  const Folder folder;
  const std::string fixed = spvflow({"check", "--fix", "-"}, loop_example()).output;
  std::filesystem::create_directory_symlink("sub", folder.path / "alias");
  for (const std::string name : {"two words", "é \"q\" \\ \t\n\xE9", "ends "})
    for (const std::string& spelling : {"./sub/" + name, "sub/../alias/" + name, (folder.path / "sub" / name).string()})
      for (const char* tool : {"patch -p1 --batch", "git apply"}) {
        CAPTURE(spelling);
        CAPTURE(std::string(tool));
        const std::string path = folder.write("sub/" + name, loop_example());
        CHECK(shell_in(folder, R"("$0" check --diff "$1" | $2)", {spelling, tool}).status == 0);
        CHECK(read_file(path) == fixed);
      }
  const Folder outside;
  const std::string far = outside.write("a.spvasm", loop_example());
  CHECK(shell_in(folder, R"("$0" check --diff "$1" | patch -p1 --batch -d /)", {far}).status == 0);
  CHECK(read_file(far) == fixed);
}

TEST_CASE("SARIF tells of a file that was not read, and escapes brackets in all its text") {
  const auto run_of = [](const Finished& run) { return Json::parse(run.output)["runs"][0]; };
  const Json failed = run_of(spvflow({"check", "--format=sarif", "absent [1](2).spvasm"}))["invocations"][0];
  CHECK(failed["executionSuccessful"] == false);
  const Json& notification = failed["toolExecutionNotifications"][0];
  CHECK(notification["message"]["text"].get<std::string>().starts_with(R"(absent \[1\](2).spvasm: cannot read)"));
  CHECK(notification["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] ==
        "absent%20%5B1%5D%282%29.spvasm");

  const Json run = run_of(spvflow({"check", "--format=sarif", "-"}, "OpCapability Shader [a](b)\n"));
  CHECK(run["invocations"][0]["executionSuccessful"] == true);
  CHECK(run["results"][0]["message"]["text"].get<std::string>() == Containing{R"(\[a\](b))"});
  for (const Json& rule : run["tool"]["driver"]["rules"])
    for (const char* key : {"shortDescription", "fullDescription", "help"}) {
      const auto text = rule[key]["text"].get<std::string>();
      for (size_t at = 0; (at = text.find_first_of("[]", at + 1)) != std::string::npos;) CHECK(text[at - 1] == '\\');
    }
}

}  // namespace spvflow::testing
