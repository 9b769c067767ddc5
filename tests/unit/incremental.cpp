#include "analysis/base/cancellation.h"
#include "rules/engine/fixing.h"
#include "rules/engine/structurizing.h"
#include "rules/engine/verified_fixes.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

struct Work {
  uint64_t chunks;
  uint64_t sections;
  uint64_t chunks_checked;
};

class Editing {
 public:
  explicit Editing(const std::string& text) : document(text), linter(document, settings_for(text)) {
    linter.diagnostics();
  }

  // Replaces the first `from` past this share of the text.
  Work replace(double share, std::string_view from, std::string_view to) {
    const std::string text = document.text().whole();
    const auto at =
        static_cast<uint32_t>(text.find(from, static_cast<size_t>(share * static_cast<double>(text.size()))));
    const Work before{document.chunks_lexed(), linter.work_done().sections, linter.work_done().chunks};
    document.replace({at, at + static_cast<uint32_t>(from.size())}, to);
    CHECK(rendered(linter) == findings_in(document.text().whole()));
    return {document.chunks_lexed() - before.chunks, linter.work_done().sections - before.sections,
            linter.work_done().chunks - before.chunks_checked};
  }

  Document document;
  Linter linter;
};

// Changes, moves, copies or deletes a line of a function, other than a label.
Edit random_local_edit(Random& random, const std::string& text) {
  const size_t start = text.find('\n', std::min(text.find("OpLabel"), text.size() - 1)) + 1;
  const auto any_line = [&] {
    for (int tries = 0; tries < 20; ++tries) {
      const size_t begin = text.rfind('\n', start + random.below(text.size() - start + 1) - 1) + 1;
      const size_t end = std::min(text.find('\n', begin), text.size() - 1) + 1;
      if (text.substr(begin, end - begin).find("OpLabel") == std::string::npos)
        return Range{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
    }
    return Range{static_cast<uint32_t>(start), static_cast<uint32_t>(start)};
  };
  const auto any_id_in = [&](Range range) {
    const size_t begin = text.find('%', range.begin + random.below(range.end - range.begin + 1) * 2 / 3);
    const size_t end = std::min(text.find_first_of(" \n", begin), text.size());
    return begin < range.end ? Range{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}
                             : Range{range.begin, range.begin};
  };
  const auto text_of = [&](Range range) { return text.substr(range.begin, range.end - range.begin); };
  const Range line = any_line();
  const Range other = any_line();
  switch (random.below(9)) {
    case 0: return {line, ""};
    case 1: return {{line.begin, line.begin}, replaced(text_of(other), " =", std::to_string(random.below(3)) + " =")};
    case 2:
      if (other.begin < line.end) return {line, "OpNop\n" + text_of(line)};
      return {{line.begin, other.end}, text_of({line.end, other.end}) + text_of(line)};
    case 3:
      return {{line.begin, line.begin},
              random.pick(std::array{"OpSto\n", "words\n", "; spvflow: allow(undefined-id)\n",
                                     "%r = OpFunctionCall %void %main\n", "OpKill\n", "OpLine %zero 1 1\n"})};
    case 4: return {any_id_in(line), "%lost"};
    case 5:
    case 6: {
      const size_t at = text.find(random.pick(std::array{"OpBranch", "OpSwitch", "Merge"}), line.begin);
      if (at == std::string::npos) return {line, ""};
      const auto end = static_cast<uint32_t>(std::min(text.find('\n', at), text.size()));
      const uint32_t id_end = any_id_in({static_cast<uint32_t>(at), end}).end;
      return {{id_end, id_end}, "x"};
    }
    default: return {any_id_in(line), text_of(any_id_in(other))};
  }
}

}  // namespace

TEST_CASE("after any run of edits, diagnostics and hovers equal those of a fresh open") {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 150); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::string text = random_module(random);
    if (random.one_in(3)) text += random_module(random);
    if (random.one_in(4)) text = replaced(text, "\n", "\r\n");
    REQUIRE_NOTHROW(exercise_edits(text));
  }
  for (const Fixture& fixture : fixtures()) REQUIRE_NOTHROW(exercise_edits(fixture.example));
}

