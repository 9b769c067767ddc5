// Binaries that spirv-val refuses, and files that only look like modules. All is tried through the command line and the
// language server, so it holds however binaries are read.

#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace wrong_passes {
namespace {

using Words = std::vector<uint32_t>;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words inst(spv::Op opcode, const Words& operands = {}) {
  return Words{static_cast<uint32_t>(operands.size() + 1) << 16 | static_cast<uint32_t>(opcode)} + operands;
}

Words string_words(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (size_t i = 0; i < text.size(); ++i) words[i / 4] |= static_cast<uint32_t>(text[i]) << (8 * (i % 4));
  return words;
}

std::string as_bytes(const Words& words) {
  std::string bytes;
  for (const uint32_t word : words)
    for (uint32_t shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  return bytes;
}

// The ids of a Shader.
enum : uint32_t {  // NOLINT(performance-enum-size): they stand among words
  glsl = 1,
  main_id,
  void_id,
  function_type,
  u32,
  i16,
  u16,
  u64,
  f16,
  f32,
  f64,
  one,
  wide,
  real,
  entry,
  spare
};

// A valid compute shader, with room for more.
struct Shader {
  uint32_t minor = 3;
  Words capabilities;
  Words extensions;
  Words annotations;
  Words declarations;
  Words code;

  Words words() const {
    using enum spv::Op;
    Words all{spv::MagicNumber, 0x10000 | minor << 8, 0, spare + 4, 0};
    for (const uint32_t capability : Words{1, 9, 10, 11, 22} + capabilities)
      all = all + inst(OpCapability, {capability});
    return all + extensions + inst(OpExtInstImport, Words{glsl} + string_words("GLSL.std.450")) +
           inst(OpMemoryModel, {0, 1}) + inst(OpEntryPoint, Words{5, main_id} + string_words("main")) +
           inst(OpExecutionMode, {main_id, 17, 1, 1, 1}) + annotations + inst(OpTypeVoid, {void_id}) +
           inst(OpTypeFunction, {function_type, void_id}) + inst(OpTypeInt, {u32, 32, 0}) +
           inst(OpTypeInt, {i16, 16, 1}) + inst(OpTypeInt, {u16, 16, 0}) + inst(OpTypeInt, {u64, 64, 0}) +
           inst(OpTypeFloat, {f16, 16}) + inst(OpTypeFloat, {f32, 32}) + inst(OpTypeFloat, {f64, 64}) +
           inst(OpConstant, {u32, one, 1}) + inst(OpConstant, {u64, wide, 1, 0}) + inst(OpConstant, {f32, real, 0}) +
           declarations + inst(OpFunction, {void_id, main_id, 0, function_type}) + inst(OpLabel, {entry}) + code +
           inst(OpReturn) + inst(OpFunctionEnd);
  }
  std::string bytes() const { return as_bytes(words()); }
};

// "SEVERITY[RULE]: MESSAGE" for each error and warning, a line each.
std::string verdict(const std::string& file, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"check", "--format=json", "-"});
  const Finished run = spvflow(options, file);
  const Json report = Json::parse(run.output);
  std::string found;
  for (const Json& one_found : report["files"][0]["diagnostics"])
    if (one_found["severity"] != "hint")
      found += fmt::format("{}[{}]: {}\n", one_found["severity"].get<std::string>(),
                           one_found["rule"].get<std::string>(), one_found["message"].get<std::string>());
  CHECK(run.status == (found.find("error[") == std::string::npos ? 0 : 1));
  return found;
}

struct Fault {
  Shader shader;
  std::string rule;
  std::string named;  // in the message
};

constexpr auto no_opcode = static_cast<spv::Op>(9999);

Words switch_on(uint32_t selector, const Words& cases) {
  using enum spv::Op;
  return inst(OpSelectionMerge, {spare, 0}) + inst(OpSwitch, Words{selector, spare} + cases) + inst(OpLabel, {spare});
}

std::vector<Fault> unknown_numbers() {
  using enum spv::Op;
  return {{{.code = inst(no_opcode)}, "unknown-opcode", "9999"},
          {{.declarations = inst(no_opcode, {1, 2})}, "unknown-opcode", "9999"},
          {{.capabilities = {999}}, "unknown-enumerant", "Capability 999"},
          {{.declarations = inst(OpTypePointer, {spare, 999, u32})}, "unknown-enumerant", "StorageClass 999"},
          {{.annotations = inst(OpDecorate, {one, 999})}, "unknown-enumerant", "Decoration 999"},
          {{.annotations = inst(OpDecorate, {one, 11, 999})}, "unknown-enumerant", "BuiltIn 999"},
          {{.code = inst(OpSelectionMerge, {spare, 0x101}) + inst(OpSwitch, {one, spare}) + inst(OpLabel, {spare})},
           "unknown-enumerant",
           "0x100"},
          {{.declarations = inst(OpSpecConstantOp, {u32, spare, 9999, one})}, "unknown-enumerant", "9999"},
          {{.code = inst(OpExtInst, {f32, spare, glsl, 999, real})}, "unknown-extended-instruction", "999"}};
}

