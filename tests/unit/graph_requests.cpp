#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// A function's blocks, in a module that the server has open.
class Drawn {
 public:
  explicit Drawn(const std::string& blocks, const std::string& after = "") {
    client_.initialize();
    client_.open(R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main"
OpExecutionMode %main OriginUpperLeft
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%c = OpUndef %bool
%n = OpConstant %int 1
%main = OpFunction %void None %fn
)" + blocks + "\nOpFunctionEnd\n" +
                 after);
    graph = ask("graph");
  }

  Json ask(const std::string& method, Json params = Json::object()) {
    if (!params.contains("position")) params["position"] = position(0, 0);
    return client_.ask("spvflow/" + method, params);
  }
  std::string name(const Json& block) const {
    return block.is_null() ? "-" : graph["blocks"][block.get<size_t>()]["id"].get<std::string>();
  }
  std::string describe(const Json& edge) const {
    return fmt::format("{}>{} {}", name(edge["from"]), name(edge["to"]), edge["kind"].get<std::string>());
  }
  std::string edges_where(const std::string& key, const Json& value) const {
    std::vector<std::string> found;
    for (const Json& edge : graph["edges"])
      if (edge[key] == value) found.push_back(describe(edge));
    return fmt::format("{}", fmt::join(found, ", "));
  }

  Json graph;

 private:
  Client client_;
};

TEST_CASE("graph: of a long function only the blocks around the position are listed, between two stand-ins") {
  constexpr int first_line = 11;
  std::string blocks = "%b0 = OpLabel OpSelectionMerge %b20 None OpSwitch %n %b1 7 %b20\n";
  for (int i = 1; i < 20; ++i) blocks += fmt::format("%b{} = OpLabel OpBranch %b{}\n", i, i + 1);
  Drawn drawn(blocks + "%b20 = OpLabel OpReturnValue %n");
  const auto names_around = [&](int block) {
    drawn.graph = drawn.ask("graph", {{"position", position(first_line + block, 8)}, {"mostBlocks", 4}});
    std::vector<std::string> names;
    for (const Json& listed : drawn.graph["blocks"]) names.push_back(listed["id"]);
    return fmt::format("{}", fmt::join(names, ", "));
  };

  CHECK(names_around(10) == "9 blocks above, %b9, %b10, %b11, %b12, 8 blocks below");
  CHECK(
      drawn.edges_where("hasError", false) ==
      "9 blocks above>%b9 internal, %b9>%b10 internal, %b10>%b11 internal, %b11>%b12 internal, %b12>8 blocks below internal");
  CHECK(drawn.name(drawn.graph["blocks"][1]["idom"]) == "9 blocks above");
  CHECK(drawn.graph["constructs"].empty());
  CHECK(drawn.graph["blocks"][5]["omitted"] == 8);
  CHECK(drawn.graph["blocks"][5]["hasError"] == true);
  CHECK(drawn.graph["problems"][0]["block"] == 5);

  CHECK(names_around(0) == "%b0, %b1, %b2, %b3, 17 blocks below");
  CHECK(drawn.graph["constructs"].size() == 2);
  CHECK(names_around(20) == "17 blocks above, %b17, %b18, %b19, %b20");
  CHECK(drawn.ask("graph")["blocks"].size() == 21);
}

TEST_CASE("graph: edges carry their conditions, and blocks their way out and post-dominator") {
  const Drawn drawn(R"(%entry = OpLabel OpSelectionMerge %join None OpBranchConditional %c %then %join
%then = OpLabel OpBranch %join
%join = OpLabel OpSelectionMerge %end None OpSwitch %n %end 1 %one 0x2 %one -3 %two
%one = OpLabel OpKill
%two = OpLabel OpUnreachable
%end = OpLabel OpReturn)");
  CHECK(drawn.edges_where("labels", Json::array({"true"})) == "%entry>%then entry");
  CHECK(drawn.edges_where("labels", Json::array({"false"})) == "%entry>%join merge");
  CHECK(drawn.edges_where("labels", Json::array({"default"})) == "%join>%end break");
  CHECK(drawn.edges_where("labels", Json::array({"1", "0x2"})) == "%join>%one entry");
  std::string blocks;
  for (const Json& block : drawn.graph["blocks"])
    blocks += fmt::format("{} {}, ", block["exit"].get<std::string>(), drawn.name(block["ipdom"]));
  CHECK(blocks == "branch %join, branch %join, branch -, kill -, unreachable -, return -, ");
}

TEST_CASE("graph: a block says which invocations of a workgroup run it") {
  Client client;
  client.initialize();
  client.open(example_of("divergent-barrier"));
  const Json graph = client.ask("spvflow/graph", {{"position", position(0, 0)}});
  std::string said;
  for (const Json& block : graph["blocks"]) said += block["invocations"].get<std::string>() + "; ";
  CHECK(said == "all 64; 0 to 19 of 64; all 64; ");
  CHECK(Drawn("%entry = OpLabel OpReturn").graph["blocks"][0]["invocations"].is_null());
}

