// Assembly in scripts, source files, pages and logs.

#include "tests/unit/hosts.h"

#include "tests/fuzz/targets.h"
#include "tests/support/client.h"

namespace spvflow::testing {

TEST_CASE("a module has the same findings and fixes inside its host as alone") {
  for (size_t seed = 0; seed < knob("SPVFLOW_CASES", 12); ++seed) {
    Random random(knob("SPVFLOW_SEED", 0) + seed);
    const std::string module = tight(with_slip(random, random_module(random)));
    // A module that stops early is a piece in some hosts.
    if (!module.ends_with("OpFunctionEnd\n")) continue;
    const std::string findings = lines_and_rules(module, "a.spvasm", 0, Severity::Hint);
    const std::string fixed = fixed_as(module, "a.spvasm");
    for (const HostKind& host : host_kinds) {
      const std::string text = host.around(module);
      CAPTURE(text);
      CHECK(lines_and_rules(text, host.name, split(host.before + ".", '\n').size() - 1, Severity::Hint) == findings);
      CHECK(fixed_as(text, host.name) == (host.is_editable ? host.around(fixed) : text));
    }
  }
}

TEST_CASE("a host is told by its content where it has no name") {
  for (const HostKind& host : host_kinds)
    if (host.name != "b.md")
      CHECK_MESSAGE(
          lines_and_rules(host.around(faulty_module), "-") == lines_and_rules(host.around(faulty_module), host.name),
          host.name);
}

TEST_CASE("plain assembly is read under a host's name too, and bare returns are named") {
  CHECK(lines_and_rules(faulty_module, "a.inc") == "13 undefined-id;");
  const std::string script = replaced(host_kinds[0].around(faulty_module), "\n", "\r");
  CHECK(Document(script, FileHint{"a.amber"}).why_unreadable().starts_with("lines end in a bare CR"));
  for (const char* name : {"a.cpp", "a.py"})
    CHECK(lines_and_rules(replaced(host_kinds[3].around(faulty_module), "\n", "\r"), name) == "1 not-text;");
  for (const char* start : {"${top}\n", "; IR before pass a\n", "a.frag\n// Module Version 10000\n"})
    CHECK(Document(replaced(start + faulty_module, "\n", "\r")).why_unreadable().starts_with("lines end in a bare CR"));
}

TEST_CASE("no reader breaks a promise on a damaged host") {
  Random random(knob("SPVFLOW_SEED", 0));
  for (const auto exercise : {exercise_amber, exercise_cpp, exercise_markdown, exercise_log, exercise_template})
    for (size_t round = 0; round < knob("SPVFLOW_CASES", 12); ++round) {
      std::string text = random.one_in(2) ? faulty_function : random.pick(host_kinds).around(faulty_module);
      for (size_t i = 0; i < 3; ++i)
        text.replace(random.below(text.size()), random.below(9),
                     random.pick(std::array{"", "\"", "\\", "\n", "${a}", "\" + b + \"", "\x1b[", "/*", "...", " = "}));
      CHECK_NOTHROW(exercise(text, Promises::All));
    }
}

TEST_CASE("each Amber shader has its own environment, which wins over the user's") {
  const std::string module = host_declarations + replaced(sound_function, "%then %end", "%then %then");
  const Document document("SHADER compute a SPIRV-ASM TARGET_ENV spv1.3\n" + module +
                              "END\nSHADER vertex b PASSTHROUGH\nVIRTUAL_FILE \"c\"\n" + module +
                              "END\nSHADER compute c SPIRV-ASM TARGET_ENV spv1.6 VIRTUAL_FILE \"c\"\n",
                          FileHint{"a.amber"});
  Linter linter(document, {.target = {.environment = find_environment("spv1.6")}});
  std::vector<uint32_t> lines;
  for (const Diagnostic& diagnostic : linter.diagnostics())
    if (diagnostic.severity == Severity::Error)
      lines.push_back(document.file().line_at(document.in_file(diagnostic.range).begin) + 1);
  CHECK(lines == std::vector<uint32_t>{31});
}

TEST_CASE("a RUN line gives the environment where nothing else does") {
  const std::string test = "; RUN: spirv-as --target-env=spv1.6 %s\n; SPIR-V\n" + host_declarations +
                           replaced(sound_function, "%then %end", "%then %then");
  CHECK(spvflow({"check", "-"}, test).output == Containing{"error[same-branch-targets]"});
  CHECK(spvflow({"check", "--target-env", "spv1.3", "-"}, test).status == 0);
}

TEST_CASE("RUN lines give the assembler's version and the validator's rules") {
  const auto checked = [](const std::string& runs) {
    const std::string module = replaced(example_of("vulkan-resource"), "--target-env", "");
    return spvflow({"check", "-"}, runs + module).output;
  };
  const std::string old =
      checked("; RUN: spirv-as --target-env spv1.3 %s -o %t\n; RUN: spirv-val --target-env vulkan1.2 %t\n");
  CHECK(old == Containing{"error[vulkan-resource]"});
  CHECK(old.find("interface-mismatch") == std::string::npos);
  const std::string piped =
      checked("; RUN: spirv-as --target-env=spv1.5 %s -o - | %spirv-val --target-env=vulkan1.2\n");
  CHECK(piped == Containing{"error[vulkan-resource]"});
  CHECK(piped == Containing{"error[interface-mismatch]"});
  CHECK(checked("; RUN: spirv-as --target-env spv1.3 %s -o - | spirv-val --target-env spv1.6\n").empty());
}

TEST_CASE("a program in another language is read, and never edited") {
  const std::string module = host_declarations + replaced(sound_function, "OpSelectionMerge %end None\n", "");
  const std::string unended = module.substr(0, module.size() - 1);
  const std::vector<std::pair<std::string, std::string>> programs = {
      {"a.py", "text = \"\"\"\n" + module + "\"\"\"\nprint(text)\n"},
      {"a.py", "text = '''" + unended + "'''\n"},
      {"a.rs", "let text = r#\"" + unended + "\"#;\n"},
      {"a.rst", "Title\n\n.. code::\n\n" + HostKind{.line_start = "   "}.around(module) + "\nMore.\n"},
      {"a.yml", "body: |\n" + HostKind{.line_start = "  "}.around("```\n" + module + "```\n")},
      {"CMakeLists.txt", "file(WRITE a [=[\n" + module + "]=])\n"},
      {"run", "#!/bin/sh\nspirv-as - \\\n" + module},
      {"a.txt", "cat <<EOF > a\n" + module + "EOF\n"},
      {"-", "const text = `\n" + module + "`;\n"},
      {"a.wiki", "Some prose.\n" + module}};
  const Folder folder;
  for (const auto& [name, text] : programs) {
    CAPTURE(text);
    CHECK(lines_and_rules(text, name) == Containing{" missing-selection-merge;"});
    const std::string file = name == "-" ? name : folder.write(name, text);
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"check", "--fix", "--unsafe-fixes", file}, {"fmt", file}, {"structurize", file}}) {
      const std::string printed = spvflow(command, text).output;
      CHECK((name == "-" ? printed : read_file(file)) == text);
    }
  }
}

