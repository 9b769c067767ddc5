#include <regex>

#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// The loop example in a server, below another module with the same ids.
class Editor {
 public:
  explicit Editor(const std::string& module = loop_example())
      : above_(split(loop_example(), '\n').size()), text_(loop_example() + module) {
    client.initialize();
    client.open(text_);
  }

  // The `|` marks a place in the lower module.
  Json at(const std::string& marked) const {
    const size_t found = text_.rfind(replaced(marked, "|", ""));
    REQUIRE(found != std::string::npos);
    const std::string before = text_.substr(0, found + marked.find('|'));
    return position(static_cast<size_t>(std::ranges::count(before, '\n')), before.size() - before.rfind('\n') - 1);
  }
  Json ask(const std::string& feature, const std::string& marked, Json more = Json::object()) {
    more["position"] = at(marked);
    more["positions"] = Json::array({at(marked)});
    more["range"] = {{"start", at(marked)}, {"end", at(marked)}};
    return client.ask("textDocument/" + feature, more);
  }
  std::string hover(const std::string& marked) {
    const std::string markdown = ask("hover", marked)["contents"]["value"];
    return replaced(std::regex_replace(markdown, std::regex(R"(\[`(%\w+)`\]\([^)]*\))"), "$1"), "\n\n", "\n");
  }
  // The lower module's line numbers, from 1.
  std::vector<size_t> lines(const Json& located) const {
    std::vector<size_t> numbers;
    for (const Json& item : located) numbers.push_back(item["range"]["start"]["line"].get<size_t>() + 1 - above_);
    return numbers;
  }
  std::string completions(const std::string& marked, size_t most = 99) {
    std::vector<std::string> labels;
    for (const Json answer = ask("completion", marked); const Json& item : answer["items"])
      if (labels.size() < most) labels.push_back(item["label"]);
    return fmt::format("{}", fmt::join(labels, " "));
  }

  Client client;

 private:
  size_t above_;
  std::string text_;
};

using LineNumbers = std::vector<size_t>;

}  // namespace

TEST_CASE("hovers") {
  Editor editor;
  CHECK(editor.hover("%more %bo|dy") == R"(block %body in %main
Inside: loop %loop
Immediate dominator: %loop (dominators: %entry › %loop)
Immediate post-dominator: %done · Dominates: 1 block · Dominance frontier: %done
From: %loop (into loop %loop) · To: %done (break out of loop %loop)
Control dependent on: %loop (if %more is true)
Uniform: all invocations reach it together.)");
  CHECK(editor.ask("hover", "%more %bo|dy")["contents"]["value"].get<std::string>() ==
        Containing{"[`%body`](file:///nowhere/test.spvasm#L66,8)"});
  CHECK(editor.hover("%incre|ment = ") ==
        Containing{"unreachable: no path through loop %loop comes to its continue target"});
  CHECK(editor.hover("OpStore %to|tal") == Containing{"Type: ptr\\<Private, i32\\>"});
  CHECK(editor.hover("%i %li|mit") == Containing{"Default value: 8"});
  CHECK(editor.hover("%total %|i") == Containing{"Defined in block %loop of %main. It dominates this use."});
  CHECK(editor.hover("OpBranchCon|ditional") == Containing{"If false, to %done: break out of loop %loop"});
  CHECK(editor.hover("OpBranchCon|ditional") == Containing{"No selection merge is needed"});
  CHECK(editor.hover("Op|Phi") ==
        Containing{"From %entry: %zero = 0\nFrom %increment (back edge of loop %loop, unreachable): %next"});
  CHECK(editor.hover("%total %|i") == Containing{"From %entry: %zero = 0"});
  CHECK(
      Editor(replaced(loop_example(), "%zero %entry", "%zero %body")).hover("Op|Phi") ==
      Containing{
          "From %body (which does not branch here): %zero = 0\nFrom %increment (back edge of loop %loop, unreachable): %next\nFrom %entry: no value is listed"});
  CHECK(editor.hover("OpLoop|Merge") == Containing{"not a branch"});
  CHECK(editor.hover("OpSLess|Than") == Containing{"%result = OpSLessThan <Result Type> <Operand 1> <Operand 2>"});
  CHECK(editor.hover("GLCom|pute") == Containing{"Capabilities: Shader"});
  CHECK(Editor("; SPIR-V\n" + example_of("use-not-dominated")).hover("%out %s|um") ==
        Containing{"the path %entry → %merge avoids it"});
}

