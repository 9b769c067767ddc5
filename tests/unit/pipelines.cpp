// Devices and pipelines. SPVFLOW_UPDATE=1 writes the messages of the cases in tests/pipelines anew.

#include <fmt/ranges.h>

#include "analysis/vulkan/pipeline.h"
#include "rules/engine/analysis.h"
#include "server/host/device_profile.h"
#include "tests/support/cases.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

using vulkan::Member;

// Vulkan 1.3 with the least limits, and with all else that a module can need.
vulkan::Device device_with_everything() {
  vulkan::Device device{3};
  for (const vulkan::MemberInfo& member : vulkan::all_members())
    if (member.form == vulkan::Form::Boolean) device.listed[*vulkan::find_member("", member.name)].numbers = {1};
  device.listed.erase(Member::descriptorIndexing);
  device.listed.erase(Member::mutableDescriptorType);
  const auto enable = [&](const std::vector<vulkan::Alternative>& any_of) {
    for (const vulkan::Alternative& one : any_of) {
      if (one.kind == vulkan::Alternative::Kind::Extension) device.extensions.emplace(one.name);
      if (one.kind == vulkan::Alternative::Kind::Flag)
        device.listed[one.member].names.insert(vulkan::flags_named(one.name)[0]);
    }
  };
  for (const Entry& entry : built_in_grammar.extensions.entries) enable(vulkan::enablers_of_extension(entry.name));
  for (const Entry& entry : built_in_grammar.kind(kind_of<spv::Capability>).enumerants.entries)
    enable(vulkan::enablers_of(static_cast<spv::Capability>(entry.number), built_in_grammar));
  for (const Member stages : {Member::subgroupSupportedStages, Member::cooperativeMatrixSupportedStages,
                              Member::cooperativeVectorSupportedStages, Member::shaderTensorSupportedStages})
    for (const std::string& name : vulkan::flags_named("VK_SHADER_STAGE_ALL")) device.listed[stages].names.insert(name);
  for (const Member independence : {Member::denormBehaviorIndependence, Member::roundingModeIndependence})
    device.listed[independence].names = {"VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL"};
  return device;
}

// By one word of a case's heading.
void change_device(vulkan::Device& device, const std::string& word) {
  const std::vector<std::string> parts = split(word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0), '=');
  const std::optional<Member> member = vulkan::find_member("", parts[0]);
  if (word[0] == '+') {
    device.extensions.insert(parts[0]);
  } else if (word[0] == '-') {
    REQUIRE((member ? device.listed.erase(*member) : device.extensions.erase(parts[0])) == 1);
  } else if (parts[0] == "version") {
    device.version = std::stoi(parts.at(1));
  } else if (parts.at(1).starts_with("VK_")) {
    device.listed[member.value()].names = {parts[1]};
  } else {
    device.listed[member.value()].numbers = {std::stoi(parts[1])};
  }
}

// The errors, and the findings of the rules that these cases are about: each as its code and its words.
std::vector<std::pair<std::string, std::string>> findings_beyond_module(const std::string& module,
                                                                        const vulkan::Device* device, const Case& about,
                                                                        bool as_pipeline) {
  Settings settings{{find_environment("vulkan1.3")}};
  if (device) settings.target.options = device->options();
  if (device) settings.target.device = std::make_shared<const vulkan::Device>(*device);
  if (as_pipeline) settings.target.pipeline = std::make_shared<const vulkan::Pipeline>();
  Analysis analysis(module, {}, settings);
  std::vector<std::pair<std::string, std::string>> all;
  for (const Diagnostic& one : analysis.linter.diagnostics()) {
    const std::string code = fmt::format("{}{}{}", one.rule().name, one.finding->code ? "/" : "",
                                         one.finding->code ? one.finding->code->name : "");
    if (one.severity != Severity::Error && code != about.code &&
        !is_one_of(one.rule().name, "stage-mismatch", "unsupported-by-device", "left-unchecked"))
      continue;
    std::string words =
        fmt::format("{} at `{}`: {}", name_of(one.severity), analysis.document.text().slice(one.range), one.message());
    for (const Related& note : one.related(analysis.document))
      words += fmt::format(" [at `{}`: {}]", analysis.document.text().slice(note.range), note.message);
    all.emplace_back(code, words);
  }
  return all;
}