TEST_CASE("workers find what one thread does, whichever job comes first") {
  const Workers backward{2, [](size_t jobs, const Workers::Job& job) {
                           while (jobs > 0) job(--jobs);
                         }};
  std::vector<std::string> modules;
  for (const Fixture& fixture : fixtures()) modules.push_back(fixture.module);
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    modules.push_back(with_slip(random, large_module(Layout::Flat, 200)));
  }
  for (const std::string& text : modules) {
    // With short chunks, a small section counts as most of the work.
    Document document(text, 64, backward);
    Linter linter(document, settings_for(text));
    REQUIRE(rendered(linter) == findings_in(text));
  }
}

TEST_CASE("the fuzz targets hold on the fixtures") {
  for (const Fixture& fixture : fixtures())
    for (const auto exercise : {exercise_assembly, exercise_assembler, exercise_library})
      CHECK_NOTHROW(exercise(fixture.example, Promises::All));
  // A fix that needs an OpUndef, in a function without blocks.
  CHECK_NOTHROW(
      exercise_assembly(replaced(std::string(find_rule("id-from-other-function")->example), "%start = OpLabel", "")));
  CHECK_NOTHROW(exercise_listing(read_file(SPVFLOW_SOURCE "/tests/fixtures/listing.out")));
  CHECK_NOTHROW(exercise_framing(read_file(SPVFLOW_SOURCE "/tests/fuzz/seeds/session.lsp")));
}

TEST_CASE("an edit costs only what depends on it") {
  Editing editing(large_module(Layout::Functions, 5000));
  const size_t sections = editing.document.modules()[0]->sections().size();
  SUBCASE("a branch: its own function") {
    const Work work = editing.replace(0.5, "OpBranch %", "OpBranch %x");
    CHECK(work.chunks == 1);
    CHECK(work.sections == 1);
  }
  SUBCASE("a stray quote: its own function") {
    const Work work = editing.replace(0.5, "OpStore", "OpStore \"");
    CHECK(work.chunks == 1);
    CHECK(work.sections == 1);
    CHECK(editing.linter.diagnostics().size() == 1);
  }
  SUBCASE("a global that nothing uses: the globals") { CHECK(editing.replace(0, "%true =", "%yes =").sections == 1); }
  SUBCASE("a type: all that use it") {
    CHECK(editing.replace(0, "OpTypeInt 32", "OpTypeInt 64").sections == sections - 1);
  }
  SUBCASE("the first narrow type: everything") {
    CHECK(editing.replace(0, "OpTypeInt 32", "OpTypeInt 16").sections == sections);
  }
  SUBCASE("a function's type: its callers too") {
    CHECK(editing.replace(0.5, "OpFunction %void", "OpFunction %int").sections == 2);
  }
  SUBCASE("a capability: everything") { CHECK(editing.replace(0, " Shader", " Kernel").sections == sections); }
}

TEST_CASE("the declarations are checked again only when they or a summary change") {
  Editing editing(large_module(Layout::Functions, 2000));
  const auto runs_after = [&](double share, std::string_view from, std::string_view to) {
    const uint64_t before = editing.linter.work_done().declarations;
    editing.replace(share, from, to);
    return editing.linter.work_done().declarations - before;
  };
  CHECK(runs_after(0.5, "OpStore", "OpNop\nOpStore") == 0);
  CHECK(runs_after(0.5, "OpReturn", "OpKill") == 1);
  CHECK(runs_after(0, "LocalSize 1", "LocalSize 0") == 1);
}

