// spirv-val's options and Vulkan's VUIDs, wherever a user may name them.

#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// A vector at byte 4, which only the scalar layout allows, and an input that has no Location.
const std::string two_vulkan_faults = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %given
OpDecorate %light Block
OpMemberDecorate %light 0 Offset 0
OpMemberDecorate %light 1 Offset 4
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%light = OpTypeStruct %float %vec4
%pushed = OpTypePointer PushConstant %light
%lamp = OpVariable %pushed PushConstant
%input = OpTypePointer Input %float
%given = OpVariable %input Input ; here
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
)";
const std::string location_vuid = "VUID-StandaloneSpirv-Location-04916";

Finished checked_with(const std::string& configuration, std::vector<std::string> options = {},
                      const std::string& text = two_vulkan_faults) {
  const Folder folder;
  folder.write(".spvflow.toml", "target-env = \"vulkan1.0\"\n" + configuration);
  options.insert(options.begin(), {"check", folder.write("a.spvasm", text)});
  return spvflow(options);
}

bool mentions(const Finished& run, std::string_view words) { return run.output.find(words) != std::string::npos; }

}  // namespace

TEST_CASE("an option of spirv-val holds from the command line and from the configuration") {
  CHECK(mentions(checked_with(""), "vulkan-block-layout"));
  CHECK(!mentions(checked_with("", {"--scalar-block-layout"}), "vulkan-block-layout"));
  CHECK(!mentions(checked_with(R"(options = ["--max-id-bound", "1000", "--scalar-block-layout"])"),
                  "vulkan-block-layout"));
  CHECK(checked_with(R"(options = ["--scalar-block-layuot"])").errors ==
        Containing{"the nearest is `--scalar-block-layout`"});
  CHECK(checked_with(R"(options = ["--max-id-bound"])").status == 2);
  for (const char* layout : {"32", "0:8", "8:0"})
    CHECK(checked_with("", {"--image-descriptor-layout", layout}).status == 2);
}

TEST_CASE("options are written as they are read") {
  const std::vector<std::string> words = {"--max-struct-depth", "3", "--relax-struct-store",
                                          "--image-descriptor-layout", "32:8"};
  ValidatorOptions options;
  CHECK(options.read(words) == "");
  CHECK(options.arguments() == words);
}

TEST_CASE("a VUID is in each report, and is a name for the configuration, allow and explain") {
  CHECK(checked_with("").output == Containing{"(" + location_vuid + ")\n"});
  for (const char* format : {"json", "sarif"})
    CHECK(checked_with("", {"--format", format}).output == Containing{R"("vuid":")" + location_vuid});
  for (const Finished& run :
       {checked_with("[rules]\n" + location_vuid + " = \"off\""),
        checked_with("", {}, replaced(two_vulkan_faults, "here", "spvflow: allow(" + location_vuid + ")"))}) {
    CHECK(!mentions(run, "vulkan-location"));
    CHECK(mentions(run, "vulkan-block-layout"));
  }
  CHECK(spvflow({"explain", "VUID-StandaloneSpirv-Flat-04744"}).output == Containing{"vulkan-location (error)"});
  CHECK(spvflow({"explain", "VUID-FragCoord-FragCoord-04210"}).output == Containing{"vulkan-built-in (error)"});
  CHECK(spvflow({"explain", "VUID-nonsense"}).status == 2);
}

}  // namespace spvflow::testing
