// The strings of C++, Python and Rust.

#include "tests/unit/hosts.h"

namespace spvflow::testing {
namespace {

// Only a whole module's check finds this fault, on its line 10.
const std::string mistyped_function =
    replaced(sound_function, "OpSelectionMerge", "%x = OpIAdd %bool %c %c\nOpSelectionMerge");
const std::string mistyped_module = host_declarations + mistyped_function;

std::string as_raw(const std::string& text) { return "R\"(" + text + ")\""; }
std::string as_constant(const std::string& name, const std::string& text) {
  return "const std::string " + name + " = " + as_raw(text) + ";";
}
std::string in_cpp(const std::string& program) { return lines_and_rules(program, "a.cpp"); }

}  // namespace

TEST_CASE("escapes are those of the language") {
  const auto read = [](const std::string& literal, const std::string& name) {
    const std::string text =
        Document("a = \"%a = OpUndef %b\\n%s = OpString " + literal + "\\n\";", FileHint{name}).text().whole();
    const size_t start = text.find("OpString ") + 9;
    return text.substr(start, text.find('\n', start) - start);
  };
  CHECK(read(R"(\u0022\x0000041 \u00e9\U0001F600\1011\x{42}\o{103}\u{44}\x22)", "a.cpp") == "\"A é😀A1BCD\"");
  CHECK(read(R"(\"\x411\q\u00e9\")", "a.py") == R"("A1\qé")");
  CHECK(read("\\\"\\x411\\u{e9}\\\n    b\\\"", "a.rs") == "\"A1éb\"");
}

TEST_CASE("a comment that ends in a backslash takes the next line too") {
  const std::string program = replaced(host_kinds[3].around(host_declarations + sound_function), "  \"OpReturn",
                                       "// C:\\\n\"OpKill\\n\"\n\"OpReturn");
  CHECK(in_cpp(program).empty());
  CHECK(in_cpp(replaced(program, "\n", "\r\n")).empty());
  CHECK(!in_cpp(replaced(program, "C:\\", "C:")).empty());
}

TEST_CASE("an expected diff, message or substring is no module") {
  const std::string faulty = as_raw(faulty_module);
  for (const std::string& program : std::vector<std::string>{
           as_constant("diff", replaced(faulty_module, "OpReturn", "-OpKill\n+OpReturn")),
           "EXPECT_THAT(out, HasSubstr(" + faulty + "));", "ASSERT_NE(out.find(std::string(" + faulty + ")), npos);",
           as_constant("wanted", faulty_module) + "EXPECT_THAT(out, Not(HasSubstr(wanted.c_str())));",
           "EXPECT_INST(" + as_raw(faulty_function) + ");",
           R"(expect("OpTypeArray Length 2 is not a constant\n  %a = OpTypeArray %b %c\n");)"})
    CHECK_MESSAGE(in_cpp(program) == "1 no-module;", program);
  CHECK(in_cpp("EXPECT_INST(" + as_raw(mistyped_module) + ");").empty());
  CHECK(in_cpp("EXPECT_IR(" + as_raw(mistyped_module) + ", \"ir\");") == "10 type-mismatch;");
  CHECK(in_cpp(as_constant("a", faulty_module) + "EXPECT_THAT(run(a), HasSubstr(a));") == "13 undefined-id;");
}

TEST_CASE("constants that are joined get the whole verdict") {
  const std::string head = as_constant("head", host_declarations);
  const std::string body = as_constant("body", mistyped_function);
  for (const std::string& program : std::vector<std::string>{
           head + body + "run(head + body);", head + "auto all = head + " + as_raw(mistyped_function) + "; run(all);",
           "std::string Head() { return " + as_raw(host_declarations) + "; } void f() {" + body +
               "run(1, Head() + body, 2); }",
           "const char head[] = " + as_raw(host_declarations) + ";" + body + "run((std::string(head) + body).c_str());",
           head + body + "const auto start = head + \"\"; std::string all(start + body);",
           "void f() {" + as_constant("body", "") + "}" + head + "void g() {" + body + "run(head + body); }"})
    CHECK_MESSAGE(in_cpp(program) == "10 type-mismatch;", program);
}

TEST_CASE("what may not be constant, or may be added to, is not joined") {
  const std::string head = as_constant("head", host_declarations);
  const std::string body = as_constant("body", mistyped_function);
  for (const std::string& program : std::vector<std::string>{
           head + body + "run(head + body + more);", head + body + "run(first + head + body);",
           head + body + "auto all = head + body; all += more;", head + body + "run(wrap(head + body) + more);",
           head + body + "std::string all; all = head + body; run(all + more);",
           head + body + "run(replace(head + body, a, b));", head + body + "run(head + other.body);",
           head + body + "void f(const std::string& body) { run(head + body); }",
           head + "void f() {" + body + "} void g() { run(head + body); }",
           head + body.substr(6) + "edit(body); run(head + body);",
           head + body.substr(6) + "body = other; run(head + body);",
           head + "\n#if A\n" + as_constant("body", "") + "\n#else\n" + body + "\n#endif\nrun(head + body);"})
    CHECK_MESSAGE(in_cpp(program).empty(), program);
}

TEST_CASE("a preamble that is shared has each finding once, and is not edited") {
  const std::string tests = "run(head + " + as_raw(faulty_function) + ");\n";
  const std::string program =
      as_constant("head", replaced(host_declarations, "OpUndef", "OpUndfe")) + "\n" + tests + tests;
  CHECK(in_cpp(program) == "7 unknown-opcode;14 undefined-id;24 undefined-id;");
  CHECK(fixed_as(program, "a.cpp") == replaced(program, "%ned", "%end"));
  CHECK(in_cpp("// spvflow: allow(unknown-opcode)\n" + program) == "15 undefined-id;25 undefined-id;");
  CHECK(in_cpp(replaced(program, "\nrun", "\n// spvflow: allow(undefined-id)\nrun")) == "7 unknown-opcode;");
}

TEST_CASE("the parts of a join are fixed where they stand, in any order") {
  const std::string program = as_constant("body", faulty_function) +
                              as_constant("head", replaced(host_declarations, "OpUndef", "OpUndfe")) +
                              "run(head + body);";
  CHECK(fixed_as(program, "a.cpp") == replaced(replaced(program, "%ned", "%end"), "OpUndfe", "OpUndef"));
}

TEST_CASE("joins that double a text cannot outgrow the file") {
  std::string program = as_constant("a0", host_declarations + sound_function);
  for (size_t i = 0; i < 64; ++i) program += fmt::format("const auto a{0} = a{1} + a{1};\n", i + 1, i);
  CHECK(Document(program + "run(a64);", FileHint{"a.cpp"}).text().size() < program.size());
}

TEST_CASE("a whole module in Python or Rust is judged whole") {
  const std::string& module = mistyped_module;
  const std::string lines = HostKind{"", "", "", "    '", "\\n'\n"}.around(module);
  for (const auto& [name, program] : std::vector<std::pair<std::string, std::string>>{
           {"a.py", "a = \"\"\"" + module + "\"\"\"  # it's\nrun(a)\n"},
           {"a.py", "run(textwrap.dedent(r'''" + module + "''').strip())\n"},
           {"a.py", "a = (" + lines + ")\n"},
           {"a.py", "A = '''" + host_declarations + "'''; B = '''" + mistyped_function + "'''\nrun(A + B)\n"},
           {"a.rs", "const A: &'static str = r#\"" + module + "\"#;\n"},
           {"a.rs",
            "fn f<'a>() { /* /* \" */ \" */ run('\"', \"" + replaced(module, "\n", "\\n\\\n  ") + "\"); }\n"}}) {
    CHECK_MESSAGE(lines_and_rules(program, name) == "10 type-mismatch;", program);
    CHECK(!Document(program, FileHint{name}).is_editable());
  }
}

TEST_CASE("the summary counts the modules that are checked only in part") {
  const std::string python = "\"\"\"" + mistyped_module + "\"\"\"";
  const std::string rust = "r#\"" + mistyped_module + "\"#";
  for (const auto& [name, program] : std::vector<std::pair<std::string, std::string>>{
           {"a.py", "a = " + python + " + more\n"},
           {"a.py", "a = " + python + " % names\n"},
           {"a.py", "a = " + python + ".replace(b, c)\n"},
           {"a.py", "a: str = " + python + "\nrun(a.format(1))\n"},
           {"a.py", "a = f" + replaced(python, "%void = ", "OpExtension \"{name}\"\n%void = ")},
           {"a.rs", "let a = format!(" + rust + ");"},
           {"a.rs", "const A: &str = " + rust + "; run(A.to_owned() + more);"},
           {"a.sh", "cat <<EOF\n" + mistyped_module + "EOF\n"},
           {"a.md", "```\n; SPIR-V\n" + sound_function + "```\n"}})
    CHECK_MESSAGE(spvflow({"check", "--stdin-filename", name, "-"}, program).errors ==
                      Containing{"no findings. 1 module could be checked only in part"},
                  program);
}

}  // namespace spvflow::testing