TEST_CASE("navigation stays within its module") {
  Editor editor;
  CHECK(editor.lines(editor.ask("definition", "%i %li|mit")) == LineNumbers{18});
  CHECK(editor.lines(editor.ask("typeDefinition", "%i %li|mit")) == LineNumbers{14});
  CHECK(editor.lines(editor.ask("references", "%ne|xt =", {{"context", {{"includeDeclaration", false}}}})) ==
        LineNumbers{25});
  CHECK(editor.lines(editor.ask("documentHighlight", "OpLoop|Merge")) == LineNumbers{24, 27, 28, 31, 32, 35});
  CHECK(editor.lines(editor.ask("rename", "%ze|ro =", {{"newName", "start"}})["changes"][editor.client.uri]) ==
        LineNumbers{16, 25});
  CHECK(editor.ask("prepareRename", "OpLoop|Merge").is_null());
  CHECK_THROWS(editor.ask("rename", "%ze|ro =", {{"newName", "%one"}}));
  CHECK_THROWS(editor.ask("rename", "%ze|ro =", {{"newName", "a.b"}}));
  CHECK(editor.client.ask("spvflow/instruction", {{"position", editor.at("|OpReturn")}, {"number", 5}})["start"] ==
        editor.at("|%void = "));
}

TEST_CASE("the outline, folds and selections follow the construct tree") {
  Editor editor;
  const Json loop = editor.client.ask("textDocument/documentSymbol", Json::object())[1]["children"][1];
  CHECK(loop["name"] == "loop %loop");
  CHECK(loop["children"][2]["children"][0]["name"] == "%increment");
  CHECK(editor.client.ask("textDocument/foldingRange", Json::object())[2] == Json{{"startLine", 23}, {"endLine", 33}});
  Json chain = Json::array();
  for (Json link = editor.ask("selectionRange", "OpStore %to|tal")[0]; !link.is_null();
       link = link.value("parent", Json()))
    chain.push_back(link);
  CHECK(editor.lines(chain) == LineNumbers{30, 30, 29, 24, 21});
}

TEST_CASE("completion and signature help know the operand") {
  const auto typing = [](const std::string& line) { return replaced(loop_example(), "OpReturn", line + "\nOpReturn"); };
  CHECK(Editor(typing("OpStore %total %")).completions("%total %|\n", 3) == "%i %zero %one");
  CHECK(Editor(typing("%x = OpPhi %int %i %")).completions("%i %|\n") == "%loop %body");
  CHECK(Editor(typing("%x = OpLoad ")).completions("OpLoad |") == "%bool %int %private %void %fn");
  CHECK(Editor(typing("OpBranch ")).completions("OpBranch |\n") == "%loop %body %increment %done");
  CHECK(Editor(typing("OpStore %total %i Vol")).completions("Vol|", 2) == "None Volatile");
  CHECK(Editor(typing("; Op")).completions("; Op|").empty());
  Editor extended(replaced(typing("%x = OpExtInst %int %glsl SClamp %i "), "OpMemoryModel",
                           "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel"));
  CHECK(extended.completions("%glsl |SClamp", 1) == "Round");
  const Json signature = extended.ask("signatureHelp", "SClamp %i |");
  CHECK(signature["signatures"][0]["label"] == "SClamp <x> <minVal> <maxVal>");
  CHECK(signature["activeParameter"] == 1);
  CHECK(Editor(typing("%x = OpIA")).ask("completion", "OpIA|\n").dump() ==
        Containing{"OpIAdd ${1:%ResultType} ${2:%Operand1} ${3:%Operand2}"});
}

TEST_CASE("a completed instruction has its strings in quotes, written as its host needs") {
  const auto completed = [](const std::string& uri, const std::string& text, const Json& place, const char* opcode) {
    Client client;
    client.uri = uri;
    client.initialize();
    client.open(text);
    const Json items = client.ask("textDocument/completion", {{"position", place}})["items"];
    return *std::ranges::find(items, opcode, [](const Json& item) { return item["label"]; });
  };
  const std::string plain = "OpCapability Shader\nOp\n";
  CHECK(completed("file:///a.spvasm", plain, position(1, 2), "OpName")["textEdit"]["newText"] ==
        R"(OpName ${1:%Target} "${2:Name}")");
  // An editor takes a snippet on Enter, even one that changes nothing.
  CHECK(completed("file:///a.spvasm", plain, position(1, 2), "OpReturn")["insertTextFormat"] == 1);
  const std::string literal =
      "auto a = \"OpCapability Shader\\n\"\n\"OpMemoryModel Logical Simple\\n\"\n\"OpNa\\n\"\n\"%v = OpTypeVoid\\n\";\n";
  CHECK(completed("file:///a.cpp", literal, position(2, 5), "OpName")["textEdit"]["newText"] ==
        R"(OpName ${1:%Target} \\"${2:Name}\\")");
}

