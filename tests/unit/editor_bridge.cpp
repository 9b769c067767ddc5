// The server's use of spirv-val.

#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

constexpr int store_line = 29;
constexpr int no_finding = -1;

// A server with no other spirv-val than a stand-in, which does as the test last said.
class Bridged {
 public:
  explicit Bridged(const std::string& variable = "VULKAN_SDK", const std::string& within = "")
      : client(Client::Link::Pipes, {variable + "=" + (folder.path / within).string()}) {
    for (const std::string& tool : {folder.write("bin/spirv-as", "#!/bin/sh\n"),
                                    folder.write("bin/spirv-val", "#!/bin/sh\n. \"${0%/*}/verdict\"\n")})
      std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
    refuse("first");
    client.uri = "file://" + (folder.path / "a.spvasm").string();
  }

  void start(const Json& spirv_val = Json::object()) {
    client.initialize({{"initializationOptions", {{"spirvVal", spirv_val}}}});
    client.open(loop_example());
  }
  void act(const std::string& script) const {
    std::filesystem::rename(folder.write("draft", script), folder.path / "bin/verdict");
  }
  // The store is that instruction.
  void refuse(const std::string& words) const { act("echo \"error: line 23: " + words + "\"; exit 1"); }
  void configure(const Json& settings) const {
    client.notify("workspace/didChangeConfiguration", {{"settings", {{"spvflow", settings}}}});
  }
  void save() const { client.notify("textDocument/didSave", {{"textDocument", {{"uri", client.uri}}}}); }

  // In the next diagnostics of the newest version.
  int line_of(const std::string& words) {
    for (const Json& found : client.diagnostics())
      if (found["code"] == "spirv-val" && found["message"].get<std::string>() == Containing{words})
        return found["range"]["start"]["line"];
    return no_finding;
  }
  int awaited(const std::string& words) {
    for (;;)
      if (const int line = line_of(words); line != no_finding) return line;
  }

  Folder folder;
  Client client;
};

}  // namespace

TEST_CASE("the server runs the real tools, unasked") {
  require_current_tools();
  Client client;
  client.initialize({{"initializationOptions", {{"hints", false}}}});
  client.open(replaced(loop_example(), "OpStore %total %i", "OpStore %total %i !0x40000000"));
  Json found = client.diagnostics();
  while (found[0]["code"] != "spirv-val") found = client.diagnostics();
  CHECK(found[0]["range"]["start"]["line"] == store_line);
}

TEST_CASE("the tools are found on PATH or through VULKAN_SDK, and run unless that is set either way") {
  for (const auto& [variable, within] : {std::pair("VULKAN_SDK", ""), std::pair("PATH", "bin")}) {
    Bridged editor(variable, within);
    editor.start({{"enable", nullptr}});
    CHECK(editor.awaited("first") == store_line);
  }

  // Switched off, as in a workspace that is not trusted, it has not run by the time that it is switched on.
  Bridged off;
  off.act(R"(echo "error: line 23: $2"; echo "$2" >>"${0%/*}/runs"; exit 1)");
  off.start({{"enable", false}});
  off.save();
  CHECK(off.line_of("") == no_finding);
  off.configure({{"targetEnv", "vulkan1.3"}});
  CHECK(off.awaited("vulkan1.3") == store_line);
  CHECK(read_file(off.folder.path / "bin/runs") == "vulkan1.3\n");
  off.configure({{"spirvVal", {{"enable", false}}}});
  CHECK(off.line_of("") == no_finding);

  Bridged missing("PATH", "nothing");
  missing.start({{"enable", true}});
  CHECK(missing.client.next("window/showMessage")["message"].get<std::string>() ==
        Containing{"spirv-val was not found"});
}

TEST_CASE("a finding of spirv-val stays on its instruction until it has run again") {
  Bridged editor;
  editor.start({{"enable", true}});
  REQUIRE(editor.awaited("first") == store_line);
  editor.refuse("second");
  editor.client.edit(range(5, 0, 0), "\n");
  CHECK(editor.line_of("first") == store_line + 1);
  editor.client.edit(range(store_line + 1, 99, 99), " ");
  CHECK(editor.line_of("first") == store_line + 1);
  editor.configure({{"hints", false}, {"spirvVal", {{"enable", true}}}});
  CHECK(editor.line_of("first") == store_line + 1);
  CHECK(editor.awaited("second") == store_line + 1);

  SUBCASE("a run that fails is no verdict") {
    editor.act("exit 3");
    editor.save();
    CHECK(editor.client.next("window/showMessage")["message"].get<std::string>() == Containing{"status 3"});
    editor.client.edit(range(5, 0, 0), "\n");
    CHECK(editor.line_of("second") == store_line + 2);
  }
  SUBCASE("nor is a save with an error of our own, which keeps it from running") {
    editor.client.edit(range(store_line + 2, 0, 0), "OpNoSuchThing\n");
    CHECK(editor.line_of("second") == store_line + 1);
    editor.save();
    CHECK(editor.line_of("second") == store_line + 1);
  }
  SUBCASE("a changed configuration file makes it run") {
    editor.refuse("$2");
    editor.folder.write(".spvflow.toml", "target-env = 'vulkan1.2'");
    editor.client.notify("workspace/didChangeWatchedFiles", Json::object());
    CHECK(editor.awaited("vulkan1.2") == store_line + 1);
  }
  SUBCASE("a run that an edit overtakes is made again") {
    editor.act(R"(while [ ! -e "${0%/*}/go" ]; do /bin/sleep 0.01; done)");
    editor.save();
    editor.client.edit(range(5, 0, 0), "\n");
    CHECK(editor.line_of("second") == store_line + 2);
    editor.folder.write("bin/go", "");
    CHECK(editor.line_of("") == no_finding);
  }
}

}  // namespace spvflow::testing