// A vertex shader that writes %color, or a fragment shader that reads it.
std::string passing_stage(spv::ExecutionModel model, int location) {
  const bool is_vertex = model == spv::ExecutionModel::Vertex;
  return fmt::format(R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint {0} %main "main" %color
{3}
OpName %color "color"
OpDecorate %color Location {1}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%one = OpConstant %float 1
%pointer = OpTypePointer {2} %float
%color = OpVariable %pointer {2}
%main = OpFunction %void None %fn
%entry = OpLabel
{4}
OpReturn
OpFunctionEnd
)",
                     enumerant_name(model), location, is_vertex ? "Output" : "Input",
                     is_vertex ? "" : "OpExecutionMode %main OriginUpperLeft",
                     is_vertex ? "OpStore %color %one" : "%value = OpLoad %float %color");
}

std::string writing_stage(int location) { return passing_stage(spv::ExecutionModel::Vertex, location); }
std::string reading_stage(int location) { return passing_stage(spv::ExecutionModel::Fragment, location); }

std::string script_of_stages(int written, int read, const std::string& pipelines) {
  return fmt::format("SHADER vertex v SPIRV-ASM\n{}END\nSHADER fragment f SPIRV-ASM\n{}END\n{}", writing_stage(written),
                     reading_stage(read), pipelines);
}

// It needs shaderInt64, scalarBlockLayout and 256 invocations.
const std::string demanding_shader = R"(; Version: 1.3
OpCapability Shader
OpCapability Int64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 16 16 1
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %points ArrayStride 12
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%vec3 = OpTypeVector %float 3
%points = OpTypeRuntimeArray %vec3
%block = OpTypeStruct %points
%pointer = OpTypePointer StorageBuffer %block
%buffer = OpVariable %pointer StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
)";

const std::string lavapipe_profile = SPVFLOW_SOURCE "/tests/pipelines/lavapipe.json";

std::string profile_with(const std::string& block, const std::string& version = "1.2.0") {
  return R"({"capabilities": {"a": )" + block + R"(}, "profiles": {"P": {"api-version": ")" + version +
         R"(", "capabilities": ["a"]}}})";
}

std::string rules_of_diagnostics(const Json& diagnostics) {
  std::string all;
  for (const Json& one : diagnostics) all += one["code"].get<std::string>() + ";";
  return all;
}

}  // namespace

TEST_CASE("each case of a device or a pipeline gives its one finding, and none without the slip") {
  const vulkan::Device whole = device_with_everything();
  for (CaseFile& file : case_files("pipelines")) {
    const bool as_pipeline = file.path.stem() == "stages";
    for (Case& one : file.cases) {
      INFO(fmt::format("{}:{}: {}", file.path.string(), one.line + 1, one.code));
      vulkan::Device lesser = whole;
      for (const std::string& word : split(one.wrong.substr(0, one.wrong.find('\n')), ' '))
        if (word != "--target-env" && word.find_first_of("-+=") != std::string::npos) change_device(lesser, word);
      const bool has_device = !as_pipeline || lesser != whole;
      const auto wrong = findings_beyond_module(one.wrong, has_device ? &lesser : nullptr, one, as_pipeline);
      const auto right = findings_beyond_module(one.right, has_device ? &whole : nullptr, one, as_pipeline);
      const bool is_just_that = wrong.size() == 1 && wrong[0].first == one.code;
      CHECK_MESSAGE(is_just_that, fmt::format("{}", wrong));
      CHECK_MESSAGE(right.empty(), fmt::format("{}", right));
      if (is_just_that && knob("SPVFLOW_UPDATE", 0) != 0) one.message = wrong[0].second;
      if (is_just_that) CHECK(wrong[0].second == one.message);
    }
    if (knob("SPVFLOW_UPDATE", 0) != 0) file.update();
  }
}

