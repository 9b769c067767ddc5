// libspvflow.so, through its C interface.

#include <spvflow.h>

#include <thread>

#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

using OwnedContext = std::unique_ptr<spvflow_context, decltype(&spvflow_context_destroy)>;
using OwnedResult = std::unique_ptr<spvflow_result, decltype(&spvflow_result_destroy)>;

OwnedContext context_with(std::vector<const char*> options) {
  OwnedContext context(spvflow_context_create(options.data(), options.size(), nullptr), spvflow_context_destroy);
  REQUIRE(context);
  return context;
}

OwnedResult call(auto function, const OwnedContext& context, const std::string& input) {
  return {function(context.get(), input.data(), input.size()), spvflow_result_destroy};
}

std::string output_of(const OwnedResult& result) {
  size_t size = 0;
  const void* bytes = spvflow_result_output(result.get(), &size);
  REQUIRE(bytes);
  CHECK(reinterpret_cast<uintptr_t>(bytes) % alignof(uint32_t) == 0);
  return {static_cast<const char*>(bytes), size};
}

std::string words_for(const std::string& text) { return output_of(call(spvflow_assemble, context_with({}), text)); }

}  // namespace

TEST_CASE("the library reports what check does, in each format") {
  const std::string faulty = example_of("bad-loop-merge");
  for (const std::string& module :
       {faulty, words_for(faulty), loop_example(), words_for(example_of("redundant-phi"))}) {
    const OwnedResult result = call(spvflow_check, context_with({"--hints", "--target-env", "vulkan1.3"}), module);
    for (const char* format : {"text", "concise", "json", "sarif", "github"}) {
      const Finished run = spvflow({"check", "--hints", "--target-env", "vulkan1.3", "--format", format, "-"}, module);
      CHECK(spvflow_result_text(result.get(), format) == run.output);
      CHECK(spvflow_result_status(result.get()) == run.status);
      CHECK(spvflow_result_errors(result.get()) == run.status);
    }
    CHECK(spvflow_result_text(result.get(), nullptr) == spvflow_result_text(result.get(), "text"));
    CHECK(spvflow_result_text(result.get(), "xml") == nullptr);
  }
}

TEST_CASE("bytes that hold no module are an error") {
  for (const std::string bytes : {"", "\3\2", "hello", "\3\2#\7"})
    CHECK(spvflow_result_errors(call(spvflow_check, context_with({"--errors-only"}), bytes).get()) == 1);
}

TEST_CASE("wrong options give no context, and the reason") {
  for (const auto& [option, reason] :
       std::map<std::string, std::string>{{"--no-such-option", "--no-such-option"},
                                          {"--help", "--help"},
                                          {"a.spv", "a.spv"},
                                          {"--target-env=vulcan1.3", "the nearest is `vulkan1.3`"},
                                          {"--baseline=/nowhere/absent", "cannot read"},
                                          {"--grammar=/nowhere/absent", "no such file"}}) {
    const char* word = option.c_str();
    const char* why = nullptr;
    CHECK(spvflow_context_create(&word, 1, &why) == nullptr);
    REQUIRE(why);
    CHECK(std::string(why) == Containing{reason});
  }
  CHECK(spvflow_context_create(nullptr, 1, nullptr) == nullptr);
  spvflow_result* none = spvflow_check(nullptr, "", 0);
  CHECK(spvflow_result_errors(none) == 1);
  CHECK(spvflow_result_diagnostic(none, 0) == nullptr);
  spvflow_result_destroy(none);
}

