// What --fix, fmt and --diff do among other people's files and tools.

#include "protocol/json_rpc.h"
#include "server/platform/files.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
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
    CHECK(shell_in(folder, R"("$0" check --fix $1)", {paths}).errors == Containing{"Checked 0 files: no findings.\n"});
  CHECK(shell_in(folder, R"("$0" check loop.spvasm)").errors == Containing{"cannot read"});
  CHECK(read_file(vendored) == loop_example());
  CHECK(read_file(far) == loop_example());

  Client client;
  client.uri = "file://" + (folder.path / "b.spvasm").string();
  client.initialize();
  client.open(loop_example());
  CHECK(client.diagnostics().empty());
}

TEST_CASE("no command writes through a symlink out of the folder that it was given") {
  const std::string text = replaced(loop_example(), "  OpReturn", "OpReturn");
  const std::string unstructured = example_of("missing-selection-merge");
  for (const auto& [command, contents] : std::map<std::string, std::string>{
           {"check --fix", text}, {"check --all --fix", text}, {"fmt", text}, {"structurize", unstructured}})
    for (const char* link : {"../project2/a.spvasm project/b.spvasm", "../project2 project/sub"}) {
      CAPTURE(command);
      const Folder folder;
      const std::string outside = folder.write("project2/a.spvasm", contents);
      const std::string inside = folder.write("project/a.spvasm", contents);
      const Finished run = shell_in(folder, R"(ln -s $2 && ln -s project alias && "$0" $1 alias)", {command, link});
      CHECK(run.status == 2);
      CHECK(run.errors == Containing{"a symlink leads out of the folder"});
      CHECK(read_file(outside) == contents);
      CHECK(read_file(inside) != contents);
      for (const char* paths : {"project project2", "project project2/a.spvasm"}) {
        folder.write("project2/a.spvasm", contents);
        CHECK(shell_in(folder, R"("$0" $1 $2)", {command, paths}).status == 0);
        CHECK(read_file(outside) != contents);
      }
    }
}

TEST_CASE("a nested configuration does not undo an exclusion") {
  const Folder folder;
  folder.write(".spvflow.toml", "exclude = ['vendor/**', '*.kept.spvasm']\n[rules]\ndead-after-break = 'off'\n");
  for (const char* name : {"vendor/.spvflow.toml", "vendor/deep/.spvflow.toml", "own/.spvflow.toml"})
    folder.write(name, "exclude = []\n");
  const std::string text = replaced(loop_example(), "  OpReturn", "OpReturn");
  for (const std::string name : {"vendor/a.spvasm", "vendor/deep/a.spvasm", "own/a.kept.spvasm"}) {
    const std::string path = folder.write(name, text);
    for (const char* command : {"check --fix", "fmt"})
      for (const std::string& given : {name, name.substr(0, name.rfind('/')), std::string(".")}) {
        CHECK(shell_in(folder, R"("$0" $1 $2)", {command, given}).status == 0);
        CHECK(read_file(path) == text);
      }
    Client client;
    client.uri = "file://" + path;
    client.initialize();
    client.open(text);
    CHECK(client.diagnostics().empty());
  }
  // Nothing else of the outer file holds.
  CHECK(spvflow({"check", folder.write("own/a.spvasm", text)}).output == Containing{"dead-after-break"});
}

TEST_CASE("a replaced file keeps its owner, group, mode and extended attributes") {
  const Folder folder;
  const std::string path = folder.write("a.spvasm", "old");
  const bool has_attributes = ::setxattr(path.c_str(), "user.origin", "a\0b", 3, 0) == 0;
  std::ignore = ::chown(path.c_str(), 1234, 5678);  // only root may
  ::chmod(path.c_str(), 0640);
  struct stat before{};
  struct stat after{};
  ::stat(path.c_str(), &before);
  platform::replace_file(path, "new", [] {});
  ::stat(path.c_str(), &after);
  CHECK(read_file(path) == "new");
  CHECK(std::tie(after.st_uid, after.st_gid, after.st_mode) == std::tie(before.st_uid, before.st_gid, before.st_mode));
  std::string value(3, ' ');
  ::getxattr(path.c_str(), "user.origin", value.data(), value.size());
  if (has_attributes) CHECK(value == std::string("a\0b", 3));
}