TEST_CASE("assembly is fixed under any name, and below a title where its name or the configuration allows") {
  const std::string mended = host_declarations + sound_function;
  for (const char* name : {"a.py", "a.wiki", "a"}) CHECK(fixed_as(faulty_module, name) == mended);
  for (const char* name : {"a.asm.frag", "a.txt", "a.spvasm.orig", "-"})
    CHECK(fixed_as("A title\n" + faulty_module, name) == "; A title\n" + mended);
  const Folder folder;
  folder.write(".spvflow.toml", "include = ['*.wiki']\n");
  const std::string file = folder.write("a.wiki", "A title\n" + mended);
  CHECK(spvflow({"check", "--fix", "--unsafe-fixes", file}).status == 0);
  CHECK(read_file(file) == "; A title\n" + mended);
}

TEST_CASE("an Amber shader with no END stops at the next command") {
  const std::string commands =
      "\n# The data.\nBUFFER b DATA_TYPE int32 DATA 1 END\nPIPELINE compute p\n  ATTACH a\nEND\n";
  const std::string script = host_kinds[0].before + faulty_module + commands;
  CHECK(lines_and_rules(script, "a.amber") == "15 undefined-id;18 bad-shader-command;");
  CHECK(fixed_as(script, "a.amber") == replaced(script, "%ned", "%end"));
  CHECK(lines_and_rules(host_kinds[0].before + faulty_module, "a.amber") == Containing{"18 bad-shader-command;"});
  CHECK(lines_and_rules("SHADER vertex v GLSL\nvoid main() {}\n" + host_kinds[0].around(faulty_module), "a.amber") ==
        "17 undefined-id;");
  const std::string quoting = replaced(faulty_module, "%void = ", "%s = OpString \"a\nRUN b\"\n%void = ");
  CHECK(lines_and_rules(host_kinds[0].around(quoting), "a.amber") == "17 undefined-id;");
}

