// Fragments and templates: modules of which only a part is written out.

#include "rules/engine/structurizing.h"
#include "tests/unit/hosts.h"

namespace spvflow::testing {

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

}  // namespace spvflow::testing