TEST_CASE("colours, inlay hints and calls") {
  Editor editor;
  const Json label_line = {{"range", range(23, 0, 99)}};
  CHECK(editor.client.ask("textDocument/semanticTokens/range", label_line)["data"] ==
        Json{23, 7, 5, 1, 1, 0, 8, 7, 0, 0});
  const auto inlays = [&] {
    std::string labels;
    for (const Json& inlay : editor.client.ask("textDocument/inlayHint",
                                               {{"range", {{"start", position(28, 0)}, {"end", position(36, 0)}}}}))
      labels += inlay["label"].get<std::string>() + ";";
    return labels;
  };
  CHECK(inlays() == "break;continue of %loop;back edge;merge of %loop;");
  editor.client.notify("workspace/didChangeConfiguration",
                       Json::parse(R"({"settings": {"spvflow": {"inlayHints": {"break": false, "labels": false}}}})"));
  CHECK(inlays() == "back edge;");

  Editor calling("; SPIR-V\n" + replaced(example_of("unused-function"), "%entry = OpLabel",
                                         "%entry = OpLabel\n%call = OpFunctionCall %void %helper"));
  const Json caller = calling.client.ask(
      "callHierarchy/incomingCalls", {{"item", calling.ask("prepareCallHierarchy", "%void %hel|per")[0]}})[0]["from"];
  CHECK(caller["name"] == "%main");
  CHECK(calling.client.ask("callHierarchy/outgoingCalls", {{"item", caller}})[0]["to"]["name"] == "%helper");
}

TEST_CASE("structurizing is the preferred fix where another would change behaviour, and a source action") {
  const std::string fixture = read_file(SPVFLOW_SOURCE "/tests/fixtures/bad-construct-exit.two-loops.spvasm");
  Editor editor("; SPIR-V\n" + example_module(fixture.substr(0, fixture.find("; === "))));
  const Json actions = editor.ask("codeAction", "%leave = OpLabel\n         OpBranch %do|ne");
  CHECK(actions[0]["title"] == "Leave both loops through a flag: adds 1 block");
  CHECK(actions[0]["isPreferred"] == true);
  CHECK(actions[1]["title"].get<std::string>().ends_with("(changes behaviour)"));
  CHECK(actions[1]["isPreferred"] == false);
  const Json source =
      editor.ask("codeAction", "|OpReturn", {{"context", {{"only", Json::array({"source.structurize"})}}}});
  REQUIRE(source.size() == 1);
  CHECK(source[0]["edit"] == actions[0]["edit"]);
}

TEST_CASE("structurizing is worked out only when chosen, where the client resolves actions") {
  Client client;
  client.initialize(Json::parse(
      R"({"capabilities": {"textDocument": {"codeAction": {"codeActionLiteralSupport": {},
 "dataSupport": true,  "resolveSupport": {"properties": ["edit"]}}}}})"));
  client.open(example_of("irreducible-cycle"));
  const Json action = client.ask("textDocument/codeAction", {{"range", client.diagnostics()[0]["range"]}})[0];
  CHECK(action["title"] == "Give the cycle at %ping one header: adds 3 blocks");
  CHECK(!action.contains("edit"));
  const Json edits = client.request("codeAction/resolve", action)["result"]["edit"]["changes"][client.uri];
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) client.edit(edit->at("range"), edit->at("newText"));
  CHECK(client.diagnostics().empty());
  CHECK(client.request("codeAction/resolve", action)["error"]["code"] == -32801);
}

TEST_CASE("code actions fix, fix all, or allow") {
  Editor editor("; SPIR-V\n" + example_of("bad-loop-merge"));
  const Json actions = editor.ask("codeAction", "OpLoopMerge %bo|dy");
  CHECK(actions[0]["title"] == "Use %done as the merge block");
  CHECK(actions[0]["isPreferred"] == true);
  CHECK(actions.back()["title"] == "Allow bad-loop-merge here");
  const auto apply = [&](const Json& action) {
    const Json edits = action["edit"]["changes"][editor.client.uri];
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
      editor.client.edit(edit->at("range"), edit->at("newText"));
    return editor.client.diagnostics().dump();
  };
  CHECK(apply(actions.back()).find("bad-loop-merge") == std::string::npos);
  const Json all = editor.ask("codeAction", "|OpReturn", {{"context", {{"only", Json::array({"source.fixAll"})}}}});
  REQUIRE(all.size() == 1);
  CHECK(apply(all[0]).find("dead-after-break") == std::string::npos);
}

}  // namespace spvflow::testing