TEST_CASE("--pipeline puts the error on the input, with a note in the other file") {
  const Folder folder;
  const std::string vertex = folder.write("v.spvasm", writing_stage(2));
  const std::string fragment = folder.write("f.spvasm", reading_stage(1));
  CHECK(spvflow({"check", vertex, fragment}).status == 0);
  const Finished text = spvflow({"check", "--pipeline", fragment, vertex});
  CHECK(text.status == 1);
  CHECK(text.output == Containing{fragment + ":12:1: error[stage-mismatch]: the input %color takes location 1"});
  CHECK(text.output == Containing{"in " + vertex + "\n   12 | %color = OpVariable %pointer Output\n"});

  const Json files =
      Json::parse(spvflow({"check", "--pipeline", "--format", "json", vertex, fragment}).output)["files"];
  CHECK(files[0]["diagnostics"][0]["rule"] == "unread-output");
  CHECK(files[1]["diagnostics"][0]["vuid"] == "VUID-RuntimeSpirv-OpEntryPoint-08743");
  CHECK(files[1]["diagnostics"][0]["related"][0]["path"] == vertex);
  CHECK(files[1]["diagnostics"][0]["related"][0]["range"]["start"]["line"] == 12);
  const Json sarif = Json::parse(spvflow({"check", "--pipeline", "--format", "sarif", vertex, fragment}).output);
  CHECK(sarif["runs"][0]["results"][0]["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] ==
        "file://" + vertex);
  CHECK(spvflow({"check", "--pipeline", "--format", "github", vertex, fragment}).output ==
        Containing{"%0A" + vertex + ":12: "});

  const std::string binary = (folder.path / "v.spv").string();
  REQUIRE(spvflow({"as", vertex, "-o", binary}).status == 0);
  CHECK(spvflow({"check", "--pipeline", binary, fragment}).output == Containing{"the output %color is"});
  CHECK(spvflow({"check", "--pipeline", binary, "-"}, reading_stage(2)).status == 0);
}

TEST_CASE("--pipeline refuses files that are not one pipeline") {
  const Folder folder;
  const std::string vertex = folder.write("v.spvasm", writing_stage(0));
  const std::string fragment = folder.write("f.spvasm", reading_stage(0));
  const std::string other = folder.write("o.spvasm", replaced(reading_stage(1), "\"main\"", "\"other\""));
  const std::string library =
      folder.write("l.spvasm", "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n");
  for (const auto& [third, why] : {std::pair(other, "--entry-point chooses"),
                                   {folder.write("c.spvasm", demanding_shader), "it cannot have both"},
                                   {library, "it has no entry point"},
                                   {(folder.path / "none.spv").string(), "none.spv"}}) {
    const Finished done = spvflow({"check", "--pipeline", vertex, fragment, third});
    CHECK(done.status == 2);
    CHECK(done.errors == Containing{why});
  }
  CHECK(spvflow({"check", "--pipeline", "--entry-point", "main", vertex, fragment, other}).status == 0);
  CHECK(spvflow({"check", "--pipeline", "--entry-point", "other", vertex, fragment, other}).status == 1);
  CHECK(spvflow({"check", "--pipeline", "--entry-point", "mian", vertex, fragment}).status == 2);
}

TEST_CASE("a slip in one stage is not blamed on the next") {
  const Folder folder;
  const std::string fragment = folder.write("f.spvasm", reading_stage(0));
  for (const auto& [right, wrong] :
       {std::pair("\"main\" %color", "\"main\" %colour"), {"Location 0", "Locaton 0"}, {"Vertex", "Vetrex"}}) {
    const Finished done = spvflow({"check", "--pipeline", "-", fragment}, replaced(writing_stage(0), right, wrong));
    CHECK(done.status == 1);
    CHECK(done.output != Containing{"stage-mismatch"});
  }
}

TEST_CASE("the shaders of an Amber pipeline are matched with no flag") {
  const auto findings = [](int written, int read, const std::string& pipelines) {
    return spvflow({"check", "--format", "concise", "--hints", "--stdin-filename", "a.amber", "-"},
                   script_of_stages(written, read, pipelines))
        .output;
  };
  const std::string pair = "PIPELINE graphics p\nATTACH v\nATTACH f\nEND\n";
  CHECK(findings(0, 0, pair).empty());
  CHECK(findings(0, 1, "").empty());
  const std::string found = findings(0, 1, pair);
  CHECK(found == Containing{"a.amber:13:1: hint[unread-output]"});
  CHECK(found == Containing{"a.amber:32:1: error[stage-mismatch]"});
  CHECK(findings(0, 1, pair + replaced(pair, " p\n", " q\n")) == found);
  // A stage in another language stands between them.
  CHECK(
      findings(0, 1, "SHADER geometry g GLSL\nvoid main() {}\nEND\n" + replaced(pair, "END", "ATTACH g\nEND")).empty());
  CHECK(findings(0, 0, replaced(pair, "ATTACH v", "ATTACH v ENTRY_POINT start")) ==
        Containing{"has no Vertex entry point named `start`"});
}

TEST_CASE("in the editor, an edit of one Amber shader is held against the other") {
  Client client;
  client.uri = "file:///nowhere/a.amber";
  client.initialize();
  client.open(script_of_stages(0, 0, "PIPELINE graphics p\nATTACH v\nATTACH f\nEND\n"), "amber");
  CHECK(client.diagnostics().empty());
  client.edit(range(6, 27, 28), "3");
  const Json found = client.diagnostics();
  REQUIRE(rules_of_diagnostics(found) == "stage-mismatch;unread-output;");
  CHECK(found[0]["relatedInformation"][0]["location"]["range"]["start"]["line"] == 12);
  client.edit(range(6, 27, 28), "0");
  CHECK(client.diagnostics().empty());
}

TEST_CASE("in the editor, a capability says what it needs, and the configuration's device is followed") {
  const Folder folder;
  folder.write(".spvflow.toml", "device = \"phone.json\"\n");
  folder.write("phone.json", replaced(read_file(lavapipe_profile), "\"shaderInt64\": true", "\"shaderInt64\": false"));
  Client client;
  client.uri = "file://" + folder.write("a.spvasm", demanding_shader);
  client.initialize();
  client.open(demanding_shader);
  CHECK(rules_of_diagnostics(client.diagnostics()) == "unsupported-by-device;");
  CHECK(client.ask("textDocument/hover", {{"position", position(2, 15)}}).dump() ==
        Containing{"A Vulkan device needs the feature shaderInt64"});
  folder.write("phone.json", read_file(lavapipe_profile));
  client.notify("workspace/didChangeWatchedFiles", {{"changes", Json::array()}});
  // The old findings may be sent again first, as after a run of spirv-val.
  CHECK_NOTHROW(client.wait_for([](const Json& message) {
    return message.value("method", "") == "textDocument/publishDiagnostics" && message["params"]["diagnostics"].empty();
  }));
}

TEST_CASE("a kind of descriptor that a device lacks gives spirv-val no layout") {
  const ValidatorOptions options = DeviceFile::read(lavapipe_profile, "").device->options();
  CHECK(options.image_descriptor_layout.has_value());
  CHECK(!options.tensor_descriptor_layout.has_value());
  CHECK(ValidatorOptions().read(options.arguments()).empty());
}

TEST_CASE("needs lists the version, features and limits, each with its instruction") {
  const Finished text = spvflow({"needs", "--stdin-filename", "a.spvasm", "-"}, demanding_shader);
  CHECK(text.status == 0);
  CHECK(text.output == Containing{"a.spvasm needs Vulkan 1.1 or later\n"});
  CHECK(text.output ==
        Containing{"  the feature shaderInt64, for the capability Int64\n        3 | OpCapability Int64\n"});
  CHECK(text.output ==
        Containing{"the feature scalarBlockLayout (from Vulkan 1.2 or VK_EXT_scalar_block_layout), for the layout"});
  CHECK(text.output.find("maxComputeWorkGroupInvocations of at least 256") <
        text.output.find("as every such device has"));
  CHECK(spvflow({"needs", "-"}, replaced(demanding_shader, "Stride 12", "Stride 16")).output !=
        Containing{"scalarBlockLayout"});

  const Json module =
      Json::parse(spvflow({"needs", "--format", "json", "-"}, demanding_shader).output)["files"][0]["modules"][0];
  CHECK(module["vulkan"] == "1.1");
  CHECK(module["needs"][1]["any_of"][0]["feature"] == "shaderInt64");
  CHECK(module["needs"][1]["any_of"][0]["structure"] == "VkPhysicalDeviceFeatures");
  CHECK(module["needs"][1]["range"]["start"]["line"] == 3);

  const std::string unversioned = writing_stage(0);
  CHECK(spvflow({"needs", "-"}, unversioned).output == Containing{"needs Vulkan 1.0 or later"});
  CHECK(spvflow({"needs", "-"}, replaced(unversioned, "OpReturn", "%copy = OpPtrEqual %float %color %color\nOpReturn"))
            .output == Containing{"Vulkan 1.2 or the extension VK_KHR_spirv_1_4, for OpPtrEqual"});
  // The extension depends on others, of which one needs Vulkan 1.1.
  CHECK(spvflow({"needs", "-"},
                replaced(unversioned, "OpMemoryModel", "OpExtension \"SPV_KHR_ray_query\"\nOpMemoryModel"))
            .output == Containing{"needs Vulkan 1.1 or later"});
  CHECK(spvflow({"needs", "-"}, "OpCapability Linkage\n" + unversioned).output == Containing{"needs more than Vulkan"});
  CHECK(spvflow({"needs", "-"}, replaced(unversioned, "%color %one", "%color %two")).status == 1);
  CHECK(spvflow({"needs", "-"}, "").status == 2);
}

TEST_CASE("a device sets the environment and the layout, and flags win over the configuration") {
  const Folder folder;
  const std::string shader = folder.write("a.spvasm", demanding_shader);
  const std::string bare = folder.write("bare.json", profile_with("{}"));
  CHECK(spvflow({"check", "--device", lavapipe_profile, shader}).status == 0);
  const Finished refused = spvflow({"check", "--device", bare, shader});
  CHECK(refused.status == 1);
  for (const char* part : {"needs the feature shaderInt64", "but the device has 128", "error[vulkan-block-layout]"})
    CHECK(refused.output == Containing{part});
  CHECK(spvflow({"check", "--device", bare, "--block-layout", "scalar", shader}).output !=
        Containing{"vulkan-block-layout"});
  CHECK(spvflow({"check", "--device", folder.write("old.json", profile_with("{}", "1.0.3")), shader}).output ==
        Containing{":1:12: error[unsupported-by-device]: SPIR-V 1.3 needs Vulkan 1.1, but the device has Vulkan 1.0"});

  folder.write(".spvflow.toml", "device = \"bare.json\"\ndevice-profile = \"P\"\n");
  CHECK(spvflow({"check", shader}).output == refused.output);
  CHECK(spvflow({"check", "--device", lavapipe_profile, shader}).status == 0);
  folder.write(".spvflow.toml", "device = \"bare.json\"\ndevice-profile = \"Q\"\n");
  const Finished faulty = spvflow({"check", shader});
  CHECK(faulty.status == 2);
  CHECK(faulty.errors == Containing{".spvflow.toml:1:10: cannot use the device profile"});
}

TEST_CASE("an allow comment for a device or a pipeline is not idle without one") {
  const std::string text =
      "; spvflow: allow-file(unsupported-by-device, stage-mismatch, unread-output)\n" + writing_stage(0);
  CHECK(rules_in(text, Severity::Hint).empty());
}

TEST_CASE("the Roadmap profiles build on each other") {
  const std::filesystem::path file =
      std::filesystem::path(SPVFLOW_VULKAN_REGISTRY).parent_path() / "profiles/VP_KHR_roadmap.json";
  const std::string roadmap = read_file(file);
  const vulkan::Device first = device_of_profile(roadmap, "VP_KHR_roadmap_2022");
  const vulkan::Device last = device_of_profile(roadmap, "VP_KHR_roadmap_2026");
  CHECK(first.environment().name == "vulkan1.3");
  CHECK(last.environment().name == "vulkan1.4");
  CHECK((first.has(Member::scalarBlockLayout) && last.has(Member::scalarBlockLayout)));
  CHECK((!first.has(Member::shaderInt8) && last.has(Member::shaderInt8)));
  CHECK(first.number(Member::maxPerStageDescriptorStorageBuffers) == 30);
  CHECK(last.number(Member::maxPerStageDescriptorStorageBuffers) == 200);
  CHECK(first.number(Member::maxPushConstantsSize) == 128);
  CHECK(last.number(Member::maxPushConstantsSize) == 256);

  const Finished unchosen = spvflow({"check", "--device", file.string(), "-"}, demanding_shader);
  CHECK(unchosen.status == 2);
  CHECK(unchosen.errors == Containing{"VP_KHR_roadmap_2022, VP_KHR_roadmap_2024"});
  const Finished chosen =
      spvflow({"check", "--device", file.string(), "--device-profile", "VP_KHR_roadmap_2024", "-"}, demanding_shader);
  CHECK(chosen.errors == Containing{": 1 error."});
  CHECK(chosen.output == Containing{"shaderInt64"});
}

TEST_CASE("a profile may spell things in several ways") {
  const std::string whole = read_file(lavapipe_profile);
  const vulkan::Device lavapipe = device_of_profile(whole, "");
  CHECK(lavapipe.number(Member::minTexelOffset) == -32);
  CHECK((lavapipe.has(Member::meshShader) && !lavapipe.has(Member::meshShaderNV)));
  CHECK(device_of_profile("\xEF\xBB\xBF" + replaced(whole, "\n", "\r\n"), "") == lavapipe);

  const vulkan::Device older = device_of_profile(profile_with(R"({
    "extensions": {"VK_KHR_spirv_1_4": 1},
    "features": {"VkPhysicalDeviceFeatures2": {"features": {"shaderInt64": true}},
                 "VkPhysicalDeviceFloat16Int8FeaturesKHR": {"shaderInt8": true},
                 "VkPhysicalDeviceMeshShaderFeaturesNV": {"meshShader": true}},
    "properties": {"VkPhysicalDeviceSubgroupProperties": {"supportedStages": ["VK_SHADER_STAGE_ALL_GRAPHICS"]}}})",
                                                              "1.1.0"),
                                                 "");
  CHECK(older.environment().name == "vulkan1.1spv1.4");
  CHECK((older.has(Member::shaderInt64) && older.has(Member::shaderInt8) && older.has(Member::meshShaderNV)));
  CHECK(!older.has(Member::meshShader));
  CHECK(older.meets(flag(Member::subgroupSupportedStages, "VK_SHADER_STAGE_VERTEX_BIT")));
  CHECK(!older.meets(flag(Member::subgroupSupportedStages, "VK_SHADER_STAGE_MESH_BIT_EXT")));
}