TEST_CASE("the declarations are checked again when a type that they rest on changes within a function") {
  Editing editing(
      "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\"\n%void = OpTypeVoid\n"
      "%int = OpTypeInt 32 1\n%f = OpFunction %void None %fn\n%fn = OpTypeFunction %void %int\nOpFunctionEnd\n"
      "%main = OpFunction %void None %fn\n%entry = OpLabel\nOpReturn\nOpFunctionEnd\n");
  const auto finds_parameters = [&] { return rendered(editing.linter).find("has parameters") != std::string::npos; };
  CHECK(finds_parameters());
  editing.replace(0, "%void %int", "%void ; none");
  CHECK(!finds_parameters());
  editing.replace(0, "; none", "%int");
  CHECK(finds_parameters());
}

TEST_CASE("an import within a function gets the same findings whether or not the function uses a set") {
  const std::string import = "%entry = OpLabel\n%set = OpExtInstImport \"GLSL.std.45\"\n";
  const std::string found = rules_in(example_module(import + "OpReturn"));
  CHECK(found == "misplaced-instruction");
  CHECK(rules_in(example_module(import + "%x = OpExtInst %int %set SAbs %n\nOpReturn")) == found);
}

TEST_CASE("calls are traced again when two functions of one id change places") {
  const std::string calling =
      "%main = OpFunction %void None %fn\n%a = OpLabel\n%r = OpFunctionCall %void %kill\nOpReturn\nOpFunctionEnd\n";
  const std::string plain = "%main = OpFunction %void None %fn\n%b = OpLabel\nOpReturn\nOpFunctionEnd\n";
  const std::string killing = "%kill = OpFunction %void None %fn\n%c = OpLabel\nOpKill\nOpFunctionEnd\n";
  Editing editing(example_module(calling + plain + killing));
  const auto finds_stage = [&] { return rendered(editing.linter).find("wrong-stage") != std::string::npos; };
  CHECK(finds_stage());
  editing.replace(0, calling + plain, plain + calling);
  CHECK(!finds_stage());
}

TEST_CASE("with any line of a fixture taken out and put back, findings equal those of a fresh open") {
  for (const char* rule : {"vulkan-block-layout", "vulkan-resource", "vulkan-location", "vulkan-recursion",
                           "wrong-stage", "interface-mismatch", "duplicate-type"}) {
    const std::string text = example_of(rule);
    Editing editing(text);
    for (const std::string& line : split(text, '\n')) {
      if (line.empty() || line.starts_with(';')) continue;
      CAPTURE(line);
      editing.replace(0, line + "\n", "; gone\n");
      editing.replace(0, "; gone\n", line + "\n");
    }
  }
}

namespace {

// Each with three modules, of which the last is a template or a fragment.
std::vector<std::pair<std::string, std::string>> hosts_of(const std::string& module) {
  const std::string function = module.substr(module.rfind('\n', module.find("= OpFunction ")) + 1);
  return {{"a.cpp",
           fmt::format("auto a = R\"({0})\";\nauto b = R\"({0})\";\nauto c = top + R\"({1})\";\n", module, function)},
          {"a.md", fmt::format("```\n{0}```\n\nText\n\n```\n{0}```\n\n```spirv\n{1}```\n", module, function)},
          {"a.amber", fmt::format("SHADER compute a SPIRV-ASM\n{0}END\nSHADER compute b SPIRV-ASM\n{0}END\n"
                                  "PIPELINE compute p\nATTACH b\nEND\n",
                                  module)}};
}

}  // namespace

TEST_CASE("an edit in a host file checks only its module") {
  for (const auto& [name, text] : hosts_of(loop_example())) {
    Document document(text, FileHint{name});
    Linter linter(document, {});
    linter.diagnostics();
    const uint64_t before = linter.work_done().sections;
    const auto at = static_cast<uint32_t>(text.find("OpStore %total") + 9);
    document.replace({at, at}, "x");
    CHECK(rendered(linter) == Containing{"undefined-id"});
    CHECK(linter.work_done().sections - before == document.modules().front()->sections().size());
    CHECK(document.generation() == 1);
  }
}

