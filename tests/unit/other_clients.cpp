// Clients that differ from VS Code, in ways that the protocol allows and ways that it does not.

#include "protocol/lsp_types.h"
#include "protocol/stand_ins.h"
#include "server/lsp/preferences.h"
#include "server/platform/paths.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// `text` goes into the JSON as it is.
void send_raw_edit(const Client& client, int version, const Json& where, std::string_view text) {
  const std::string message = protocol::notification_message(
      "textDocument/didChange", {{"textDocument", {{"uri", client.uri}, {"version", version}}},
                                 {"contentChanges", Json::array({{{"range", where}, {"text", "@"}}})}});
  client.write(protocol::framed(replaced(message, "@", text)));
}

Json published_for(Client& client, int version) {
  for (;;)
    if (const Json params = client.next("textDocument/publishDiagnostics"); params["version"] == version)
      return params["diagnostics"];
}

const std::string settings_only = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical Simple\n";

}  // namespace

TEST_CASE("what is not Unicode gets a stand-in of its width, and all else is kept") {
  const auto read = [](const std::string& text) {
    return Json::parse(protocol::json_with_stand_ins('"' + text + '"'));
  };
  CHECK(read(R"(\ud83d\ude00 \\ud83d \u00e9 é😀)") == R"(😀 \ud83d é é😀)");
  CHECK(read(R"(\ud83d \ude00 \ude00\ud83d\ud83d\ude00\uD83D)") == "\uFFFD \uFFFD \uFFFD\uFFFD😀\uFFFD");
  CHECK(read("\xE9 \xC0\x80 \xED\xA0\xBD \xF4\x90\x80\x80 \xE2\x82") ==
        "\x1A \x1A\x1A \uFFFD \x1A\x1A\x1A\x1A \x1A\x1A");
}

TEST_CASE("the text stays in step through halves of surrogate pairs") {
  Client client;
  client.initialize();
  client.open(settings_only + "OpSourceExtension \"😀\" extra\n");
  int version = 1;
  const auto column_after = [&](size_t from, size_t to, std::string_view text) {
    send_raw_edit(client, ++version, range(1, from, to), text);
    return published_for(client, version)[0]["range"]["start"]["character"];
  };
  CHECK(column_after(20, 21, R"(\ude01)") == 23);
  CHECK(column_after(19, 21, "😀😀") == 25);
  CHECK(column_after(20, 22, "") == 23);
  CHECK(column_after(19, 21, "😀") == 23);
  CHECK(column_after(20, 20, "x") == 24);
  CHECK(column_after(19, 19, R"(\ud83d)") == 25);
}

TEST_CASE("no edit writes a stand-in over the editor's own text") {
  Client client;
  client.initialize();
  std::string text = settings_only;
  for (int i = 0; i < 2000; ++i) text += "OpSourceExtension \"\"\n";
  client.open(text);
  send_raw_edit(client, 2, range(1000, 19, 19), "\xE9");
  const Json edits = client.ask("textDocument/formatting", Json::object());
  CHECK(edits.size() == 2);
  CHECK(edits.dump().find("\\u001a") == std::string::npos);

  // The fix moves the line.
  for (const auto& [name, count] : {std::pair("é", 2), std::pair("\xE9", 1)}) {
    client.open(settings_only + "%void = OpTypeVoid\nOpName %void \"\"\n");
    send_raw_edit(client, 9, range(2, 14, 14), name);
    CHECK(client.ask("textDocument/codeAction", {{"range", range(2, 0, 0)}}).size() == count);
  }
}

TEST_CASE("after a change that cannot be read, the user is told, and nothing rests on the old text") {
  const Json document{{"uri", Client::default_uri}, {"version", 1}};
  const auto changed = [](const Json& params) {
    return protocol::notification_message("textDocument/didChange", params);
  };
  const auto with = [&](const char* changes) {
    return changed({{"textDocument", document}, {"contentChanges", Json::parse(changes)}});
  };
  for (const std::string& message :
       {with(R"([{"text": ""}, {"text": 5}])"), with(R"([{"text": "", "range": {"start": {"line": -1}}}])"), with("7"),
        with("[]").substr(1), changed({{"contentChanges", Json::array()}})}) {
    CAPTURE(message);
    Client client;
    client.initialize();
    client.open(loop_example());
    client.diagnostics();
    client.write(protocol::framed(message));
    CHECK(client.next("window/showMessage")["message"].get<std::string>() == Containing{"reopen it"});
    client.edit(range(0, 0, 0), " ");
    const Json found = client.diagnostics();
    CHECK(found.size() == 1);
    CHECK(found[0]["code"] == "not-checked");
    CHECK_THROWS(client.ask("textDocument/formatting", Json::object()));
    client.open(loop_example());
    CHECK(client.diagnostics()[0]["code"] == "dead-after-break");
  }
}

TEST_CASE("a binary that is open as text is not checked, since its places are not those of its disassembly") {
  Client client;
  client.initialize();
  client.open(loop_example());
  client.edit(range(0, 0, 0), "\3\2#\7");
  CHECK(client.diagnostics()[0]["message"].get<std::string>() == Containing{"open as text"});
  client.edit(range(0, 0, 0), loop_example());
  CHECK(client.diagnostics()[0]["code"] == "not-checked");
}

