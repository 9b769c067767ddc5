
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// A fault that only spirv-val finds, in the store of the loop: for all that spvflow knows, the extension brings the
// bit.
std::string with_unknown_operand() {
  return replaced(replaced(loop_example(), "OpStore %total %i", "OpStore %total %i !0x40000000"), "OpMemoryModel",
                  "OpExtension \"SPV_KHR_next\" OpMemoryModel");
}

std::string fake_tools(const Folder& folder, const std::string& validator) {
  for (const std::string& file :
       {folder.write("spirv-as", "#!/bin/sh\ncat\n"), folder.write("spirv-val", "#!/bin/sh\n" + validator + "\n")})
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  return "--spirv-val=" + folder.path.string();
}

std::string said_through(const std::string& validator, const std::string& text,
                         const std::string& option = "--format=concise") {
  const Folder folder;
  return spvflow({"check", fake_tools(folder, validator), option, "-"}, text).output;
}

const std::string library = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

}  // namespace

TEST_CASE("--spirv-val reports on the source line, with the author's names") {
  require_current_tools();
  const std::string text = "; SPIR-V\n" + example_of("undefined-id") + with_unknown_operand();
  const Finished run = spvflow({"check", "--spirv-val", "--format=concise", "-"}, text);
  CHECK(run.status == 1);
  CHECK(run.output == Containing{"-:53:16: error[spirv-val]: Invalid memory access operand"});
  CHECK(split(run.output, '\n').size() == 3);
  CHECK(spvflow({"check", "--spirv-val=" + find_program("spirv-val").string(), "-"}, loop_example()).status == 0);
}

TEST_CASE("the tools' folder, given without `=`, is not linted in place of the shaders") {
  const Folder folder;
  folder.write("spirv-val", "");
  const Finished run = spvflow({"check", "--spirv-val", folder.path.string()});
  CHECK(run.status == 2);
  CHECK(run.errors == Containing{"write --spirv-val="});
}

TEST_CASE("spirv-val's ids, possessives and source location come out in the author's words") {
  const std::string validator =
      R"(id=$(grep -o '%[0-9]*' | tr -d %); printf "error: line 4: '$id[%%x]'s <$id> ($id) is 32\\n  %%x\\n\\n  --> a.comp:7:1\\n"; exit 1)";
  CHECK(said_through(validator, library + "%int = OpTypeInt 32 1\n") ==
        "-:4:1: error[spirv-val]: %int's %int (%int) is 32 (at a.comp:7:1)\n");
}

TEST_CASE("spirv-val's instruction numbers survive long strings and raw words") {
  const std::string text =
      library +
      "OpSourceExtension \"a\nb\"\n!0x20013 !70 !0x20014 !71\n%int = OpTypeInt 32 1\n%float = OpTypeFloat 32\n";
  CHECK(said_through("echo 'error: line 7: no'; exit 1", text) == Containing{"-:7:1:"});
}

TEST_CASE("spirv-val is given the layout, and a version's own complaint gives way to a real one") {
  CHECK(said_through(R"(echo "error: line 1: $*"; exit 1)", library, "--block-layout=scalar") ==
        Containing{"--scalar-block-layout"});
  CHECK(
      said_through(
          R"(case "$*" in *1.6*) echo 'error: line 1: requires SPIR-V version 1.3';; *) echo 'error: line 1: real';; esac; exit 1)",
          library) == Containing{"real"});
}

TEST_CASE("missing tools are named once, and spvflow's own rules still run") {
  const Folder folder;
  const Finished run = spvflow({"check", "--spirv-val=" + folder.path.string(),
                                folder.write("a.spvasm", loop_example()), folder.write("b.spvasm", loop_example())});
  CHECK(run.status == 2);
  CHECK(run.errors.find("was not found") == run.errors.rfind("was not found"));
  CHECK(run.errors == Containing{"spirv-val was not found"});
  CHECK(run.errors == Containing{"2 warnings"});
}

}  // namespace spvflow::testing