// No extension excuses these.
std::vector<Fault> malformed_words() {
  using enum spv::Op;
  return {{{.declarations = inst(OpConstant, {f64, spare, 0})}, "bad-literal", "64"},
          {{.declarations = inst(OpSpecConstant, {u64, spare, 0})}, "bad-literal", "64"},
          {{.declarations = inst(OpConstant, {u32, spare, 0, 0})}, "extra-operand", ""},
          {{.declarations = inst(OpConstant, {u16, spare, 0x10000})}, "bad-literal", "16"},
          {{.declarations = inst(OpConstant, {i16, spare, 0x8000})}, "bad-literal", "sign"},
          {{.declarations = inst(OpConstant, {f16, spare, 0xFFFF8000})}, "bad-literal", "16"},
          {{.declarations = inst(OpConstant, {void_id, spare, 0})}, "bad-literal", "OpTypeVoid"},
          {{.declarations = inst(OpSpecConstantOp, {u32, spare, 61, one})}, "unknown-enumerant", "OpLoad"},
          {{.declarations = inst(OpConstant, {real, spare, 0})}, "bad-literal", "OpConstant"},
          {{.declarations = inst(OpConstant, {spare + 1, spare, 0}) + inst(OpTypeInt, {spare + 1, 32, 1})},
           "bad-literal",
           "declared before"},
          {{.declarations = inst(OpConstant, {u16, spare + 1, 0}), .code = switch_on(spare + 1, {0x10000, spare})},
           "bad-literal",
           "16"},
          {{.code = switch_on(wide, {7})}, "bad-literal", "64"},
          {{.code = inst(OpExtInst, {f32, spare, one, 4, real})}, "unknown-extended-instruction", "OpExtInstImport"}};
}

const Words next_extension = inst(spv::Op::OpExtension, string_words("SPV_EXT_next_year"));

bool spirv_val_accepts(const std::string& binary, const std::string& environment = "spv1.6") {
  return run_tool({"spirv-val", "--target-env", environment, "-"}, binary).status == 0;
}

}  // namespace

TEST_CASE("a binary's version is its header's, and one above the environment's highest is an error") {
  CHECK(verdict(Shader{.minor = 6}.bytes()) == "");
  CHECK(verdict(Shader{.minor = 3}.bytes(), {"--target-env=vulkan1.1"}) == "");
  for (const std::string environment : {"vulkan1.1", "spv1.3"})
    CHECK(verdict(Shader{.minor = 4}.bytes(), {"--target-env=" + environment}) ==
          "error[wrong-version]: this binary is SPIR-V 1.4, and " + environment + " takes at most 1.3\n");

  const Shader newer_capability{.minor = 4, .capabilities = {69}};
  const Shader newer_opcode{.minor = 0, .annotations = inst(spv::Op::OpModuleProcessed, string_words("opt"))};
  const Shader lacks_extension{.minor = 0, .capabilities = {4427}};
  for (const Shader& shader : {newer_capability, newer_opcode, lacks_extension})
    for (const std::vector<std::string>& options :
         {std::vector<std::string>{}, {"--target-env=vulkan1.3"}, {"--target-env=spv1.6"}}) {
      const std::string found = verdict(shader.bytes(), options);
      CHECK(found.starts_with("error["));
      CHECK(found.find("assembled") == std::string::npos);
    }

  // What 1.6 forbids is no fault of an older binary.
  const Words same_targets = inst(spv::Op::OpSelectionMerge, {spare, 0}) +
                             inst(spv::Op::OpBranchConditional, {spare + 2, spare, spare}) +
                             inst(spv::Op::OpLabel, {spare});
  Shader older{.declarations = inst(spv::Op::OpTypeBool, {spare + 1}) + inst(spv::Op::OpUndef, {spare + 1, spare + 2}),
               .code = same_targets};
  CHECK(verdict(older.bytes(), {"--target-env=spv1.6"}) == "");
  older.minor = 6;
  CHECK(verdict(older.bytes()).starts_with("error["));
}

