// SPVFLOW_UPDATE=1 writes the diff below each example in tests/fixtures/structurize anew.

#include <fstream>

#include "rules/engine/structurizing.h"
#include "tests/fuzz/targets.h"
#include "tests/support/interpreter.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

constexpr std::string_view heading = "; === structurized\n";

std::string example_in(const std::filesystem::path& path) {
  const std::string file = read_file(path);
  return std::string(file, 0, std::min(file.size(), file.find(heading)) - 1);
}

std::string two_loops() {
  return example_module(example_in(SPVFLOW_SOURCE "/tests/fixtures/structurize/break-out-of-two-loops.spvasm"));
}

}  // namespace

TEST_CASE("each kind of graph is structurized as its fixture shows") {
  require_current_tools();
  for (const auto& entry : std::filesystem::directory_iterator(SPVFLOW_SOURCE "/tests/fixtures/structurize")) {
    CAPTURE(entry.path());
    const std::string example = example_in(entry.path());
    const std::string before = example_module(example);
    const Structurized made = structurize(Document(before), {});
    std::string shown = fmt::format("{}\n{}{}", example, heading, short_diff(before, made.fixed.text));
    for (const Structurized::Remark& remark : made.remarks) shown += fmt::format("; note: {}\n", remark.text);
    if (knob("SPVFLOW_UPDATE", 0) != 0) std::ofstream(entry.path()) << shown;
    CHECK(shown == read_file(entry.path()));
    CHECK(complaint_of_tools(before) != "");
    CHECK(complaint_of_tools(made.fixed.text) == "");
    CHECK_NOTHROW(exercise_structurizer(before));
  }
}

TEST_CASE("the diffs in docs/structurize.md are those of the fixtures") {
  const std::vector<std::string> lines = split(read_file(SPVFLOW_SOURCE "/docs/structurize.md"), '\n');
  std::string fixture;
  size_t changes = 0;
  for (const std::string& line : lines) {
    if (line.starts_with("```diff ")) {
      fixture = read_file(fmt::format(SPVFLOW_SOURCE "/tests/fixtures/structurize/{}.spvasm", split(line, ' ')[1]));
    } else if (line == "```") {
      fixture.clear();
    } else if (!fixture.empty()) {
      changes += line.starts_with('+') ? 1 : 0;
      CHECK(fixture == Containing{line.starts_with(' ') ? line.substr(1) : "; " + line});
    }
  }
  CHECK(changes > 0);
}

TEST_CASE("a function that cannot be done is left with the reason, and the others are done") {
  const Folder folder;
  const std::string broken = "%other = OpFunction %void None %fn\n%start = OpLabel\nOpBranch %nowhere\nOpFunctionEnd\n";
  const std::string path = folder.write("two.spvasm", two_loops() + broken);
  const Finished run = spvflow({"structurize", path});
  CHECK(run.status == 1);
  CHECK(run.errors == Containing{"error: %other is left as it is: a label in %start is unresolved"});
  CHECK(read_file(path) == spvflow({"structurize", "-"}, two_loops()).output + broken);
  CHECK(rules_in(read_file(path)) == "undefined-id");
}

TEST_CASE("a use that its definition does not dominate is not papered over") {
  const std::string text = replaced(two_loops(), "OpStore %out %one", "%copy = OpCopyObject %bool %found");
  const Structurized made = structurize(Document(text), {});
  CHECK(made.fixed.text == text);
  CHECK(made.remarks.at(0).text == Containing{"%found is used in %row_end, which its definition does not dominate"});
}

TEST_CASE("--diff changes no file, and CRLF stays CRLF") {
  const Folder folder;
  const std::string saved = replaced(two_loops(), "\n", "\r\n");
  const std::string path = folder.write("loops.spvasm", saved);
  CHECK(spvflow({"structurize", "--diff", path}).output == Containing{"+%cells_break = OpLabel\r\n"});
  CHECK(read_file(path) == saved);
  CHECK(spvflow({"structurize", path}).status == 0);
  CHECK(read_file(path) == replaced(spvflow({"structurize", "-"}, two_loops()).output, "\n", "\r\n"));
}

TEST_CASE("a kernel is left as it is") {
  const std::string kernel = replaced(two_loops(), "OpCapability Shader", "OpCapability Kernel");
  const Structurized made = structurize(Document(kernel), {});
  CHECK(made.fixed.text == kernel);
  CHECK(made.remarks.empty());
}

}  // namespace spvflow::testing