TEST_CASE("a diagnostic's fields are there without JSON") {
  const std::string text =
      replaced(replaced(example_of("type-mismatch"), "%void = ", "%file = OpString \"a.comp\"\n%void = "),
               "%entry = OpLabel\n", "%entry = OpLabel\nOpLine %file 7 0\n");
  const std::string binary = words_for(replaced(text, "OpExecutionMode %main LocalSize 1 1 1\n", ""));
  const OwnedResult result = call(spvflow_check, context_with({"--target-env=vulkan1.3"}), binary);
  REQUIRE(spvflow_result_diagnostic_count(result.get()) == 2);
  CHECK(std::string(spvflow_result_diagnostic(result.get(), 0)->vuid).starts_with("VUID-"));
  const spvflow_diagnostic& found = *spvflow_result_diagnostic(result.get(), 1);
  CHECK(found.severity == SPVFLOW_ERROR);
  CHECK(found.vuid == nullptr);
  CHECK(spvflow_result_text(result.get(), "text") ==
        Containing{fmt::format("-:{}:{}: error[{}]: {} (from {}:{})", found.place.line, found.place.column, found.rule,
                               found.message, found.place.source_file, found.place.source_line)});
  CHECK(spvflow_result_text(result.get(), "text") == Containing{fmt::format("at word {} of", found.place.word)});
  CHECK(spvflow_result_diagnostic(result.get(), 2) == nullptr);

  const std::string loop = loop_example();
  const OwnedResult dead = call(spvflow_check, context_with({}), loop);
  const spvflow_diagnostic& warning = *spvflow_result_diagnostic(dead.get(), 0);
  REQUIRE(warning.note_count == 2);
  CHECK(warning.notes[1].place.line == 31);
  CHECK(std::string(warning.notes[1].message) == "break out of loop %loop");
}

TEST_CASE("the library assembles, disassembles, fixes and structurizes as the commands do") {
  const OwnedContext context = context_with({"--target-env=spv1.4", "--raw-id", "--fix"});
  const std::string tangled = example_of("irreducible-cycle");
  const std::string binary = output_of(call(spvflow_assemble, context, tangled));
  CHECK(binary == spvflow({"as", "--target-env=spv1.4", "-o", "-"}, tangled).output);
  CHECK(output_of(call(spvflow_disassemble, context, binary)) == spvflow({"dis", "--raw-id"}, binary).output);
  CHECK(output_of(call(spvflow_check, context, loop_example())) ==
        spvflow({"check", "--fix", "-"}, loop_example()).output);
  for (const std::string& module : {tangled, binary}) {
    const OwnedResult mended = call(spvflow_structurize, context, module);
    CHECK(spvflow_result_errors(mended.get()) == 0);
    CHECK(output_of(mended) == spvflow({"structurize", "--target-env=spv1.4", "-", "-o", "-"}, module).output);
  }

  const std::string mistyped = "OpCapabilty Shader\nOpNop 1\n";
  const OwnedResult refused = call(spvflow_assemble, context, mistyped);
  CHECK(spvflow_result_errors(refused.get()) == 2);
  CHECK(spvflow_result_output(refused.get(), nullptr) == nullptr);
  CHECK(spvflow_result_text(refused.get(), "text") == spvflow({"as"}, mistyped).errors);
  const std::string cut = binary.substr(0, binary.size() - 1);
  const OwnedResult partial = call(spvflow_disassemble, context, cut);
  CHECK(spvflow_result_status(partial.get()) == 2);
  CHECK(spvflow_result_failure(partial.get()) == Containing{"cut short"});
  CHECK(output_of(partial) == Containing{"OpLabel"});
}

TEST_CASE("the library reads a baseline") {
  const Folder folder;
  const std::string path = folder.write("a.spvasm", loop_example());
  const std::string baseline = folder.path / "known.txt";
  spvflow({"check", "--baseline", baseline, path});
  const OwnedContext context = context_with({"--baseline", baseline.c_str(), "--stdin-filename", path.c_str()});
  CHECK(spvflow_result_diagnostic_count(call(spvflow_check, context, loop_example()).get()) == 0);
}

TEST_CASE("threads that share a context get what one thread does") {
  const OwnedContext context = context_with({"--target-env=vulkan1.3", "--hints"});
  std::vector<std::string> modules;
  for (const Rule* rule : all_rules())
    if (!rule->example.empty()) modules.push_back(example_module(rule->example));
  const auto reports = [&] {
    std::string all;
    for (const std::string& text : modules) {
      const OwnedResult assembled = call(spvflow_assemble, context, text);
      size_t size = 0;
      const auto* words = static_cast<const char*>(spvflow_result_output(assembled.get(), &size));
      for (const std::string& module : {text, std::string(std::string_view(words, size))})
        for (const auto function : {spvflow_check, spvflow_disassemble, spvflow_structurize})
          all += spvflow_result_text(call(function, context, module).get(), "json");
    }
    return all;
  };
  std::vector<std::string> found(4);
  {
    std::vector<std::jthread> threads;
    for (std::string& own : found) threads.emplace_back([&] { own = reports(); });
  }
  CHECK(std::ranges::count(found, reports()) == 4);
}

}  // namespace spvflow::testing