TEST_CASE("a number that the grammar lacks is an error, or beside an unknown extension a warning") {
  for (auto [shader, rule, named] : unknown_numbers()) {
    CAPTURE(named);
    const std::string found = verdict(shader.bytes());
    CHECK(found.starts_with("error[" + rule + "]"));
    CHECK(found == Containing{named});
    CHECK(std::ranges::count(found, '\n') == 1);
    shader.extensions = next_extension;
    const std::string excused = verdict(shader.bytes());
    CHECK(excused.starts_with("warning[newer-than-grammar]"));
    CHECK(excused == Containing{named});
    CHECK(std::ranges::count(excused, '\n') == 1);
  }
}

TEST_CASE("a literal of the wrong width, and the like, is an error under any extension") {
  for (auto [shader, rule, named] : malformed_words())
    for (const Words& extensions : {Words(), next_extension}) {
      CAPTURE(named);
      shader.extensions = extensions;
      const std::string found = verdict(shader.bytes());
      CHECK(found == Containing{"error[" + rule + "]"});
      CHECK(found == Containing{named});
    }
}

TEST_CASE("a capability that does not exist hides no other error") {
  const std::string found =
      verdict(Shader{.capabilities = {999}, .declarations = inst(spv::Op::OpTypeInt, {spare, 8, 0})}.bytes());
  CHECK(found == Containing{"Capability 999"});
  CHECK(found == Containing{"error[missing-capability]"});
}

TEST_CASE("an unknown extension does not excuse a missing one") {
  const Shader shader{.minor = 0, .capabilities = {4427}, .extensions = next_extension};
  CHECK(verdict(shader.bytes()).starts_with("error[missing-extension]"));
}

TEST_CASE("a binary is never taken for a fragment") {
  const Words header{spv::MagicNumber, 0x10000, 0, spare, 0};
  CHECK(verdict(as_bytes(header + inst(spv::Op::OpTypeVoid, {void_id}))).starts_with("error["));
}

TEST_CASE("odd words that spirv-val takes are no error, and hide none") {
  using enum spv::Op;
  Shader shader{.annotations = inst(OpName, {one, 0x41420061}),
                .declarations = inst(OpConstant, {i16, spare + 1, 0xFFFF8000}),
                .code = switch_on(wide, {7, 1, spare})};
  CHECK(verdict(shader.bytes()) == "");
  shader.annotations = inst(OpName, {spare + 3, 0x41420061});
  CHECK(verdict(shader.bytes()).starts_with("error[undefined-id]"));
}