TEST_CASE("of alternatives in a profile, only what they share is sure") {
  const vulkan::Device device = device_of_profile(R"({"capabilities": {
    "a": {"features": {"VkPhysicalDeviceFeatures": {"shaderInt64": true, "shaderInt16": true}},
          "properties": {"VkPhysicalDeviceProperties": {"limits": {"maxTexelOffset": 31, "minTexelOffset": -32}}}},
    "b": {"features": {"VkPhysicalDeviceFeatures": {"shaderInt64": true}},
          "properties": {"VkPhysicalDeviceProperties": {"limits": {"maxTexelOffset": 15, "minTexelOffset": -16}}}}},
    "profiles": {"P": {"api-version": "1.1.0", "capabilities": [["a", "b"]], "profiles": ["P"]}}})",
                                                  "");
  CHECK((device.has(Member::shaderInt64) && !device.has(Member::shaderInt16)));
  CHECK(device.number(Member::maxTexelOffset) == 15);
  CHECK(device.number(Member::minTexelOffset) == -16);
}

TEST_CASE("a faulty profile is refused, with the reason") {
  const auto limits = [](const std::string& members) {
    return profile_with(R"({"properties": {"VkPhysicalDeviceProperties": {"limits": {)" + members + "}}}}");
  };
  const Folder folder;
  for (const auto& [text, why] : std::vector<std::pair<std::string, std::string>>{
           {"{\n\"profiles\": oops", "line 2 is not valid JSON"},
           {"[]", "must be an object"},
           {"{}", "it lists no \"profiles\""},
           {profile_with("{}", "2.0"), "api-version"},
           {replaced(profile_with("{}"), "[\"a\"]", "[\"b\"]"), "no capabilities named `b`"},
           {replaced(profile_with("{}"), "[\"a\"]", "[], \"profiles\": [\"Q\"]"), "builds on the profile `Q`"},
           {profile_with(R"({"extensions": ["VK_KHR_ray_query"]})"), "`extensions` must be an object"},
           {profile_with(R"({"features": {"VkPhysicalDeviceFeatures": {"shaderInt64": "yes"}}})"),
            "must be true or false"},
           {profile_with(R"({"features": {"VkPhysicalDeviceFeatures": {"shaderint64": true}}})"),
            "the nearest is `shaderInt64`"},
           {limits(R"("maxComputeWorkGroupSize": [1, 2])"), "must be 3 whole numbers"},
           {limits(R"("maxPushConstantsSize": -1)"), "not below 0"}}) {
    const Finished done = spvflow({"check", "--device", folder.write("a.json", text), "-"}, demanding_shader);
    CHECK(done.status == 2);
    CHECK(done.errors == Containing{why});
  }
  CHECK(spvflow({"check", "--device", (folder.path / "none.json").string(), "-"}).errors ==
        Containing{"there is no such file"});
}

}  // namespace spvflow::testing