TEST_CASE("graph: a stray branch is the one wrong edge, and the construct that it enters stays whole") {
  const Drawn drawn(R"(%entry = OpLabel OpSelectionMerge %join None OpBranchConditional %c %then %else
%then = OpLabel OpBranch %one
%else = OpLabel OpBranch %join
%join = OpLabel OpSelectionMerge %end None OpSwitch %n %end 1 %one 2 %two
%one = OpLabel OpBranch %two
%two = OpLabel OpBranch %end
%end = OpLabel OpReturn)");
  CHECK(drawn.edges_where("hasError", true) == "%then>%one illegal");
  CHECK(drawn.edges_where("kind", "illegal") == "%then>%one illegal");
  CHECK(drawn.edges_where("kind", "fallthrough") == "%one>%two fallthrough");
  const Json& problem = drawn.graph["problems"][0];
  CHECK(problem["rule"] == "bad-construct-entry");
  CHECK(drawn.name(problem["block"]) == "%then");
  CHECK(drawn.describe(drawn.graph["edges"][problem["edge"].get<size_t>()]) == "%then>%one illegal");
}

TEST_CASE("graph: a wrong merge block marks the declared edge") {
  const Drawn drawn(R"(%entry = OpLabel OpBranch %head
%head = OpLabel OpLoopMerge %body %latch None OpBranch %test
%test = OpLabel OpBranchConditional %c %body %done
%body = OpLabel OpBranch %latch
%latch = OpLabel OpBranch %head
%done = OpLabel OpReturn)");
  CHECK(drawn.edges_where("hasError", true) == "%head>%body declared merge");
}

TEST_CASE("graph: the file's other functions and their errors are listed") {
  const Drawn drawn("%entry = OpLabel OpReturn",
                    "%other = OpFunction %void None %fn\n%start = OpLabel\nOpBranch %absent\nOpFunctionEnd\n");
  REQUIRE(drawn.graph["functions"].size() == 2);
  CHECK(drawn.graph["functions"][1]["id"] == "%other");
  CHECK(drawn.graph["errors"] == 1);
  CHECK(drawn.graph["problems"][0]["block"].is_null());
  CHECK(drawn.graph["blocks"][0]["hasError"] == false);
}

TEST_CASE("graph: a block's text is coloured, and a long one keeps its ends and its errors") {
  std::string body = "%entry = OpLabel\n";
  for (int i = 0; i < 100; ++i) body += fmt::format("%v{}   =   OpIAdd %int %n {} ; sum\n", i, i == 50 ? "%c" : "%n");
  Drawn drawn(body + "OpReturn");
  const Json blocks = drawn.ask("blockText", {{"blocks", {0, 7}}});
  CHECK(blocks[1].empty());
  const Json& lines = blocks[0];
  CHECK(lines[0]["words"] == Json::parse(R"([["%v0", "variable"], ["=", "plain"], ["OpIAdd", "opcode"],
                                             ["%int", "type"], ["%n", "constant"], ["%n", "constant"]])"));
  REQUIRE(lines.size() == 25);
  CHECK(lines[20]["words"][0][0] == "%v50");
  CHECK(lines[20]["hasError"] == true);
  CHECK(lines[20]["omittedBefore"] == 30);
  CHECK(lines[21]["omittedBefore"] == 46);
  CHECK(lines[24]["words"][0][0] == "OpReturn");
}

TEST_CASE("graph: ids are found whole, then by their start, then by any part") {
  Drawn drawn("%a_sum = OpLabel %sum2 = OpIAdd %int %n %n %sum = OpIAdd %int %n %n OpReturn");
  std::string ids;
  for (const Json& match : drawn.ask("findId", {{"text", "%sum"}})) ids += match["id"].get<std::string>();
  CHECK(ids == "%sum%sum2%a_sum");
  CHECK(drawn.ask("findId", {{"text", "%"}}).empty());
}

TEST_CASE("graph: ids are found in any case, and constants where they are first used") {
  Drawn drawn("%N = OpLabel\n%Sum = OpIAdd %int %n %n\nOpReturn");
  CHECK(drawn.ask("findId", {{"text", "sUM"}})[0]["id"] == "%Sum");
  const Json found = drawn.ask("findId", {{"text", "n"}});
  CHECK(found[0] == Json{{"id", "%n"}, {"range", range(12, 19, 21)}});
  CHECK(found[1]["id"] == "%N");
  CHECK(drawn.ask("findId", {{"text", "bool"}}).empty());
}

}  // namespace
}  // namespace spvflow::testing