TEST_CASE("spirv-val agrees on each of these binaries, and on each version in each environment") {
  require_current_tools();
  for (const std::vector<Fault>& faults : {unknown_numbers(), malformed_words()})
    for (const Fault& fault : faults) CHECK_MESSAGE(!spirv_val_accepts(fault.shader.bytes()), fault.named);
  for (const std::string environment :
       {"vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "spv1.1", "opengl4.5"})
    for (uint32_t minor = 0; minor <= 6; ++minor) {
      const std::string binary = Shader{.minor = minor}.bytes();
      CHECK(verdict(binary, {"--target-env=" + environment}).empty() == spirv_val_accepts(binary, environment));
    }
}

TEST_CASE("no binary passes that spirv-dis cannot decode, and none fails that spirv-val accepts") {
  require_current_tools();
  using enum spv::Op;
  const Words valid =
      Shader{.annotations = inst(OpName, Words{one} + string_words("one")) + inst(OpDecorate, {spare + 1, 1, 7}),
             .declarations =
                 inst(OpSpecConstant, {i16, spare + 1, 5}) + inst(OpSpecConstantOp, {u32, spare + 2, 128, one, one}),
             .code = inst(OpExtInst, {f32, spare + 3, glsl, 4, real}) + switch_on(wide, {7, 1, spare})}
          .words();
  REQUIRE(spirv_val_accepts(as_bytes(valid)));
  std::vector<size_t> starts;
  for (size_t at = 5; at < valid.size(); at += valid[at] >> 16) starts.push_back(at);
  Random random(knob("SPVFLOW_SEED", 0));
  for (size_t round = 0; round < knob("SPVFLOW_CASES", 150); ++round) {
    Words words = valid;
    const size_t start = starts[random.below(starts.size())];
    const uint32_t count = words[start] >> 16;
    const auto end = words.begin() + static_cast<ptrdiff_t>(start + count);
    if (const size_t change = random.below(4); change == 0 && count > 1) {
      words.erase(end - 1);
      words[start] -= 1U << 16;
    } else if (change == 1) {
      words.insert(end, 1);
      words[start] += 1U << 16;
    } else {
      words[start + random.below(count)] ^= 1U << random.below(32);
    }
    const std::string binary = as_bytes(words);
    const std::string found = verdict(binary);
    CAPTURE(round);
    CAPTURE(found);
    if (found.find("error[") != std::string::npos) {
      CHECK(!spirv_val_accepts(binary));
    } else if (found.find("newer-than-grammar") == std::string::npos) {
      CHECK(run_tool({"spirv-dis", "-"}, binary).status == 0);
    }
  }
}

TEST_CASE("--spirv-val is given a binary's own bytes, and needs no assembler for them") {
  const Folder folder;
  for (const std::string& tool :
       {folder.write("spirv-as", "#!/bin/sh\nexit 1\n"),
        folder.write("spirv-val", "#!/bin/sh\ncat >\"$0.input\"; echo \"error: line 2: $*\"; exit 1\n")})
    std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
  const std::string binary = Shader{.annotations = inst(spv::Op::OpName, {one, 0x41420061})}.bytes();
  CHECK(verdict(binary, {"--spirv-val=" + folder.path.string(), "--target-env=vulkan1.3"}) ==
        "error[spirv-val]: --target-env vulkan1.3 -\n");
  CHECK(read_file(folder.path / "spirv-val.input") == binary);
}

TEST_CASE("--spirv-val runs on a module that has only warnings") {
  const Folder folder;
  for (const std::string& tool : {folder.write("spirv-as", "#!/bin/sh\n"),
                                  folder.write("spirv-val", "#!/bin/sh\necho 'error: line 1: refused'; exit 1\n")})
    std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
  size_t tried = 0;
  for (const Fixture& fixture : fixtures()) {
    const Environment* environment = settings_for(fixture.module).target.environment;
    std::vector<std::string> options{"--spirv-val=" + folder.path.string()};
    if (environment) options.push_back(fmt::format("--target-env={}", environment->name));
    const std::string found = verdict(fixture.module, options);
    if (fixture.rule() == "no-module" || found.find("warning[") == std::string::npos) continue;
    CHECK_MESSAGE(found == Containing{"error["}, fixture.path);
    ++tried;
  }
  CHECK(tried > 10);
  const std::string flat_is_missing = R"(OpCapability Shader
OpCapability Float64
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in
OpExecutionMode %main OriginUpperLeft
OpDecorate %in Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%double = OpTypeFloat 64
%pair = OpTypeVector %double 2
%pointer = OpTypePointer Input %pair
%in = OpVariable %pointer Input
%main = OpFunction %void None %fn
%entry = OpLabel
%value = OpLoad %pair %in
OpReturn
OpFunctionEnd
)";
  const std::string found = verdict(flat_is_missing, {"--spirv-val=" + folder.path.string(), "--target-env=vulkan1.1"});
  CHECK(found == Containing{"warning["});
  CHECK(found == Containing{"error[spirv-val]: refused"});
}

TEST_CASE("a .spv file that holds something else is an error that says what") {
  using namespace std::string_literals;
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n";
  const std::string source = "// Blurs.\n#version 450\nvoid main() {}\n";
  const std::vector<std::pair<std::string, std::string>> contents = {
      {"", "empty"},
      {"\3\2#", "only 3 bytes"},
      {std::string(64, '\0'), "zeros"},
      {pointer, "Git LFS pointer"},
      {source, "GLSL source"},
      {"float4 main() : SV_Target { return 0; }\n", "HLSL"},
      {"@compute @workgroup_size(1) fn main() {}\n", "WGSL"},
      {"{0x07230203,0x00010000}\n", "words written out"},
      {"<!DOCTYPE html>\n<html>Not found</html>\n", "web page"},
      {"; OpCapability Shader\n", "not a SPIR-V binary"},
      {"DXBC\0\0\0\0DXIL\0\0\0\0"s, "is DXIL"},
      {"DXBC\0\0\0\0SHEX\0\0\0\0"s, "DXBC"},
      {"BC\xC0\xDE\0\0"s, "LLVM bitcode"},
      {"\x1F\x8B\x08\0"s, "gzip"},
      {"\xEF\xBB\xBF" + Shader().bytes(), "3 bytes of other data"}};
  for (const auto& [content, named] : contents) {
    CAPTURE(named);
    const Folder folder;
    const std::string path = folder.write("a.spv", content);
    for (const Finished& run : {spvflow({"check", path}), spvflow({"check", "--all", path}),
                                spvflow({"check", "--all", "--fix", folder.path})}) {
      CHECK(run.status == 1);
      CHECK(run.output == Containing{named});
      CHECK(run.errors == "Checked 1 file: 1 error.\n");
    }
    CHECK(read_file(path) == content);
    CHECK(spvflow({"dis", path}).status == 2);
  }
  for (const char* name : {"--stdin-filename=a.spvasm", "--stdin-filename=a.frag"}) {
    CHECK(verdict(pointer, {name}).starts_with("error[no-module]"));
    CHECK(verdict(source, {name}).starts_with("error[no-module]"));
  }
  CHECK(verdict("", {"--stdin-filename=a.spvasm"}).starts_with("warning[no-module]"));
  CHECK(verdict(example_of("redundant-phi"), {"--stdin-filename=a.spv"}) == "");
}

TEST_CASE("the server gives a binary the verdict that check does") {
  const Folder folder;
  const auto errors_shown = [](const std::string& uri, const std::string& text) {
    Client client;
    client.uri = uri;
    client.initialize({{"initializationOptions", {{"targetEnv", "vulkan1.1"}, {"spirvVal", {{"enable", false}}}}}});
    client.open(text);
    std::string errors;
    for (const Json& found : client.diagnostics())
      if (found["severity"] == 1)
        errors += fmt::format("error[{}]: {}\n", found["code"].get<std::string>(), found["message"].get<std::string>());
    return errors;
  };
  const std::string shown = "spvflow-binary:" + (folder.path / "a.spv").string();
  for (const Shader& shader : {Shader(), Shader{.minor = 6}, Shader{.code = inst(no_opcode)}})
    CHECK(errors_shown(shown, spvflow({"dis", "-"}, shader.bytes()).output) ==
          verdict(shader.bytes(), {"--target-env=vulkan1.1"}));
  CHECK(errors_shown(shown, "; this binary is cut short\n") == "error[damaged-binary]: this binary is cut short\n");

  // An editor that opens a binary as text does not keep its bytes.
  const std::string cut = Shader().bytes().substr(0, 70);
  CHECK(errors_shown("file://" + folder.write("cut.spv", cut), "\3\2#\7") == verdict(cut));
  CHECK(errors_shown("file://" + folder.write("whole.spv", Shader().bytes()), "\3\2#\7") == "");
  CHECK(errors_shown("file://" + folder.write("empty.spv", ""), "").starts_with("error[no-module]"));
}

TEST_CASE("what is named and passed over is said, and listed") {
  const Folder folder;
  folder.write(".spvflow.toml", "exclude = ['vendor']\n");
  const std::string excluded = folder.write("vendor/a.spvasm", loop_example());
  for (const char* command : {"check", "fmt", "structurize"})
    for (const std::string& given : {excluded, (folder.path / "vendor").string()})
      CHECK(spvflow({command, given}).errors == Containing{"excluded by the configuration: " + given + "\n"});
  // A hook names every file of a commit, so these must not fail it.
  for (const std::string& other :
       {folder.write("a.png", std::string("\x89PNG\0", 5)), folder.write("a.py", "import os\n"),
        folder.write("a.frag", "#version 450\n"), folder.write("empty", "")}) {
    const Finished run = spvflow({"check", "--all", "--fail-on=warning", "--format=json", other});
    CHECK(run.status == 0);
    CHECK(run.errors == Containing{"holding no SPIR-V: " + other});
    CHECK(Json::parse(run.output)["files"][0]["path"] == other);
  }
}

TEST_CASE("check --all finds all that check does") {
  const Folder folder;
  const std::string faulty = example_of("missing-capability");
  std::string utf16 = "\xFF\xFE";
  for (const char c : faulty) utf16 += {c, '\0'};
  folder.write(".gitignore", "built/\nignored.spvasm\n");
  folder.write("built/deep/a.spvasm", faulty);
  folder.write("ignored.spvasm", faulty);
  folder.write("linked.data", "a title\n" + faulty);
  std::filesystem::create_symlink("linked.data", folder.path / "link.spvasm");
  REQUIRE(run_tool({"git", "init", "-q", folder.path}).status == 0);
  const Folder others;
  for (const std::string& given :
       {folder.path.string(), others.write("titled.frag", "a title\n" + faulty), others.write("wide.txt", utf16),
        others.write("bare.txt", "%a = OpLabel\nOpStore %a\n"), others.write("cut", Shader().bytes().substr(0, 70))}) {
    CAPTURE(given);
    const Finished plain = spvflow({"check", "--format=concise", given});
    CHECK(plain.status == 1);
    CHECK(spvflow({"check", "--all", "--format=concise", given}).output == plain.output);
  }
}

}  // namespace wrong_passes
}  // namespace spvflow::testing