TEST_CASE("an Amber shader's unknown environment is a warning") {
  const auto under = [](const std::string& name) {
    return lines_and_rules("SHADER compute a SPIRV-ASM TARGET_ENV " + name + "\n" + host_declarations + "END\n",
                           "a.amber");
  };
  CHECK(under("vulkan9") == "2 bad-shader-command;");
  CHECK(under("spv1.3").empty());
  CHECK(under("${env}").empty());
}

TEST_CASE("a log in XML has its entities read") {
  const std::string named = replaced(faulty_module, "%void = ", "OpName %f &quot;a &lt; b&quot;\n%void = ");
  for (const char* name : {"a.qpa", "a.log", "a.xml"})
    CHECK(lines_and_rules("<Source>" + named + "</Source>\n", name) == "14 undefined-id;");
  const std::string quoted = replaced(faulty_module, "%void = ", "OpName %f \"a &quot; b\"\n%void = ");
  CHECK(lines_and_rules(quoted, "a.log") == "14 undefined-id;");
}

TEST_CASE("indented code in Markdown is read and edited, also in a list") {
  const std::string code = HostKind{.line_start = "    "}.around(faulty_module);
  const std::string page = "Text\n\n" + code + "\nMore text\n";
  CHECK(lines_and_rules(page, "a.md") == "15 undefined-id;");
  CHECK(fixed_as(page, "a.md") == replaced(page, "%ned", "%end"));
  const std::string list = "- Item\n\n" + HostKind{.line_start = "  "}.around(code);
  CHECK(lines_and_rules(list, "a.md") == "15 undefined-id;");
  CHECK(fixed_as(list, "a.md") == replaced(list, "%ned", "%end"));
}

TEST_CASE("statements that each add a line to one string are read together") {
  const std::string added = HostKind{"", "{\n", "}\n", "s += \"", "\\n\";\n"}.around(faulty_module);
  CHECK(lines_and_rules(added, "a.cpp") == "14 undefined-id;");
  CHECK(fixed_as(added, "a.cpp") == replaced(added, "%ned", "%end"));
  const std::string either =
      HostKind{"", "{\n", "}\n", "s += \"", "\\n\";\n"}.around(host_declarations + sound_function);
  CHECK(
      lines_and_rules(replaced(either, "s += \"OpReturn", "if (a) s += \"OpKill\\n\";\nelse s += \"OpReturn"), "a.cpp")
          .empty());
}

TEST_CASE("a format is read as the template that it prints, and is not edited") {
  const auto format = [](const std::string& module) {
    return "printf(R\"(" + replaced(replaced(module, "%", "%%"), "%%end None", "%%end %-2s") + ")\", a);";
  };
  CHECK(lines_and_rules(format(host_declarations + sound_function), "a.cpp").empty());
  CHECK(lines_and_rules(format(faulty_module), "a.cpp") == "13 undefined-id;");
  CHECK(fixed_as(format(faulty_module), "a.cpp") == format(faulty_module));
}

TEST_CASE("a string is followed through the first branch of a conditional, and is not edited") {
  const std::string line = "  \"%bool = OpTypeBool\\n\"\n";
  const std::string text =
      replaced(host_kinds[3].around(faulty_module), line, "#ifdef A\n" + line + "#else\n" + line + "#endif\n");
  CHECK(lines_and_rules(text, "a.cpp") == "18 undefined-id;");
  CHECK(lines_and_rules(replaced(text, "Conditional %c", "Conditional %d"), "a.cpp") ==
        "16 undefined-id;18 undefined-id;");
  CHECK(fixed_as(text, "a.cpp") == text);
  const std::string both = replaced(replaced(text, "#else", "#endif\n#ifndef A"), "%ned", "%end");
  CHECK(lines_and_rules(both, "a.cpp").empty());
}