TEST_CASE("after any run of edits in a host file, findings equal those of a fresh open") {
  for (size_t seed = 0; seed < knob("SPVFLOW_CASES", 20); ++seed)
    for (const auto& [name, text] : hosts_of(loop_example())) {
      INFO(name, " with seed ", seed);
      Random random(seed);
      REQUIRE_NOTHROW(exercise_edits_of_file(text, FileHint{name}, random));
    }
}

TEST_CASE("an edit in a giant function parses one neighbourhood") {
  Editing editing(large_module(Layout::Flat, 5000));
  REQUIRE(editing.document.text().count() > 15);
  CHECK(editing.replace(0.5, "OpStore", "OpNop\nOpStore").chunks <= 2);
}

TEST_CASE("an edit that leaves a giant function's flow alone checks only its neighbourhood") {
  Editing editing(large_module(Layout::Flat, 8000));
  const size_t all = editing.document.text().count() - 1;
  REQUIRE(all > 30);
  const auto chunks_after = [&](double share, std::string_view from, std::string_view to) {
    return editing.replace(share, from, to).chunks_checked;
  };
  constexpr size_t few = 10;
  CHECK(chunks_after(0.5, "OpStore", "OpNop\nOpStore") == all);
  CHECK(chunks_after(0.6, "OpIMul", "OpISub") < few);
  CHECK(chunks_after(0.1, "OpIMul", "OpIMu") < few);
  CHECK(editing.linter.diagnostics().size() == 1);
  CHECK(chunks_after(0, "OpLoad", "; first\n%extra = OpUndef %int\n; ") < few);
  CHECK(chunks_after(0.9999, "OpFunctionEnd", "; last\nOpFunctionEnd") < few);
  CHECK(chunks_after(0.3, "OpPhi %int", "OpPhi %bool") < few);
  CHECK(chunks_after(0.5, "OpBranch %", "OpBranch %x") < 2 * few);
  CHECK(chunks_after(0.49, "OpBranch %x", "OpBranch %") < 2 * few);
  CHECK(chunks_after(0.5, "OpBranch %", "OpReturn ; ") == all);
  CHECK(chunks_after(0.7, "OpIMul", "OpISub") < 3 * all);
  CHECK(chunks_after(0.8, "OpIMul", "OpISub") < 4 * few);
}

// Chunks of a line or a few make every function long, and each edit is one that may be a local edit.
TEST_CASE("after any run of local edits, findings equal those of a fresh open") {
  const size_t first = knob("SPVFLOW_SEED", 0);
  const std::vector<Fixture> examples = fixtures();
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 150); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::string text = random.one_in(2) ? random_module(random) : random.pick(examples).module;
    if (random.one_in(4)) text = with_slip(random, text);
    Document document(text, random.pick(std::array<uint32_t, 3>{1, 80, 300}));
    Linter linter(document, settings_for(text));
    std::vector<Edit> undoings;
    for (int step = 0; step < 16; ++step) {
      const bool undoes = !undoings.empty() && random.one_in(3);
      const Edit edit = undoes ? undoings.back() : random_local_edit(random, text);
      if (undoes) undoings.pop_back();
      if (!undoes)
        undoings.push_back({{edit.range.begin, edit.range.begin + static_cast<uint32_t>(edit.text.size())},
                            text.substr(edit.range.begin, edit.range.end - edit.range.begin)});
      CAPTURE(text);
      text = edited(text, {&edit, 1});
      CAPTURE(text);
      document.replace(edit.range, edit.text);
      if (random.one_in(5)) continue;
      const Document fresh(text);
      Linter of_fresh(fresh, linter.settings());
      REQUIRE(rendered(linter) == rendered(of_fresh));
    }
  }
}

