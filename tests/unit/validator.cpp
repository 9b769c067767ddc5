#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

std::string with_type_error() { return replaced(loop_example(), "OpStore %total %i", "OpStore %total %more"); }

}  // namespace

TEST_CASE("--spirv-val reports on the source line, with the author's names") {
  require_current_tools();
  const std::string text = "; SPIR-V\n" + example_of("undefined-id") + with_type_error();
  const Finished run = spvflow({"check", "--spirv-val", "--format=concise", "-"}, text);
  CHECK(run.status == 1);
  CHECK(run.output == Containing{"-:53:16: error[spirv-val]: OpStore Pointer <id> %total"});
  CHECK(run.output == Containing{"%more"});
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

TEST_CASE("missing tools are named once, and spvflow's own rules still run") {
  const Folder folder;
  const Finished run = spvflow({"check", "--spirv-val=" + folder.path.string(),
                                folder.write("a.spvasm", loop_example()), folder.write("b.spvasm", loop_example())});
  CHECK(run.status == 2);
  CHECK(split(run.errors, '\n').size() == 2);
  CHECK(run.errors == Containing{"spirv-val was not found"});
  CHECK(run.errors == Containing{"2 warnings"});
}

TEST_CASE("the server validates on open and save, and drops the result on an edit") {
  require_current_tools();
  Client client;
  client.initialize({{"capabilities", Json::object()},
                     {"initializationOptions", {{"hints", false}, {"spirvVal", {{"enable", true}}}}}});
  const auto wait_for_validation = [&] {
    Json found = client.diagnostics();
    while (found[0]["code"] != "spirv-val") found = client.diagnostics();
    return found[0]["range"]["start"]["line"];
  };
  client.open(with_type_error());
  CHECK(wait_for_validation() == 29);
  client.edit(range(5, 0, 0), "\n");
  CHECK(client.diagnostics().size() == 1);
  client.notify("textDocument/didSave", {{"textDocument", {{"uri", client.uri}}}});
  CHECK(wait_for_validation() == 30);
}

}  // namespace spvflow::testing
