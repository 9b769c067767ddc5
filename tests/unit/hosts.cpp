// Assembly in scripts, source files, pages and logs.

#include "rules/engine/fixing.h"
#include "rules/engine/structurizing.h"
#include "tests/fuzz/targets.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

struct HostKind {
  std::string name;
  std::string before;
  std::string after;
  std::string line_start;
  std::string line_end = "\n";
  bool is_editable = true;

  bool escapes() const { return line_end.starts_with('\\'); }
  std::string around(const std::string& module) const {
    std::string text = before;
    for (const std::string& line : split(module, '\n'))
      if (!line.empty()) text += line_start + (escapes() ? replaced(line, "\"", "\\\"") : line) + line_end;
    return text + after;
  }
};

const std::vector<HostKind> host_kinds = {
    {"a.amber", "#!amber\nSHADER compute a SPIRV-ASM\n", "END\nRUN a 1 1 1\n"},
    {"a.vkscript", "[compute shader spirv]\r\n", "[test]\r\n", "", "\r\n"},
    {"a.cpp", "f(\"OpPhi\", R\"x(\n", ")x\");\n"},
    {"a.h", "auto a =\n", ";\n", "  \"", "\\n\"\n"},
    {"a.c", "#define A \\\n", "\nint a;\n", "  \"", "\\n\" \\\n"},
    {"a.md", "An `OpPhi`:\n```spirv\n", "```\n"},
    {"b.md", "> 1. ~~~\n", ">    ~~~\n", ">    "},
    {"a.log", "I 12: compiling\n", "E 13: OpPhi is wrong\nE 14: %5 = OpLabel\n", "I 123: ", "\n", false},
    {"b.log", "start\n", "", "\x1b[1;34m", "\x1b[0m\n", false},
    {"a.txt", "They wrote:\n", "Why?\n", "> > ", "\n", false}};

// "LINE RULE" for each finding of at least this severity, with the lines counted from `first_line`.
std::string lines_and_rules(const std::string& text, const std::string& name, size_t first_line = 0,
                            Severity least = Severity::Warning) {
  const Document document(text, FileHint{name});
  Linter linter(document, {});
  std::string found;
  for (const Diagnostic& diagnostic : linter.diagnostics())
    if (diagnostic.severity >= least)
      found += fmt::format("{} {};", document.file().line_at(document.in_file(diagnostic.range).begin) + 1 - first_line,
                           diagnostic.rule().name);
  return found;
}

std::string fixed_as(const std::string& text, const std::string& name) {
  return fix_all(Document(text, FileHint{name}), {}, Safety::Unsafe).text;
}

// As it stands in a host: with no empty lines.
std::string tight(const std::string& module) { return HostKind().around(module); }

const std::string host_declarations = R"(OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%c = OpUndef %bool
)";

const std::string sound_function = R"(%f = OpFunction %void None %fn
%entry = OpLabel
OpSelectionMerge %end None
OpBranchConditional %c %then %end
%then = OpLabel
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd
)";

const std::string faulty_function = replaced(sound_function, "OpBranch %end", "OpBranch %ned");
const std::string faulty_module = host_declarations + faulty_function;

std::string in_raw_string(const std::string& code) { return lines_and_rules("s += R\"(" + code + ")\";", "a.cpp"); }

}  // namespace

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
  CHECK(spvflow({"check", "--fix", file}).status == 0);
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

