// Deep, cyclic and oversized input, under caps on the stack, the memory and the processor's time.

#include <set>

#include "protocol/framing.h"
#include "tests/support/growing.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

const std::string for_vulkan = "; With --target-env vulkan1.2\n";

std::string distinct_rules_in(const std::string& text) {
  const std::vector<std::string> all = split(rules_in(text, Severity::Warning), ' ');
  return fmt::format("{}", fmt::join(std::set(all.begin(), all.end()), " "));
}

// `script` is for the shell, with the program as $0.
Finished under_caps(std::string_view script, std::string_view input = "", size_t megabytes = 200) {
#ifdef SPVFLOW_SANITIZED  // a sanitizer takes more of each than any cap
  const std::string caps = fmt::format(": {}", megabytes);
#else
  const std::string caps = fmt::format("ulimit -s 256 && ulimit -t 60 && ulimit -v {}", megabytes * 1024);
#endif
  return run_tool({"sh", "-c", fmt::format("{} && {}", caps, script), SPVFLOW_PROGRAM}, input);
}

}  // namespace

TEST_CASE("each growing shape has its one finding, and spirv-val's verdict") {
  require_current_tools();
  for (const GrowingShape& shape : growing_shapes()) {
    // Few enough lines for a dump to hold one module.
    const std::string text = for_vulkan + shape.text(50);
    INFO(shape.name, "\n", findings_in(text));
    CHECK(distinct_rules_in(text) == shape.finding);
    CHECK(complaint_of_tools(text).empty() == rules_in(text).empty());
  }
}

TEST_CASE("no growing shape needs more stack as it grows") {
  const size_t lines = knob("SPVFLOW_LINES", 60'000);
  for (const GrowingShape& shape : growing_shapes()) {
    const Finished run =
        under_caps(R"(exec "$0" check --format=concise --target-env=vulkan1.2 --max-struct-depth=1000000 -)",
                   shape.text(lines), 4000);
    INFO(shape.name, "\n", run.errors);
    CHECK(run.status <= 1);
    CHECK(run.output.empty() == shape.finding.empty());
  }
}

TEST_CASE("a type or a constant that holds itself is an error, wherever it is used") {
  for (const std::string_view cycle :
       {"%t = OpTypeStruct %t", "%a = OpTypeArray %t %n\n%t = OpTypeStruct %a", "%t = OpTypeArray %t %n",
        "%t = OpTypeRuntimeArray %t", "%t = OpTypeVector %t 2", "%t = OpTypeMatrix %t 2",
        "%t = OpTypePointer Private %t", "%t = OpTypeFunction %t %t", "%t = OpTypeSampledImage %t",
        "%k = OpConstant %t 1\n%t = OpTypeArray %int %k", "%t = OpTypeStruct %int\n%k = OpConstantComposite %t %k",
        "%k = OpSpecConstantOp %int IAdd %k %k\n%t = OpTypeArray %int %k"})
    for (const std::string_view storage : {"StorageBuffer", "Uniform", "Input", "Output", "Private"}) {
      const std::string text = for_vulkan + fmt::format(R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %v
OpExecutionMode %main OriginUpperLeft
OpDecorate %t Block
OpMemberDecorate %t 0 Offset 0
OpDecorate %v Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%n = OpConstant %int 1
{0}
%p = OpTypePointer {1} %t
%local = OpTypePointer Function %t
%v = OpVariable %p {1}
%main = OpFunction %void None %fn
%entry = OpLabel
%copy = OpVariable %local Function
%whole = OpLoad %t %v
%again = OpCopyLogical %t %whole
%part = OpCompositeExtract %float %whole 0 0 0
%slope = OpDPdx %float %part
OpStore %copy %whole
OpReturn
OpFunctionEnd
)",
                                                        cycle, storage);
      CHECK_MESSAGE(rules_in(text) == Containing{"use-before-definition"}, cycle, " in ", storage);
    }
}

