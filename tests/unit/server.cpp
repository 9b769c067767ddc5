// The life cycle and the protocol, against the real program.

#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

#include "server/host/configuration.h"
#include "tests/fuzz/targets.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

Json place_params(const Client& client, size_t line, size_t character) {
  const Json here = position(line, character);
  const Json around = range(line, 0, character);
  return {{"textDocument", {{"uri", client.uri}}},
          {"position", here},
          {"positions", Json::array({here})},
          {"range", around},
          {"newName", "renamed"},
          {"number", line},
          {"item", {{"uri", client.uri}, {"selectionRange", around}}}};
}

int error_code(const Json& response) { return response.contains("error") ? response["error"]["code"].get<int>() : 0; }

}  // namespace

TEST_CASE("the life cycle, over pipes and TCP") {
  for (const Client::Link link : {Client::Link::Pipes, Client::Link::Tcp}) {
    Client client(link);
    CHECK(error_code(client.request("textDocument/hover", Json::object())) == -32002);
    CHECK(client.initialize()["capabilities"]["positionEncoding"] == "utf-16");
    CHECK(error_code(client.request("initialize", Json::object())) == -32600);
    client.open(loop_example());
    const Json dead = client.diagnostics()[0];
    CHECK(dead["code"] == "dead-after-break");
    CHECK(dead["tags"] == Json::array({1}));
    CHECK(dead["relatedInformation"][1]["location"]["range"] == range(30, 15, 29));
    CHECK(client.request("shutdown", nullptr).at("result").is_null());
    CHECK(error_code(client.request("textDocument/hover", place_params(client, 0, 0))) == -32600);
    client.notify("exit", nullptr);
    CHECK(client.exit_status() == 0);
  }
}

TEST_CASE("the server answers what it was sent and ends when its input closes") {
  for (const Client::Link link : {Client::Link::Pipes, Client::Link::Tcp}) {
    Client client(link);
    client.initialize();
    client.open(loop_example());
    const int hover = client.send_request("textDocument/hover", place_params(client, 23, 8));
    client.close_input();
    CHECK(client.response(hover)["result"].is_object());
    CHECK(client.exit_status() == 1);
  }
}

TEST_CASE("the server ends when its client's process is gone") {
  std::array<std::string, 2> words{"sleep", "600"};
  std::array<char*, 3> arguments{words[0].data(), words[1].data(), nullptr};
  pid_t editor = 0;
  REQUIRE(::posix_spawnp(&editor, "sleep", nullptr, nullptr, arguments.data(), environ) == 0);
  Client client;
  client.initialize({{"processId", editor}, {"capabilities", Json::object()}});
  ::kill(editor, SIGKILL);
  ::waitpid(editor, nullptr, 0);
  CHECK(client.exit_status() == 1);
}

TEST_CASE("a web page that posts to the port is not served") {
  Client client(Client::Link::Tcp);
  client.write("POST / HTTP/1.1\r\nHost: localhost\r\n" +
               protocol::framed(protocol::request_message(1, "initialize", Json::object())));
  CHECK_THROWS_WITH(client.response(1), "the server has gone");
}

