// What the server says of listings, logs and pasted functions, and of files whose modules come and go.

#include "rules/engine/outside_finding.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

std::string small_module(const std::string& blocks = "%entry = OpLabel\nOpReturn\n") {
  return "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%void = OpTypeVoid\n"
         "%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%c = OpUndef %bool\n%f = OpFunction %void None %fn\n" +
         blocks + "OpFunctionEnd\n";
}

constexpr const char* if_without_merge =
    "%e = OpLabel\nOpBranchConditional %c %a %b\n%a = OpLabel\nOpBranch %b\n%b = OpLabel\nOpReturn\n";

Json asked_of(const std::string& text, const std::string& method, size_t line = 0) {
  Client client;
  client.initialize();
  client.open(text);
  return client.ask(method, {{"position", position(line, 0)}});
}

std::string with_log_prefix(const std::string& text) {
  std::string log;
  for (const auto& line : split(text, '\n'))
    if (!line.empty()) log += fmt::format("[gpu] {}\n", line);
  return log;
}

}  // namespace

TEST_CASE("a listing's inlay hints are on the lines that they are about") {
  Client client;
  client.initialize();
  client.open(R"(// Module Version 10000
                              Capability Shader
               2:             TypeVoid
               3:             TypeFunction 2
         4(main):           2 Function None 3
               5:             Label
                              Branch 6
               6:             Label
                              LoopMerge 8 7 None
                              Branch 7
               7:             Label
                              Branch 6
               8:             Label
                              Return
                              FunctionEnd
)");
  std::map<std::string, Json> places;
  for (const Json& hint :
       client.ask("textDocument/inlayHint", {{"range", {{"start", position(0, 0)}, {"end", position(15, 0)}}}}))
    places[hint["label"]] = hint["position"];
  CHECK(places["continue of %6"] == position(10, 35));
  CHECK(places["back edge"] == position(11, 38));
  CHECK(places["merge of %6"] == position(12, 35));
}

TEST_CASE("a log says why it is read-only, and gives each of its modules") {
  const std::string first = small_module();
  const std::string second = small_module(if_without_merge);
  const std::string log = with_log_prefix("compiling\n" + first + "and again\n" + second + "failed\n");
  CHECK(asked_of(log, "spvflow/source") ==
        Json{{"hasAssembly", true}, {"whyReadOnly", "a log is read-only"}, {"extractable", 2}});
  const auto extracted = [](const std::string& text, size_t line) {
    std::string module = asked_of(text, "spvflow/moduleText", line);
    std::erase(module, ' ');
    return module;
  };
  const auto unspaced = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  CHECK(extracted(log, 0) == unspaced(first));
  CHECK(extracted(log, 15) == unspaced(second));
  CHECK(extracted(log, 99) == unspaced(second));
  const std::string cut = extracted(with_log_prefix(replaced(second, "OpFunctionEnd\n", "")), 0);
  CHECK(cut.starts_with("OpCapability"));
  CHECK(cut.ends_with("%b=OpLabel\n"));

  CHECK(asked_of(first, "spvflow/source")["whyReadOnly"].is_null());
  CHECK(asked_of("Hello\n", "spvflow/source")["hasAssembly"] == false);
  CHECK(asked_of("// Module Version 10000\n     Capability Shader\n", "spvflow/moduleText").is_null());
}

TEST_CASE("a whole file is structurized, pasted functions too, and none that is broken is passed over in silence") {
  const std::string bare = fmt::format("%g = OpFunction %void None %fn\n{}OpFunctionEnd\n", if_without_merge);
  for (const std::string& text : {bare, small_module() + bare}) {
    const Json made = asked_of(text, "spvflow/structurize");
    CHECK(made["functions"] == 1);
    CHECK(made["edits"].dump() == Containing{"OpSelectionMerge %b"});
  }
  const std::string two_ways_in = replaced(bare, "OpReturn", "OpBranchConditional %c %a %z\n%z = OpLabel\nOpReturn");
  const Json irreducible = asked_of(two_ways_in, "spvflow/structurize");
  CHECK(irreducible["edits"].empty() == (irreducible["remarks"].dump() == Containing{"%g is left as it is"}));
  const Json kernel = asked_of(replaced(small_module(if_without_merge), "Shader", "Kernel"), "spvflow/structurize");
  CHECK(kernel["remarks"].dump() == Containing{"%f is left as it is: only the Shader capability"});
  CHECK(asked_of(small_module(), "spvflow/structurize") ==
        Json{{"edits", Json::array()}, {"functions", 0}, {"remarks", Json::array()}});
}

TEST_CASE("only a loop has a back-edge block") {
  const std::string blocks =
      "%e = OpLabel\nOpBranch %h\n%h = OpLabel\nOpLoopMerge %m %l None\nOpBranch %t\n%t = OpLabel\n"
      "OpBranchConditional %c %l %m\n%l = OpLabel\nOpBranch TARGET\n%m = OpLabel\nOpReturn\n";
  const auto roles = [&](const std::string& target) {
    return asked_of(small_module(replaced(blocks, "TARGET", target)), "spvflow/graph")["blocks"].dump();
  };
  CHECK(roles("%h") == Containing{"back-edge block of %h"});
  CHECK(roles("%t") == Containing{"branches back to %t"});
  CHECK(roles("%t") != Containing{"back-edge block"});
}

TEST_CASE("another tool's finding stays in its module as others come and go") {
  const std::string own = "; SPIR-V\n" + small_module(if_without_merge);
  const std::string other = "; SPIR-V\n" + small_module();
  const Document original(own);
  const Inst header = original.modules()[0]->sections().back()->first();
  OutsideFinding finding(original, 0, header, "refused");
  const auto offset_in = [&](const std::string& text) {
    const Document document(text);
    const Inst inst = finding.follow(document);
    return inst ? document.range(Span(inst)).begin : std::string::npos;
  };
  const size_t at = own.find("%f =");
  CHECK(offset_in(other + own) == other.size() + at);
  CHECK(offset_in(other + other + own + other) == 2 * other.size() + at);
  CHECK(offset_in(other + other) == std::string::npos);
  CHECK(offset_in(other + other + other + other) == std::string::npos);
  CHECK(offset_in(own + other) == at);
  CHECK(offset_in(other + replaced(own, "OpReturn", "OpNop\nOpReturn") + other) == other.size() + at);
}

}  // namespace spvflow::testing