TEST_CASE("indented code in Markdown is read, and edited only outside lists") {
  const std::string code = HostKind{.line_start = "    "}.around(faulty_module);
  const std::string page = "Text\n\n" + code + "\nMore text\n";
  CHECK(lines_and_rules(page, "a.md") == "15 undefined-id;");
  CHECK(fixed_as(page, "a.md") == replaced(page, "%ned", "%end"));
  const std::string list = "- Item\n\n" + HostKind{.line_start = "  "}.around(code);
  CHECK(lines_and_rules(list, "a.md") == "15 undefined-id;");
  CHECK(fixed_as(list, "a.md") == list);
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

TEST_CASE("a fragment is checked for what it decides, and for nothing else") {
  CHECK(in_raw_string(sound_function).empty());
  CHECK(in_raw_string(faulty_function) == "6 undefined-id;");
  CHECK(in_raw_string(replaced(sound_function, "Merge %end", "Merge %entry")) == Containing{"3 bad-selection-merge;"});
  CHECK(in_raw_string(replaced(sound_function, "OpReturn", "OpRetrun")) == "8 unknown-opcode;");
  const std::vector<std::string> lines = split(sound_function, '\n');
  for (size_t first = 0; first < 2; ++first)
    for (size_t count = 3; first + count < lines.size(); ++count)
      CHECK(in_raw_string(fmt::format("{}\n", fmt::join(std::span(lines).subspan(first, count), "\n"))).empty());
  CHECK(in_raw_string(replaced(sound_function, "OpSelectionMerge",
                               "%d = OpExtInst %void %set DebugNoScope\n"
                               "%v = OpVariable %ptr Function\nOpSelectionMerge"))
            .empty());
}

TEST_CASE("a preamble is a piece if its variable is joined further down") {
  const std::string module = replaced(host_declarations, "%void = ", "OpName %g \"g\"\n%void = ");
  CHECK(lines_and_rules("auto a = R\"(" + module + ")\";\nrun(a + b);", "a.cpp").empty());
  CHECK(lines_and_rules("auto a = R\"(" + module + ")\";\nrun(a);\nauto a = b;\nrun(a + b);", "a.cpp") ==
        "4 undefined-id;");
}

TEST_CASE("a preamble lacks its functions only if it is passed on alone") {
  const std::string preamble = replaced(host_declarations, "%void = ", "OpEntryPoint GLCompute %f \"f\"\n%void = ");
  const auto used = [&](const std::string& code) {
    return lines_and_rules("void test() { auto a = R\"(" + preamble + ")\";\n" + code, "a.cpp");
  };
  CHECK(used("auto module = build(1, a); }") == "4 undefined-id;");
  CHECK(used("}").empty());
  CHECK(used("build(a + b); }").empty());
  CHECK(used("return a; }").empty());
  CHECK(used("build(with_main(a)); }").empty());
  CHECK(used("build({a, b}); }").empty());
  CHECK(used("build(a, R\"(" + sound_function + ")\"); }").empty());
  CHECK(used("build(a); }\nvoid build(std::string text) { run(text + body); }").empty());
}

TEST_CASE("control flow is checked around a hole for whole instructions") {
  const std::string holed = replaced(sound_function, "OpBranch %end", "${body}\nOpBranch %end");
  CHECK(in_raw_string(holed).empty());
  const auto in_shader = [](const std::string& code) { return rules_in(host_declarations + code); };
  CHECK(in_shader(replaced(holed, "OpSelectionMerge %end None\n", "")) == "missing-selection-merge");
  CHECK(in_raw_string(replaced(holed, "Merge %end", "Merge %entry")) == "3 bad-selection-merge;");
  CHECK(in_raw_string(replaced(replaced(holed, "${body}", "${body}\n%x = OpUndef %bool"), "OpReturn",
                               "OpStore %p %x\nOpReturn")) == "10 use-not-dominated;");
  // Each of these holes may hold what is missing: a merge instruction, a switch to break out of, a label, a parent.
  CHECK(in_shader(replaced(sound_function, "OpSelectionMerge %end None", "${merge}")).empty());
  CHECK(in_shader(replaced(sound_function, "OpSelectionMerge %end None", "${open}\nOpNop")).empty());
  CHECK(in_raw_string(replaced(holed, "OpBranch %end", "OpBranch %other")).empty());
  CHECK(in_raw_string(replaced(holed, "OpReturn", "%x = OpPhi %bool %c %entry %c %inner\nOpReturn")).empty());
}

TEST_CASE("no run of lines of a valid module brings a finding by becoming a hole") {
  for (size_t seed = 0; seed < knob("SPVFLOW_CASES", 150); ++seed) {
    Random random(knob("SPVFLOW_SEED", 0) + seed);
    std::vector<std::string> lines = split(random_module(random), '\n');
    const size_t first = random.below(lines.size());
    const auto run = std::span(lines).subspan(first, std::min(1 + random.below(12), lines.size() - first));
    std::ranges::fill(run, "");
    run[0] = "${hole}";
    const std::string text = fmt::format("{}\n", fmt::join(lines, "\n"));
    CHECK_MESSAGE(rules_in(text).empty(), text);
  }
}

TEST_CASE("a pasted function is structurized with new ids, and is then valid below its declarations") {
  require_current_tools();
  const std::string gotos = R"(%f = OpFunction %void None %fn
%1 = OpLabel
OpBranchConditional %c %2 %3
%2 = OpLabel
OpBranch %3
%3 = OpLabel
OpBranchConditional %c %2 %4
%4 = OpLabel
OpReturn
OpFunctionEnd
)";
  const Finished made = spvflow({"structurize", "-"}, gotos);
  CHECK(made.status == 0);
  CHECK(made.output == Containing{"%f_true = OpConstantTrue %bool"});
  CHECK(complaint_of_tools(host_declarations + "%5 = OpUndef %bool\n" + made.output) == "");
  // Where the text above may end in another function, there is no place for a constant.
  const std::string piece =
      "s += R\"(" + replaced(gotos, "%1 = OpLabel\n", "%1 = OpLabel\nOpSelectionMerge %4 None\n") + ")\";";
  const Structurized refused = structurize(Document(piece, FileHint{"a.cpp"}), {});
  CHECK(refused.fixed.text == piece);
  CHECK(refused.remarks.at(0).text == Containing{"piece of a module"});
}

TEST_CASE("a new id in a piece differs from those of the other pieces") {
  const std::string other = "s += R\"(%f_block = OpUndef %bool\n%g = OpUndef %bool\n)\";\n";
  CHECK(fixed_as(other + "s += R\"(" + replaced(sound_function, "%entry = OpLabel\n", "") + ")\";", "a.cpp") ==
        Containing{"%f_block_2 = OpLabel"});
}