TEST_CASE("a string of types is a piece unless it is a library") {
  const std::string types = replaced(host_declarations, "OpUndef %bool", "OpUndef %void");
  CHECK(lines_and_rules(host_kinds[2].around(types), "a.cpp") == "8 type-mismatch;");
  CHECK(lines_and_rules(host_kinds[2].around(replaced(types, "OpCapability Linkage\n", "")), "a.cpp").empty());
}

TEST_CASE("a name newer than the grammar is reported once in a file") {
  const std::string string = host_kinds[2].around("OpCapability TimeTravelEXT\n" + host_declarations);
  CHECK(lines_and_rules(string + string + replaced(string, "Time", "Space"), "a.cpp") ==
        "2 newer-than-grammar;22 newer-than-grammar;");
}

TEST_CASE("strings that only mention opcodes are no modules") {
  CHECK(lines_and_rules(R"cpp(
                          EXPECT_THAT(error, HasSubstr("OpPhi must come first\nOpLoopMerge must come last\n"));
                          const char* message = "ID 5 is undefined:\n  %1 = OpLabel\n  OpBranch %5\n";
                          printf("%%%d = OpTypeInt is declared twice\n", 1'000, '"');
                          // "%1 = OpLabel\n" "OpBranch %5\n"
                        )cpp",
                        "a.cpp") == "1 no-module;");
}

TEST_CASE("allow works in the host's comments") {
  const HostKind& literals = host_kinds[3];
  const std::string two = literals.around(faulty_module) + literals.around(faulty_module);
  CHECK(lines_and_rules(two, "a.cpp") == "14 undefined-id;32 undefined-id;");
  CHECK(lines_and_rules("// spvflow: allow(undefined-id)\n" + two, "a.cpp") == "33 undefined-id;");
  CHECK(lines_and_rules(two + "/* spvflow: allow-file(undefined-id) */", "a.cpp").empty());
  CHECK(lines_and_rules(replaced(two, "%ned\\n\"", "%ned\\n\"  // spvflow: allow(undefined-id)"), "a.cpp").empty());
  CHECK(lines_and_rules(replaced(two, "  \"OpBranch %n", "// spvflow: allow(undefined-id)\n\"OpBranch %n"), "a.cpp")
            .empty());
  CHECK(lines_and_rules(replaced(two, "Return\\n\"", "Return\\n\"  // spvflow: allow(undefined-id)"), "a.cpp") ==
        "14 undefined-id;32 undefined-id;");
  CHECK(lines_and_rules("# spvflow: allow(undefined-id)\n" + host_kinds[0].around(faulty_module), "a.amber").empty());
  const std::string python = "text = \"\"\"\n" + faulty_module + "\"\"\"\n";
  CHECK(lines_and_rules("run()  # spvflow: allow(undefined-id)\n" + python + python, "a.py") == "33 undefined-id;");
  CHECK(lines_and_rules(python + python + "# spvflow: allow-file(undefined-id)\n", "a.py").empty());
  CHECK(lines_and_rules("<!-- spvflow: allow(undefined-di) -->\n" + host_kinds[5].around(faulty_module), "a.md") ==
        "16 undefined-id;1 bad-allow;");
}

TEST_CASE("a report leaves out a log's colours, and colours in a string make no log") {
  CHECK(spvflow({"check", "-"}, host_kinds[8].around(faulty_module)).output == Containing{"| OpBranch %ned\n"});
  CHECK(Document(replaced(faulty_module, "%void = ", "OpName %f \"\x1b[0m\"\n%void = ")).is_editable());
}

