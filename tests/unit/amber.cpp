// AmberScript and VkScript, as Amber reads them.

#include "tests/unit/hosts.h"

namespace spvflow::testing {
namespace {

std::string in_amber(const std::string& script) { return lines_and_rules(script, "a.amber"); }

// A line for each module: its shader, and "PIPELINE SHADER STAGE ENTRY_POINT STAGES;" for each attachment.
std::string attachments_in(const std::string& script) {
  const Document document(script, FileHint{"a.amber"});
  std::string all;
  for (const auto& module : document.modules()) {
    all += module->origin().shader + ":";
    for (const Attachment& use : module->origin().attachments)
      all += fmt::format(" {} {} {} {} {};", use.pipeline, use.shader, enumerant_name(use.stage), use.entry_point,
                         use.pipeline_stages.size());
    all += "\n";
  }
  return all;
}

}  // namespace

TEST_CASE("Amber's commands may have quoted words, tabs and continued lines") {
  const std::string module = host_declarations + replaced(sound_function, "%then %end", "%then %then") + "END\n";
  for (const std::string command : {"SHADER compute a SPIRV-ASM \\\n TARGET_ENV spv1.6\n",
                                    "\nSHADER\tcompute\ta\tSPIRV-ASM\tTARGET_ENV\t\"spv1.6\"\n",
                                    "SHADER compute \\\r\n  FILE SPIRV-ASM TARGET_ENV spv1.6 # FILE a\r\n"}) {
    CAPTURE(command);
    CHECK(in_amber(command + module) == "13 same-branch-targets;");
    CHECK(spvflow({"check", "--stdin-filename", "a.amber", "-"}, command + module).status == 1);
    CHECK(in_amber(replaced(command, "1.6", "1.3") + module).empty());
  }
  CHECK(lines_and_rules("SHADER\tcompute\ta\tSPIRV-ASM\n" + faulty_module + "END\n", "-") == "14 undefined-id;");
}

TEST_CASE("a virtual file is the same with and without quotes") {
  for (const auto& [declared, used] : {std::pair("\"a.s\"", "a.s"), {"a.s", "\"a.s\""}, {"\"a #b\"", "\"a #b\""}})
    CHECK(in_amber(fmt::format("VIRTUAL_FILE {}\n{}END\nSHADER compute a SPIRV-ASM VIRTUAL_FILE {}\n", declared,
                               faulty_module, used)) == "14 undefined-id;");
}

TEST_CASE("a virtual file is judged for each environment that uses it") {
  const std::string script = "VIRTUAL_FILE f\n" + host_declarations +
                             replaced(sound_function, "%then %end", "%then %then") +
                             "END\nSHADER compute a SPIRV-ASM TARGET_ENV spv1.3 VIRTUAL_FILE f\n"
                             "SHADER compute b SPIRV-ASM TARGET_ENV spv1.6 VIRTUAL_FILE f\n";
  CHECK(in_amber(script) == "12 same-branch-targets;");
  CHECK(fixed_as(script, "a.amber") == script);
  CHECK(in_amber("# spvflow: allow(same-branch-targets)\n" + script).empty());
}

TEST_CASE("END may stand on an instruction's line") {
  for (const char* end : {"OpFunctionEnd END", "OpFunctionEnd ; the END", "OpFunctionEnd\tEND # shader"}) {
    const std::string script = "SHADER compute a SPIRV-ASM\n" + replaced(faulty_module, "OpFunctionEnd", end) +
                               "\n# Next.\n" + host_kinds[0].around(faulty_module);
    CHECK(in_amber(script) == "14 undefined-id;34 undefined-id;");
    CHECK(fixed_as(script, "a.amber") == replaced(script, "%ned", "%end"));
  }
}

TEST_CASE("an END within a shader is one error, and the rest is still checked") {
  for (const char* line : {"OpName %f \"BLEND\"\n;\n", "; the END\n;\n", "OpName %f \"\nEND\n\" "}) {
    const std::string found =
        in_amber(host_kinds[0].around(replaced(faulty_module, "%void = ", line + std::string("%void = "))));
    CHECK(found.substr(1) == " bad-shader-command;17 undefined-id;");
  }
  const std::string script = host_kinds[0].around("; APPEND\n" + host_declarations);
  CHECK(spvflow({"check", "-"}, script).output == Containing{":3:6: error[bad-shader-command]: Amber ends the shader"});
  CHECK(lines_and_rules(host_kinds[1].around("; APPEND\n" + host_declarations), "a.vkscript").empty());
}

TEST_CASE("a module knows its shader's name, and the pipelines that attach it") {
  const std::string body = host_declarations + "END\n";
  CHECK(attachments_in("SHADER vertex v SPIRV-ASM\n" + body + "SHADER multi m SPIRV-ASM\n" + body +
                       "SHADER geometry g GLSL\nvoid main() {}\nEND\nVIRTUAL_FILE file\n" + body +
                       "SHADER fragment f SPIRV-ASM VIRTUAL_FILE file\nSHADER compute c SPIRV-ASM VIRTUAL_FILE file\n"
                       "SHADER compute idle SPIRV-ASM\n" +
                       body +
                       "PIPELINE graphics p\n  ATTACH v ENTRY_POINT first\n  ATTACH f\n"
                       "  SHADER_OPTIMIZATION f\n    -O\n  END\nEND\n"
                       "DERIVE_PIPELINE q FROM p\n  ATTACH g\n  ATTACH m TYPE fragment \\\n ENTRY_POINT red\nEND\n"
                       "PIPELINE compute r\n  ATTACH c SPECIALIZE 1 AS uint32 4\nEND\n") ==
        "v: p v Vertex first 2; q v Vertex first 3;\n"
        "m: q m Fragment red 3;\n"
        "f: p f Fragment main 2; r c GLCompute main 1;\n"
        "idle:\n");
}

TEST_CASE("the graphics shaders of a VkScript form one pipeline") {
  CHECK(attachments_in("[vertex shader passthrough]\n[tessellation control shader spirv]\n" + host_declarations +
                       "[compute shader spirv]\n" + host_declarations + "[fragment shader spirv]\n" +
                       host_declarations + "[test]\ntessellation control entrypoint patch\n") ==
        "tessellation_control: graphics tessellation_control TessellationControl patch 3;\n"
        "compute: compute compute GLCompute main 1;\n"
        "fragment: graphics fragment Fragment main 3;\n");
}

}  // namespace spvflow::testing