TEST_CASE("a file's URI may have a host part or none") {
  const auto path_of = [](std::string_view uri) {
    const auto [scheme, host, path] = protocol::parts_of_uri(uri);
    return platform::path_of_uri(scheme, host, path);
  };
  for (const char* uri : {"file:///a%20b/c", "file:/a%20b/c", "FILE://localhost/a b/c"})
    CHECK(path_of(uri) == "/a b/c");
  for (const char* uri : {"untitled:/a", "file:a", "file://", "file"}) CHECK(path_of(uri).empty());
}

TEST_CASE("settings for other servers are not ours") {
  for (const char* others : {R"({"python": {"hints": false}})", R"({"format": {"enable": true}, "hints": {"a": 1}})",
                             "{}", "null", "[1]", R"({"spvflow": null})"})
    CHECK(our_settings(Json::parse(others)).is_null());
  const Json ours = Json::parse(R"({"inlayHints": {"break": false}})");
  CHECK(our_settings(ours) == ours);
  CHECK(our_settings({{"spvflow", ours}, {"hints", false}}) == ours);
  CHECK(our_settings({{"spvflow", Json::object()}}).is_object());
}

TEST_CASE("a client gets only what it says that it can take") {
  Client client;
  const Json offered = client.initialize({{"capabilities", {{"workspace", {{"applyEdit", true}}}}}})["capabilities"];
  CHECK(offered["renameProvider"] == true);
  CHECK(offered["codeActionProvider"] == true);
  client.open(loop_example() + "Op");
  const Json hover = client.ask("textDocument/hover", {{"position", position(23, 8)}})["contents"];
  CHECK(hover["kind"] == "plaintext");
  CHECK(hover["value"].get<std::string>().starts_with("block %loop in %main"));
  constexpr int last_kind_of_version_1 = 18;
  for (const Json& symbol : client.ask("textDocument/documentSymbol", Json::object())) {
    CHECK(symbol.contains("location"));
    CHECK(symbol["kind"] <= last_kind_of_version_1);
  }
  const Json constants = client.ask("textDocument/completion", {{"position", position(29, 30)}});
  REQUIRE(constants["items"].size() > 2);
  for (const Json& item : constants["items"]) CHECK(item["kind"] <= last_kind_of_version_1);
  CHECK(client.ask("textDocument/completion", {{"position", position(99, 0)}}).dump().find("${") == std::string::npos);

  client.open(loop_example());
  const Json dead = client.diagnostics()[0];
  CHECK(!dead.contains("tags"));
  CHECK(!dead.contains("relatedInformation"));
  CHECK(dead["message"].get<std::string>() == Containing{"\nline 31: "});
  const Json command = client.ask("textDocument/codeAction", {{"range", dead["range"]}})[0];
  CHECK(command["command"] == offered["executeCommandProvider"]["commands"][0]);
  CHECK(client.request("workspace/executeCommand", command).contains("result"));
  const Json edits = client.next("workspace/applyEdit")["edit"]["changes"][client.uri];
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) client.edit(edit->at("range"), edit->at("newText"));
  CHECK(client.diagnostics().dump().find("dead-after-break") == std::string::npos);
  CHECK(client.request("workspace/executeCommand", command)["error"]["code"] == -32801);
}

TEST_CASE("an edit names the version that it is for") {
  Client client;
  client.initialize(Json::parse(R"({"capabilities": {"workspace": {"workspaceEdit": {"documentChanges": true}}}})"));
  client.open(loop_example());
  client.edit(range(0, 99, 99), " ");
  const Json edit = client.ask("textDocument/rename", {{"position", position(23, 8)}, {"newName", "%again"}});
  CHECK(edit.size() == 1);
  CHECK(edit["documentChanges"][0]["textDocument"] == Json{{"uri", client.uri}, {"version", 2}});
  CHECK(edit["documentChanges"][0]["edits"].size() == 3);
}

TEST_CASE("a plug-in can ask whether the configuration includes a file") {
  const Folder folder;
  folder.write(".spvflow.toml", "include = ['*.asm.frag']\nexclude = ['theirs/**']");
  for (const auto& [name, status] :
       {std::pair("a/b.asm.frag", 0), std::pair("b.frag", 1), std::pair("theirs/b.asm.frag", 1)})
    CHECK(spvflow({"lsp", "--includes", folder.path / name}).status == status);
}

TEST_CASE("an excluded file is not formatted") {
  const Folder folder;
  folder.write(".spvflow.toml", "exclude = ['theirs.spvasm']");
  Client client;
  client.initialize();
  for (const auto& [name, is_left] : {std::pair("ours.spvasm", false), std::pair("theirs.spvasm", true)}) {
    client.uri = "file:" + (folder.path / name).string();
    client.open(settings_only);
    CHECK(client.ask("textDocument/formatting", Json::object()).empty() == is_left);
  }
}

}  // namespace spvflow::testing