TEST_CASE("a file that a member of its group changes stays its owner's" * doctest::skip(::geteuid() != 0)) {
  constexpr uid_t owner = 1234;
  constexpr uid_t member = 1235;
  constexpr gid_t team = 5678;
  const Folder folder;
  const std::string path = folder.write("a.spvasm", "old and longer");
  std::filesystem::permissions(folder.path, std::filesystem::perms::all);
  REQUIRE(::chown(path.c_str(), owner, team) == 0);
  ::chmod(path.c_str(), 0660);
  const pid_t child = ::fork();
  if (child == 0) {
    if (::setgid(team) == 0 && ::setuid(member) == 0) platform::replace_file(path, "new", [] {});
    ::_exit(0);
  }
  ::waitpid(child, nullptr, 0);
  struct stat after{};
  ::stat(path.c_str(), &after);
  CHECK(read_file(path) == "new");
  CHECK((after.st_uid == owner && after.st_gid == team && (after.st_mode & 0777) == 0660));
  CHECK(entries_in(folder) == 1);
}

TEST_CASE("of two runs at once, the one whose change would be lost fails") {
  const Folder folder;
  const std::string path = folder.write("a.spvasm", loop_example());
  Finished other{};
  platform::replace_file(path, "new", [&] { other = spvflow({"check", "--fix", path}); });
  CHECK(other.status == 2);
  CHECK(other.errors == Containing{"another program is changing it"});
  CHECK(read_file(path) == "new");
  CHECK(entries_in(folder) == 1);
}

TEST_CASE("a repository's configuration shows no text of another file") {
  const Folder folder;
  const std::string shader = folder.write("project/a.spvasm", loop_example());
  for (const auto& [secret, part] : std::map<std::string, std::string>{{"\n\"hunter2\n", "hunter2"},
                                                                       {"{\"hunter2\" 1}", "hunter2"},
                                                                       {"7e99999", "99999"},
                                                                       {"hunter2 = 1", "hunter2"}}) {
    folder.write("secret", secret);
    std::filesystem::remove(folder.path / "project/.spvflow.toml");
    folder.write("project/.spvflow.toml", "grammar = ['../secret']\n");
    for (const Finished& run : {spvflow({"check", shader}),
                                shell_in(folder, R"(ln -sf ../secret project/.spvflow.toml && "$0" check project)")}) {
      CHECK(run.status == 2);
      CHECK((run.output + run.errors).find(part) == std::string::npos);
    }
  }
  CHECK(spvflow({"check", "--grammar", folder.write("a.json", "{\n  ?"), "-"}).errors ==
        Containing{"line 2, column 3"});
}

TEST_CASE("over a port, the client names no program to run") {
  const Folder theirs;
  const Folder servers;
  for (const auto& [folder, words] : {std::pair(&theirs, "the client's"), std::pair(&servers, "the server's")})
    for (const std::string& tool : {folder->write("spirv-as", "#!/bin/sh\n"),
                                    folder->write("spirv-val", fmt::format("#!/bin/sh\necho \"{}\"; exit 1\n", words))})
      std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
  const Json settings{{"spirvVal", {{"enable", true}, {"path", theirs.path.string()}}}};
  for (const Client::Link link : {Client::Link::Pipes, Client::Link::Tcp})
    for (const bool at_start : {true, false}) {
      Client client(link, {"PATH=" + servers.path.string()});
      client.initialize({{"initializationOptions", at_start ? settings : Json::object()}});
      if (!at_start) client.notify("workspace/didChangeConfiguration", {{"settings", {{"spvflow", settings}}}});
      client.open(loop_example());
      const Json verdict = client.wait_for(
          [](const Json& message) { return message.dump().find(R"("code":"spirv-val")") != std::string::npos; });
      CHECK(verdict.dump() == Containing{link == Client::Link::Tcp ? "the server's" : "the client's"});
    }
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
    CHECK(shell_in(folder, R"("$0" check $1)", {arguments}).errors.ends_with("\nChecked 3 files: 3 warnings.\n"));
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