TEST_CASE("an id of a piece is renamed only where nothing else may want it") {
  const auto may_rename = [](const std::string& before, const std::string& from, const std::string& to) {
    const Document document(before + "s += R\"(" + sound_function + ")\";", FileHint{"a.cpp"});
    const std::string text = document.text().whole();
    std::vector<Edit> edits;
    for (size_t at = text.rfind("%f = "); (at = text.find(from + " ", at)) != std::string::npos; ++at)
      edits.push_back({{static_cast<uint32_t>(at), static_cast<uint32_t>(at + from.size())}, to});
    return document.file_edits(edits).has_value();
  };
  const std::string names = "s += R\"(OpName %then \"then\"\n%x = OpUndef %bool\n)\";\n";
  CHECK(may_rename("", "%then", "%yes"));
  CHECK(may_rename("t += R\"(" + sound_function + ")\";\n", "%then", "%yes"));
  CHECK(!may_rename("", "%f", "%g"));
  CHECK(!may_rename(names, "%then", "%yes"));
  CHECK(!may_rename(names, "%entry", "%x"));
  CHECK(!may_rename("s += \"OpName %then\";\n", "%then", "%yes"));
}

TEST_CASE("any word or line of a valid module may be a hole") {
  const std::string module = host_declarations + sound_function;
  for (size_t begin = 0, end = 0; (end = module.find_first_of(" \n", begin)) != std::string::npos; begin = end + 1) {
    if (module[begin] == '=') continue;
    for (const size_t stop : {end, module.find('\n', begin)}) {
      const std::string holed = module.substr(0, begin) + "${hole}" + module.substr(stop);
      CHECK_MESSAGE(lines_and_rules(holed, "a.spvasm").empty(), holed);
      const std::string joined = "f(R\"(" + replaced(holed, "${hole}", ")\" + g(1, \"x\") + R\"(") + ")\");";
      CHECK_MESSAGE(lines_and_rules(joined, "a.cpp").empty(), joined);
    }
  }
}

TEST_CASE("a number may be a hole of any spelling, whatever its type") {
  for (const std::string hole : {"${n}", "{0}", "$1", "@N@", "<n>", "...", "1...", "…"}) {
    const std::string module =
        host_declarations + "%int = OpTypeInt 32 0\n%n = OpConstant %int " + hole + "\n" +
        replaced(sound_function, "OpBranchConditional %c %then %end", "OpSwitch %n %end " + hole + " %then");
    CHECK_MESSAGE(in_raw_string(module).empty(), module);
  }
}

TEST_CASE("a fix is written beside a hole, but never across a join") {
  const std::string holed = replaced(faulty_module, "%end None", "%end ${control}");
  CHECK(fixed_as(holed, "a.spvasm") == replaced(holed, "%ned", "%end"));
  const std::string joined = "f(R\"(" + replaced(faulty_module, "%ned", "%n)\" + R\"(ed") + ")\");";
  CHECK(lines_and_rules(joined, "a.cpp") == "13 undefined-id;");
  CHECK(fixed_as(joined, "a.cpp") == joined);
  const std::string unlabelled = "s += R\"(" + replaced(sound_function, "%entry = OpLabel\n", "") + ")\";";
  CHECK(lines_and_rules(unlabelled, "a.cpp") == "2 missing-label;");
  CHECK(fixed_as(unlabelled, "a.cpp") ==
        replaced(unlabelled, "OpSelectionMerge", "%f_block = OpLabel\nOpSelectionMerge"));
}

TEST_CASE("a function pasted into a file has one error for its declarations, and its own") {
  CHECK(lines_and_rules("From the report:\n" + faulty_function, "a.spvasm") == "2 undefined-id;7 undefined-id;");
  CHECK(findings_in(sound_function) ==
        Containing{"declarations above this code are missing, so %void and 2 other ids"});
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

TEST_CASE("--all finds every kind in a tree, but not what git ignores") {
  const Folder folder;
  for (const HostKind& host : host_kinds) folder.write("in/" + host.name, host.around(faulty_module));
  folder.write("in/notes.md", "`%a = OpLabel` starts a block.\n");
  folder.write("in/piece.js", "a = `\n" + host_declarations + "%f = OpFunction %void None %fn\n`\n");
  folder.write("in/data", std::string("\0 = OpLabel", 11));
  folder.write("in/built/a.spvasm", faulty_module);
  folder.write(".gitignore", "built/\n");
  REQUIRE(run_tool({"git", "init", "-q", folder.path}).status == 0);
  CHECK(spvflow({"check", "--all", folder.path / "in"}).errors == "Checked 11 files: 10 errors.\n");
  CHECK(spvflow({"check", "--all", folder.path / "in/notes.md", folder.path / "in/a.md"}).errors ==
        "Checked 1 file: 1 error.\n");
  CHECK(spvflow({"check", folder.path}).errors == "Checked 1 file: 1 error.\n");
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