TEST_CASE("bad messages get the protocol's answer, and the server goes on") {
  Client client;
  client.initialize();
  client.open(loop_example());
  for (const auto& [bytes, code] : std::vector<std::pair<std::string, int>>{
           {protocol::framed("{\"jsonrpc\": "), -32700},
           {protocol::framed("[1]"), -32600},
           {protocol::framed(R"({"jsonrpc": "2.0", "id": [], "method": "x"})"), -32600},
           {protocol::framed(std::string(100'000, '[') + std::string(100'000, ']')), -32700},
           {"Content-Type: x\r\n\r\n{}", -32700},
           {"Content-Length: -4\r\n\r\n{}", -32700},
           {"Content-Length: 99999999999999999999999\r\n\r\n{", -32700},
           {"Content-Length: 600000000\r\n\r\n{", -32700}}) {
    client.write(bytes);
    CHECK(error_code(client.response(nullptr)) == code);
  }
  CHECK(error_code(client.request("no/such", Json::object())) == -32601);

  for (const std::string_view method : document_requests()) {
    CAPTURE(method);
    CHECK(error_code(client.request(method, 7)) == -32602);
    Json params = place_params(client, 4'000'000'000, 4'000'000'000);
    CHECK(error_code(client.request(method, params)) == (method == "textDocument/rename" ? -32803 : 0));
    params["item"]["uri"] = params["textDocument"]["uri"] = "file:///never/opened";
    CHECK(error_code(client.request(method, params)) == -32602);
  }
  CHECK(error_code(client.request("textDocument/hover", {{"textDocument", {{"uri", client.uri}}},
                                                         {"position", {{"line", -1}, {"character", "x"}}}})) == -32602);
  CHECK(client.ask("textDocument/hover", {{"position", position(23, 8)}}).is_object());
}

TEST_CASE("positions count in the encoding that was agreed") {
  for (const auto& [encoding, column] : {std::pair("utf-16", 24), std::pair("utf-8", 27)}) {
    Client client;
    Json params;
    params["capabilities"]["general"]["positionEncodings"] = Json::array({encoding});
    CHECK(client.initialize(params)["capabilities"]["positionEncoding"] == encoding);
    client.open(
        "OpCapability Shader OpCapability Linkage OpMemoryModel Logical Simple\r\nOpSourceExtension \"é😀\" extra\r\n");
    CHECK(client.diagnostics()[0]["range"] == range(1, column, column + 5));
    client.edit(range(1, column, 999), "");
    CHECK(client.diagnostics().empty());
  }
}

TEST_CASE("a module can be typed one character at a time, with every request at each step") {
  const std::string module =
      "; SPIR-V\nOpCapability Shader\n%s = OpString \"a\n\"\n%v = OpTypeVoid\n%f = OpFunction %v None %v\n%a = OpLabel\nOpBranch %b\n"
      "%b = OpLabel\n%p = OpPhi %v %p %b\nOpLoopMerge %c %b None\nOpSwitch %p %b 1 %c\n%c = OpLabel\nOpReturn\nOpFunctionEnd\n";
  Client client;
  client.initialize();
  client.open("");
  size_t line = 0;
  size_t column = 0;
  for (const char c : module) {
    client.edit(range(line, column, column), std::string(1, c));
    line += c == '\n' ? 1 : 0;
    column = c == '\n' ? 0 : column + 1;
    for (const std::string_view method : document_requests()) {
      // The list of all opcodes is long, and the same each time.
      if (method == "textDocument/completion" && column > 0 && column < 18 && c != ' ' && c != '%' && line % 4 != 3)
        continue;
      const int code = error_code(client.request(method, place_params(client, line, column)));
      REQUIRE_MESSAGE((code == 0 || (method == "textDocument/rename" && code == -32803)), method, " at ", line, ":",
                      column);
    }
    client.diagnostics();
  }
  const Json typed = client.ask("textDocument/semanticTokens/full", Json::object())["data"];
  client.open(module);
  CHECK(client.ask("textDocument/semanticTokens/full", Json::object())["data"] == typed);
}

TEST_CASE("superseded versions are skipped, and a queued request can be cancelled") {
  Client client;
  client.initialize();
  // All of this is read while the document's strand is still parsing.
  client.open(large_module(Layout::Flat, 60'000));
  std::string burst;
  for (int version = 2; version <= 21; ++version)
    burst += protocol::framed(protocol::notification_message(
        "textDocument/didChange", {{"textDocument", {{"uri", client.uri}, {"version", version}}},
                                   {"contentChanges", Json::array({{{"range", range(30, 0, 0)}, {"text", " "}}})}}));
  burst += protocol::framed(protocol::request_message("dropped", "textDocument/hover", place_params(client, 19, 11)));
  client.write(burst + protocol::framed(protocol::notification_message("$/cancelRequest", {{"id", "dropped"}})));
  CHECK(error_code(client.response("dropped")) == -32800);
  int published = 1;
  while (client.wait_for([](const Json& message) { return message.contains("method"); })["params"]["version"] != 21)
    ++published;
  CHECK(published < 10);
}

TEST_CASE("work on a large file is dropped when it is superseded, closed or shut down") {
  Client client;
  client.initialize();
  const std::string large = large_module(Layout::Flat, 60'000);
  const Json document{{"uri", client.uri}};
  const auto hover = [&](const char* id) {
    return protocol::framed(protocol::request_message(id, "textDocument/hover", place_params(client, 19, 11)));
  };
  const auto notice = [](const char* method, const Json& params) {
    return protocol::framed(protocol::notification_message(method, params));
  };
  // Each burst is read in one piece, so no answer can come between its messages.
  client.open(large);
  client.diagnostics();
  client.write(hover("old") +
               notice("textDocument/didChange", {{"textDocument", document}, {"contentChanges", Json::array()}}) +
               hover("new"));
  CHECK(error_code(client.response("old")) == -32801);
  CHECK(error_code(client.response("new")) == 0);
  client.write(hover("closed") + notice("textDocument/didClose", {{"textDocument", document}}));
  CHECK(error_code(client.response("closed")) == -32800);

  client.open(large);
  const std::string of_large = hover("large");
  client.uri += ".small";
  client.open(loop_example());
  client.diagnostics();
  client.write(of_large + hover("small") + protocol::framed(protocol::request_message("end", "shutdown", nullptr)));
  CHECK(error_code(client.response("large")) == -32800);
  CHECK(error_code(client.response("small")) == 0);
}

TEST_CASE("the editor gets at most 1,000 diagnostics, errors first, and is told of the rest") {
  std::string body = "%entry = OpLabel\nOpReturn\n%dead = OpLabel\n";
  for (int i = 0; i < 1200; ++i) body += "OpStore %out\n";
  Client client;
  client.initialize();
  client.open(example_module(body + "OpReturn"));
  const Json found = client.diagnostics();
  REQUIRE(found.size() == 1000);
  CHECK(found[0]["code"] == "missing-operand");
  CHECK(found[999]["message"].get<std::string>().starts_with("202 more findings"));
  client.notify("textDocument/didClose", {{"textDocument", {{"uri", client.uri}}}});
  CHECK(
      client.wait_for([](const Json& message) { return message.contains("method"); })["params"]["diagnostics"].empty());
}

TEST_CASE("a watched configuration sees every change, even two within one tick of the clock") {
  const Folder folder;
  WatchedConfiguration watched(folder.path / "inner");
  CHECK_FALSE(watched.refresh());
  for (const std::string version : {"spv1.0", "spv1.1", "spv1.2"}) {
    folder.write(".spvflow.toml", "target-env = '" + version + "'");
    CHECK(watched.refresh());
    CHECK(watched.current().target_environment == version);
    CHECK_FALSE(watched.refresh());
  }
  const std::string nearer = folder.write("inner/.spvflow.toml", "target-env = ");
  CHECK_FALSE(watched.refresh());
  CHECK(watched.fault().starts_with(nearer));
  CHECK(watched.current().target_environment == "spv1.2");
  std::filesystem::remove(nearer);
  std::filesystem::remove(folder.path / ".spvflow.toml");
  CHECK(watched.refresh());
  CHECK(watched.fault().empty());
  CHECK(watched.current().target_environment.empty());
}

TEST_CASE("the server follows the configuration file as it changes") {
  const Folder folder;
  folder.write("my shaders/.spvflow.toml", "[rules]\ndead-after-break = 'error'\n");
  Client client;
  client.uri = "file://" + (folder.path / "my%20shaders/a.spvasm").string();
  client.initialize();
  client.open(loop_example());
  CHECK(client.diagnostics()[0]["severity"] == 1);
  folder.write("my shaders/.spvflow.toml", "exclude = ['a.*']\n");
  while (!client.diagnostics().empty()) {
  }
  folder.write("my shaders/.spvflow.toml", "exclud = []\n");
  const Json shown =
      client.wait_for([](const Json& message) { return message.value("method", "") == "window/showMessage"; });
  CHECK(shown["params"]["message"].get<std::string>() == Containing{":1:1: unknown key"});
}

}  // namespace spvflow::testing