TEST_CASE("a local edit reaches the uses of a value through access chains") {
  const std::string text = R"(; With --target-env vulkan1.1
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %constants Block
OpMemberDecorate %constants 0 Offset 0
OpDecorate %buffer BufferBlock
OpMemberDecorate %buffer 0 Offset 0
OpDecorate %read DescriptorSet 0
OpDecorate %read Binding 0
OpDecorate %written DescriptorSet 0
OpDecorate %written Binding 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 1
%pair = OpTypeVector %int 2
%zero = OpConstant %int 0
%constants = OpTypeStruct %pair
%buffer = OpTypeStruct %pair
%to_constants = OpTypePointer Uniform %constants
%to_buffer = OpTypePointer Uniform %buffer
%to_pair = OpTypePointer Uniform %pair
%to_int = OpTypePointer Uniform %int
%read = OpVariable %to_constants Uniform
%written = OpVariable %to_buffer Uniform
%main = OpFunction %void None %fn
%entry = OpLabel
%member = OpAccessChain %to_pair %written %zero
%part = OpAccessChain %to_int %member %zero
OpNop
OpNop
OpStore %part %zero
OpReturn
OpFunctionEnd
)";
  Document document(text, 1);
  Linter linter(document, settings_for(text));
  const auto at = static_cast<uint32_t>(text.find("%written %zero"));
  for (const std::string_view base : {"%written", "%written", "%written", "%read   ", "%written"}) {
    document.replace({at, at + 8}, base);
    CHECK(linter.diagnostics().size() == (base == "%written" ? 0 : 1));
  }
}

TEST_CASE("a linter that was cancelled at any point goes on to the right findings") {
  // Stands for a stop that comes from another thread in the middle of the work.
  static std::stop_source stop;
  static int checks_left = 0;
  static const Topic interrupting{.section = {{[](const Context&) {
                                    if (--checks_left == 0) stop.request_stop();
                                  }}}};
  std::vector<const Topic*> topics(all_topics().begin(), all_topics().end());
  topics.insert(topics.begin(), &interrupting);
  const Dispatch dispatch(topics);
  for (size_t seed = 0; seed < knob("SPVFLOW_CASES", 40); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::string text = with_slip(random, random_module(random));
    Document document(text, 300);
    Linter linter(document, settings_for(text), dispatch);
    for (int step = 0; step < 6; ++step) {
      stop = {};
      checks_left = 1 + static_cast<int>(random.below(3));
      {
        const Cancellable until(stop.get_token());
        const size_t found = linter.diagnostics().size();
        if (is_cancelled()) CHECK(found == 0);
      }
      const auto at = static_cast<uint32_t>(text.find('\n', random.below(text.size() - 1)));
      const Edit edit = random.one_in(2) ? random_local_edit(random, text) : Edit{{at, at}, "x"};
      text = edited(text, {&edit, 1});
      document.replace(edit.range, edit.text);
    }
    CHECK(rendered(linter) == findings_in(text));
  }
}

TEST_CASE("a cancelled search for fixes parses and changes nothing more") {
  const std::string text = replaced(large_module(Layout::Flat, 500), "OpSelectionMerge", "; OpSelectionMerge");
  const Document document(text);
  Linter linter(document, {});
  const std::vector<Diagnostic> found = linter.diagnostics();
  std::stop_source stop;
  stop.request_stop();
  const Cancellable until(stop.get_token());
  FixVerifier verifier(linter);
  CHECK(verified_fixes(verifier, found)[0].empty());
  CHECK(verifier.bytes_parsed() == 0);
  CHECK(fix_all(document, {}, Safety::Unsafe).text == text);
  CHECK(structurize(linter, found[0].section()).fixed.text == text);
}

TEST_CASE("typing and deleting names leaves neither ids nor chunks behind") {
  Document document(example_module("%entry = OpLabel\nOpBranch %x\n%x = OpLabel\nOpReturn"));
  const auto at = static_cast<uint32_t>(document.text().whole().find("%x") + 2);
  for (int i = 0; i < 10'000; ++i) {
    const std::string typed = std::to_string(i);
    document.replace({at, at}, typed);
    document.replace({at, at + static_cast<uint32_t>(typed.size())}, "");
  }
  CHECK(document.modules()[0]->ids().size() < 5000);
  CHECK(document.text().count() == 2);
}

}  // namespace spvflow::testing