TEST_CASE("a long cycle of calls is one error under Vulkan") {
  constexpr size_t count = 3000;
  const std::string text = example_module(
      "%main = OpFunction %void None %fn\n%entry = OpLabel\n%go = OpFunctionCall %void %f0\nOpReturn\nOpFunctionEnd\n" +
      replaced(for_each_index(count, R"(%f{0} = OpFunction %void None %fn
%b{0} = OpLabel
%c{0} = OpFunctionCall %void %f{1}
OpReturn
OpFunctionEnd
)"),
               fmt::format("%f{}", count), "%f0"));
  CHECK(rules_in(for_vulkan + text) == "vulkan-recursion");
  CHECK(rules_in(text) == "");
}

TEST_CASE("a finding far down a chain of calls notes the first of them") {
  const auto shape = std::ranges::find(growing_shapes(), "wrong-stage", &GrowingShape::finding);
  const std::string text = replaced(shape->text(120), "OpDPdx", "OpFNegate");
  const std::string found = findings_in(replaced(text, "%d20 = OpFNegate", "%d20 = OpDPdx"));
  CHECK(found == Containing{"%main calls %f0"});
  CHECK(found == Containing{"%f5 calls %f6"});
  CHECK(split(found, '\n').size() >= 1 + Finding::most_notes);
  CHECK(found.find("%f6 calls") == std::string::npos);
}

TEST_CASE("a file or a stream beyond the limit is refused under a cap on memory") {
  const Folder folder;
  const std::string huge = folder.write("huge.spvasm", "");
  std::filesystem::resize_file(huge, max_document_size + 1);
  for (const std::string_view command : {"check", "fmt --check", "cfg", "dis", "structurize --diff"}) {
    const Finished run = under_caps(fmt::format(R"(exec "$0" {} '{}')", command, huge));
    CHECK(run.status == 2);
    CHECK_MESSAGE(run.errors == Containing{"limit of 256 MiB"}, command);
  }
  const Finished endless = under_caps(R"(yes OpNop | "$0" check -)", "", 1000);
  CHECK(endless.status == 2);
  CHECK(endless.errors == Containing{"limit of 256 MiB"});
}

TEST_CASE("a binary's header cannot ask for memory") {
  const auto with_bound = [](std::string_view bound) {
    using std::literals::operator""s;
    return "\3\2#\7\0\0\1\0\0\0\0\0"s + std::string(bound) + "\0\0\0\0\21\0\2\0\1\0\0\0"s;
  };
  CHECK(under_caps(R"(exec "$0" check -)", with_bound("\xFF\xFF\xFF\xFF")).output ==
        Containing{"the limit is 4194303"});
  CHECK(under_caps(R"(exec "$0" check -)", with_bound({"\xFF\xFF\x3F\0", 4})).output ==
        Containing{"incomplete-module"});
}

TEST_CASE("a message that is too long or too deep is refused under a cap on memory") {
  const std::string deep = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  for (const std::string& message : {std::string("Content-Length: 600000000\r\n\r\n{"), protocol::framed(deep)})
    CHECK(under_caps(R"(exec "$0" lsp)", message, 500).output == Containing{"-32700"});
}

TEST_CASE("nesting beyond each limit is refused with a small stack") {
  const std::string deep = deep_module(12'000);
  CHECK(under_caps(R"(exec "$0" check -)", deep, 4000).output == Containing{"nesting-too-deep"});
  const Finished graph = under_caps(R"(exec "$0" cfg --format=json -)", deep, 4000);
  CHECK(graph.status == 2);
  CHECK(graph.errors == Containing{"2046"});
}

TEST_CASE("a deeply nested configuration or grammar is refused") {
  const Folder folder;
  const std::string deep = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  const std::string grammar = folder.write("deep.json", R"({"instructions": [{"opname": )" + deep + "}]}");
  const Finished overlaid = under_caps(fmt::format(R"(exec "$0" check --grammar '{}' -)", grammar), loop_example());
  CHECK(overlaid.status == 2);
  CHECK(overlaid.errors == Containing{"deep.json"});
  const std::string path = folder.write("a.spvasm", loop_example());
  for (const std::string& text : {"include = " + deep, "[" + for_each_index(1'000'000, "a.") + "a]"}) {
    folder.write(".spvflow.toml", text);
    const Finished configured = spvflow({"check", path});
    CHECK(configured.status == 2);
    CHECK(configured.errors == Containing{".spvflow.toml"});
  }
}

}  // namespace spvflow::testing
