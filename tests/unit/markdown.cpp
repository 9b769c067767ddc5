// Pages by CommonMark's rules, and listings as people paste them.

#include "analysis/model/pieces.h"
#include "tests/unit/hosts.h"

namespace spvflow::testing {
namespace {

// Whether the page has just the one finding of `faulty_module`, on its line.
void check_pasted(const std::string& page, const std::string& name = "a.md") {
  CAPTURE(page);
  const std::string expected =
      fmt::format("{} undefined-id;", std::ranges::count(page.substr(0, page.rfind("%ned")), '\n') + 1);
  CHECK(lines_and_rules(page, name) == expected);
  CHECK(count_partly_checked(Document(page, FileHint{name})) == (page.find("@@ -8") == 0 ? 1 : 0));
  CHECK(lines_and_rules("\xEF\xBB\xBF" + replaced(page, "\n", "\r\n"), name) == expected);
}

std::string behind(const std::string& margin, const std::string& text) {
  return HostKind{.line_start = margin}.around(text);
}

}  // namespace

TEST_CASE("no block of a page puts a later fence out of step") {
  const std::string sound = host_declarations + sound_function;
  for (const std::string& above : std::vector<std::string>{
           "```diff\n- ```\n```\n", "```\n    ```\n```\n", "````\n```\n````\n", "~~~\n```\n~~~\n", "```\n``` c\n```\n",
           "1) ```\n   a\n   ```\n", "- ```spirv\n" + behind("  ", sound) + "\nOpReturn is next.\n", "> ```\n> a\n",
           "<!--\n```\n-->\n", "<!--\n\n" + replaced(faulty_module, "ned", "other") + "-->\n", "<pre>\n\n```\n</pre>\n",
           "Text\n    ```\n", "Text\n2. ```\n", "``` `a` ```\n", "- - -\n    ```\n", "-\t```\n\t```\n"}) {
    const std::string page = above + "```spirv\n" + faulty_module + "```\n";
    check_pasted(page);
    CHECK(fixed_as(page, "a.md") == replaced(page, "%ned", "%end"));
  }
}

TEST_CASE("a fix keeps code within its quotes and lists") {
  const std::string unlabelled = host_declarations + replaced(sound_function, "%entry = OpLabel\n", "");
  const std::string mended = fixed_as(unlabelled, "a.spvasm");
  for (const HostKind& host : std::vector<HostKind>{{"", "10) ```spirv\n", "    ```\n", "    "},
                                                    {"", "- a\n\n  > - ```\n", "", "  >   "},
                                                    {"", "- Item\n\n", "", "      "},
                                                    {"", "  ```\n", "  ```\n", "  "}})
    CHECK(fixed_as(host.around(unlabelled), "a.md") == host.around(mended));
}

TEST_CASE("a listing is found among other lines of a fence") {
  for (const std::string fence : {"```\n", "```spirv\n", "```console\n"})
    for (const char* above :
         {"$ spirv-val a.spv\nerror: line 9: bad\n  %c = OpUndef %bool\n$ spirv-dis a.spv\n", "$ spirv-dis a.spv\n",
          "me@here:~$ spirv-dis a.spv\n", "#version 450\nvoid main() {\n}\n\n; SPIR-V\n"})
      check_pasted(fence + above + faulty_module + "```\n");
  check_pasted("```\n" + faulty_module + "$ spirv-val a.spv\nerror: bad\n  OpBranch %5\n```\n");
}

TEST_CASE("a listing is found without a fence") {
  const std::string aligned = spvflow({"fmt", "-"}, replaced(faulty_module, "%then", "%a_long_label")).output;
  const std::string unended = faulty_module.substr(0, faulty_module.size() - 1);
  for (const std::string& listing : std::vector<std::string>{
           faulty_module, aligned, replaced(aligned, "\n", "\n\n"), behind("> ", aligned), "`" + unended + "`\n",
           "It is `" + replaced(unended, "Shader\n", "Shader\n\n") + "`.\n", "```" + unended + "```\n",
           HostKind{"", "", "", "`", "`\n"}.around(faulty_module), "<details>\n```\n" + faulty_module + "```\n",
           replaced(aligned, " ", "\xC2\xA0"), "```\n" + replaced(aligned, " ", "\xC2\xA0") + "```\n"}) {
    const std::string page = "It fails.\n\n" + listing + "\nThe `OpBranch %5` is wrong.\n";
    check_pasted(page);
    CHECK(fixed_as(page, "a.md") == page);
  }
}

TEST_CASE("a listing with a part left out is a fragment") {
  const std::string sound = host_declarations + sound_function;
  for (const char* gap : {"...\n", "[...]\n", "; ...\n", "\nand later\n\n"})
    for (const char* line : {"OpCapability Shader\n", "%bool = OpTypeBool\n", "%then = OpLabel\n"}) {
      const std::string page = "It fails.\n\n" + replaced(replaced(sound, "OpCapability Linkage\n", ""), line, gap);
      CHECK_MESSAGE(lines_and_rules(page, "a.md", 0, Severity::Error).empty(), page);
    }
  for (const std::string remark : {"// needed\n", "and also\n"})
    CHECK(lines_and_rules("It fails.\n\n" + replaced(sound, "Shader\n", "Shader\n" + remark), "a.md").empty());
  CHECK(lines_and_rules("Add `OpCapability Shader`\nand `OpMemoryModel`\n", "a.md") == "1 no-module;");
}

TEST_CASE("no-break spaces are read in a paste, and are an error in a file of assembly") {
  check_pasted("; SPIR-V\n" + behind("\xC2\xA0 ", faulty_module), "a.txt");
  check_pasted(replaced(faulty_module, " ", "\xC2\xA0"), "-");
  CHECK(spvflow({"check", "--stdin-filename", "a.spvasm", "-"}, behind("\xC2\xA0", host_declarations)).status == 1);
}

TEST_CASE("of a diff, the new side is read") {
  const std::string body = replaced(behind(" ", faulty_module), " OpBranch %ned", "-OpBranch %old\n+OpBranch %ned");
  const std::string hunk = "--- a/a.spvasm\n+++ b/a.spvasm\n@@ -1,16 +1,16 @@\n" + body;
  for (const std::string& page : {"```diff\n" + hunk + "```\n", "```\n" + body + "```\n", "See:\n\n" + hunk})
    check_pasted(page);
  for (const char* name : {"a.patch", "a.eml", "-"}) check_pasted(hunk, name);
  check_pasted("@@ -8,9 +8,9 @@ %bool = OpTypeBool\n" + body.substr(body.find(" %c = ")), "a.diff");
  const std::string mended = replaced(hunk, "+OpBranch %ned", "+OpBranch %end");
  CHECK(lines_and_rules(mended, "a.patch").empty());
  CHECK(lines_and_rules(replaced(replaced(mended, " OpCapability Shader\n", ""), "+1,16", "+2,15"), "a.patch").empty());
}

TEST_CASE("a log's module may have a blank line after its first instruction") {
  check_pasted("<Source>" + replaced(faulty_module, "Shader\n", "Shader\n\n; A comment.\n") + "</Source>\n", "a.qpa");
}

}  // namespace spvflow::testing