TEST_CASE("a pass dump names the pass that brought a finding, once") {
  const std::string dump = "; IR before pass a\n" + host_declarations + sound_function + "; IR before pass b\n" +
                           faulty_module + "; IR after last pass\n" + faulty_module;
  CHECK(lines_and_rules(dump, "-") == "31 undefined-id;");
  CHECK(findings_in(dump) == Containing{"(first seen after pass a)"});
  CHECK(spvflow({"cfg", "-"}, dump).output == Containing{"function %f, after pass a\n"});
  CHECK(spvflow({"cfg", "--format=json", "-"}, dump).output == Containing{R"("stage":"after pass b")"});
  CHECK(spvflow({"cfg", "--format=dot", "-"}, replaced(dump, "pass a", "pass \"a")).output ==
        Containing{R"(label="function %f, after pass \"a";)"});
}

TEST_CASE("a mistyped line in a log is the module's own fault") {
  const std::string module = replaced(faulty_module, "%void = ", "OpEntryPoint GLCompute %f \"f\"\n%void = ");
  for (const char* slip : {"%f = OpFunctoin ", "%f OpFunction "}) {
    const std::string text = replaced(module, "%f = OpFunction ", slip);
    CHECK(lines_and_rules(host_kinds[7].around(text), "a.log", 1) == lines_and_rules(text, "a.spvasm"));
  }
}

TEST_CASE("a module that a log cuts short gets one finding, wherever the cut falls") {
  const std::string module =
      replaced(host_declarations, "%void = ", "OpEntryPoint GLCompute %f \"f\"\n%void = ") + sound_function;
  for (size_t size = module.find("%void = "); size < module.size() - 1; ++size) {
    const std::string found = lines_and_rules(module.substr(0, size), "a.log");
    CHECK_MESSAGE(found.substr(found.find(' ') + 1) == "module-cut-short;", module.substr(0, size));
  }
}

TEST_CASE("fmt aligns the shaders of a script, and leaves C++ as it is") {
  const HostKind& amber = host_kinds[0];
  CHECK(spvflow({"fmt", "-"}, amber.around(faulty_module)).output ==
        amber.around(spvflow({"fmt", "-"}, faulty_module).output));
  const std::string cpp = host_kinds[2].around(faulty_module);
  CHECK(spvflow({"fmt", "-"}, cpp).output == cpp);
}

TEST_CASE("--all finds every kind in a tree, but searches nothing that git ignores") {
  const Folder folder;
  for (const HostKind& host : host_kinds) folder.write("in/" + host.name, host.around(faulty_module));
  folder.write("in/notes.md", "`%a = OpLabel` starts a block.\n");
  folder.write("in/piece.js", "a = `\n" + host_declarations + "%f = OpFunction %void None %fn\n`\n");
  folder.write("in/data", std::string("\0 = OpLabel", 11));
  folder.write("in/built/a.spvasm", faulty_module);
  folder.write("in/built/a.md", host_kinds[5].around(faulty_module));
  folder.write(".gitignore", "built/\n");
  REQUIRE(run_tool({"git", "init", "-q", folder.path}).status == 0);
  CHECK(spvflow({"check", "--all", folder.path / "in"}).errors == Containing{"Checked 12 files: 11 errors. 1 module "});
  CHECK(spvflow({"check", "--all", folder.path / "in/notes.md", folder.path / "in/a.md"}).errors ==
        Containing{"notes.md\nNo environment is set"});
  CHECK(spvflow({"check", folder.path}).errors.ends_with("\nChecked 1 file: 1 error.\n"));
  std::filesystem::remove_all(folder.path / "in/built");
  CHECK(spvflow({"check", folder.path}).errors == Containing{"--all"});
}

TEST_CASE("the server answers within a host's assembly, and nowhere else") {
  Client client;
  client.uri = "file:///nowhere/a.cpp";
  const Json offered = client.initialize({{"initializationOptions", {{"guest", true}}}});
  CHECK(!offered["capabilities"].contains("documentFormattingProvider"));
  client.open("int a;\n");
  CHECK(client.diagnostics().empty());
  const std::string text = host_kinds[3].around(replaced(faulty_module, "OpReturn\n", ""));
  client.edit(range(0, 0, 0), text);
  CHECK(client.diagnostics()[0]["range"] == range(13, 12, 16));
  CHECK(client.ask("textDocument/definition", {{"position", position(11, 27)}})[0]["range"] == range(12, 3, 8));
  CHECK(client.ask("textDocument/hover", {{"position", position(17, 2)}}).is_null());
  CHECK(client.ask("textDocument/completion", {{"position", position(17, 2)}}).is_null());
  CHECK(client.ask("textDocument/codeAction", {{"range", range(17, 2, 2)}}).empty());
  CHECK(client.ask("spvflow/graph", {{"position", position(11, 27)}})["blocks"].size() == 3);
  const Json actions = client.ask("textDocument/codeAction", {{"range", range(13, 0, 0)}});
  CHECK(actions.front()["edit"]["changes"][client.uri][0]["range"] == range(13, 12, 16));
  CHECK(actions.back()["edit"]["changes"][client.uri][0]["newText"] == "; spvflow: allow(undefined-id)\\n\"\n  \"");
}

}  // namespace spvflow::testing
