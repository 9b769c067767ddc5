// Where the structurizer puts code, and so which invocations meet there. SPVFLOW_CASES and SPVFLOW_SEED make a longer
// or another run.

#include <set>

#include "analysis/flow/natural_loops.h"
#include "analysis/rewrite/structurize/structurizer.h"
#include "rules/engine/structurizing.h"
#include "rules/engine/verified_fixes.h"
#include "tests/support/gotos.h"
#include "tests/support/interpreter.h"
#include "tests/support/lanes.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

constexpr uint32_t invocations_together = 8;

// For each invocation and each barrier that it runs, those that it meets there. Empty unless they all end.
std::vector<std::vector<std::set<size_t>>> tangles(const std::string& module, uint32_t setting,
                                                   std::string DynamicInstance::* kind) {
  const std::vector<Trace> traces = run_invocations(module, setting, invocations_together);
  std::map<std::string, std::set<size_t>> present;
  for (size_t i = 0; i < traces.size(); ++i) {
    if (traces[i].ending == Run::Ending::Endless || traces[i].ending == Run::Ending::Undefined) return {};
    for (const DynamicInstance& instance : traces[i].instances) present[instance.*kind].insert(i);
  }
  std::vector<std::vector<std::set<size_t>>> all(traces.size());
  for (size_t i = 0; i < traces.size(); ++i)
    for (const DynamicInstance& instance : traces[i].instances) all[i].push_back(present[instance.*kind]);
  return all;
}

template <class Visit>
void visit_functions(const std::string& text, Visit visit) {
  const Document document(text);
  const Module& module = *document.modules().front();
  for (const auto& section : module.sections())
    if (section->is_function()) visit(Function(module, *section));
}

bool has_only_natural_loops(const std::string& text) {
  bool all = true;
  visit_functions(text, [&](const Function& function) { all = all && NaturalLoops::suffice_for(function.flow()); });
  return all;
}

ptrdiff_t loops_around(const std::string& text, std::string_view label) {
  ptrdiff_t count = -1;
  visit_functions(text, [&](const Function& function) {
    const Flow& flow = function.flow();
    for (const BlockId block : flow.blocks())
      if (function.name(block) == label)
        count = std::ranges::count(flow.enclosing(block), ConstructKind::Loop,
                                   [&](ConstructId id) { return flow.construct(id).kind; });
  });
  return count;
}

std::set<std::string> phis_with_one_parent(const std::string& text) {
  std::set<std::string> lines;
  for (const std::string& line : split(text, '\n'))
    if (line.find("OpPhi") != std::string::npos && std::ranges::count(line, '%') == 4) lines.insert(line);
  return lines;
}

// "a: b c" is a block that stores, and then branches to %b or %c. After "a." it does not store.
std::string sketched_module(std::string_view blocks) {
  std::string body;
  for (const std::string& block : split(blocks, ',')) {
    std::vector<std::string> words = split(block, ' ');
    std::erase(words, "");
    body += fmt::format("%{} = OpLabel\n", words[0].substr(0, words[0].size() - 1));
    if (words[0].ends_with(':')) body += "OpStore %out %one\n";
    if (words.size() == 1) body += "OpReturn\n";
    if (words.size() == 2) body += fmt::format("OpBranch %{}\n", words[1]);
    if (words.size() == 3) body += fmt::format("OpBranchConditional %cond %{} %{}\n", words[1], words[2]);
  }
  return example_module(body);
}

}  // namespace

TEST_CASE("the interpreter tells who meets at a barrier") {
  const std::string inside = R"(%input = OpVariable %in Input
%zero = OpConstant %int 0
%one = OpConstant %int 1
%main = OpFunction %void None %fn
%entry = OpLabel
%own = OpLoad %int %input
%rounds = OpBitwiseAnd %int %own %one
OpBranch %loop
%loop = OpLabel
%i = OpPhi %int %zero %entry %next %latch
%more = OpSLessThan %bool %i %rounds
OpLoopMerge %end %latch None
OpBranchConditional %more %latch %after
%latch = OpLabel
%next = OpIAdd %int %i %one
OpBranch %loop
%after = OpLabel
OpControlBarrier %one %one %zero
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd)";
  const std::string outside = replaced(inside, "OpLoopMerge %end", "OpLoopMerge %after");
  CHECK(tangles(inside, 0, &DynamicInstance::declared).at(0).at(0) == std::set<size_t>{0, 2, 4, 6});
  CHECK(tangles(outside, 0, &DynamicInstance::declared).at(0).at(0).size() == invocations_together);
  CHECK(tangles(inside, 0, &DynamicInstance::widest).at(0).at(0).size() == invocations_together);
}

TEST_CASE("after structurizing, all invocations that could meet at a barrier do") {
  require_current_tools();
  const size_t first = knob("SPVFLOW_SEED", 0);
  const size_t count = knob("SPVFLOW_CASES", 100);
  size_t compared = 0;
  for (size_t seed = first; seed < first + count; ++seed) {
    Random random(seed);
    const std::string text = lane_module(random, random.one_in(2) ? Shape::EarlyExits : Shape::Gotos);
    if (!has_only_natural_loops(text) || !can_be_run(text)) continue;
    const std::string after = structurize(Document(text), {}).fixed.text;
    INFO("seed ", seed, "\n", text, after);
    CHECK(complaint_of_tools(after) == "");
    CHECK(computes_the_same(text, after));
    for (const uint32_t setting : {1U, 77777U}) {
      const auto widest = tangles(text, setting, &DynamicInstance::widest);
      const auto declared = tangles(after, setting, &DynamicInstance::declared);
      if (widest.empty() || declared.empty() || widest[0].empty()) continue;
      ++compared;
      CHECK(declared == widest);
    }
  }
  CHECK(compared >= count / 2);
}

TEST_CASE("what a loop's own test leaves to stays outside it, and so does another loop") {
  require_current_tools();
  for (const std::string_view blocks : {
           "entry. head, head: body after, body: ret latch, latch: head, after: ret, ret.",
           "entry. head, head: latch after, latch: head ret, after: ret, ret.",
           "entry. head, head: ret latch, latch: head after, after: ret, ret.",
           "entry. head, head. test, test: body after, body: ret latch, latch: head, after: ret, ret:",
           "entry. head, head: body or, or: body after, body: ret latch, latch: head, after: ret, ret.",
           "entry. head ret, head: body after, body: ret latch, latch: head, after: ret, ret.",
           "entry. head, head: body exit, body: after more, more: ret head, exit. after, after: ret, ret.",
           "entry. head, head. test, test: body after, body: early latch, latch: head, early:, after:",
           "entry. head, head: body ret, body: found latch, latch: head, found: two, two: two after, after: ret, ret.",
           "entry. head, head: body two, body: ret head, two: again after, again: ret two, after: ret, ret.",
       }) {
    const std::string text = sketched_module(blocks);
    for (const std::string& after :
         {structurize(Document(text), {}).fixed.text, fix_all(text, {}, Safety::Unsafe).text}) {
      INFO(blocks, "\n", after);
      CHECK(complaint_of_tools(after) == "");
      CHECK(computes_the_same(text, after));
      CHECK(loops_around(after, "%after") == 0);
      CHECK(loops_around(after, "%two") <= 1);
    }
  }
}

TEST_CASE("no fix that is offered closes a loop around the code after it") {
  for (const std::string_view blocks :
       {"entry. head, head: body after, body: ret latch, latch: head, after: ret, ret.",
        "entry. head, head: latch after, latch: head ret, after: ret, ret.",
        "entry. head, head. test, test: body after, body: ret latch, latch: head, after: ret, ret."}) {
    const std::string text = sketched_module(blocks);
    const Document document(text);
    Linter linter(document, {});
    size_t offered = 0;
    for (const std::vector<Fix>& fixes : verified_fixes(linter, linter.diagnostics(), Severity::Error))
      for (const Fix& fix : fixes) {
        ++offered;
        CHECK_MESSAGE(loops_around(edited(text, edits_of(fix)), "%after") == 0, blocks, ": ", fix.title);
      }
    CHECK(offered > 0);
  }
}

// Running the blocks from one loop and switch keeps no invocations together, so it is only for nests that are too deep.
TEST_CASE("no small graph is flattened") {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 1000); ++seed) {
    Random random(seed);
    const size_t size = 4 + random.below(12);
    Graph graph;
    StructureRules rules{.targets_must_differ = random.one_in(2)};
    for (size_t block = 0; block < size; ++block) {
      const size_t targets = block + 1 == size || random.one_in(20) ? 0 : 1 + random.below(3);
      graph.nodes.push_back({std::array{Exit::Leave, Exit::Branch, Exit::Conditional, Exit::Switch}.at(targets)});
      for (size_t slot = 0; slot < targets; ++slot)
        graph.targets.add(
            BlockId(slot == 0 ? std::min(size - 1, block + 1 + random.below(2)) : 1 + random.below(size - 1)));
      graph.targets.close();
      using enum spvflow::Work;
      rules.work.push_back(random.pick(std::array{None, Plain, Plain, Convergent}));
    }
    const Flow flow(std::move(graph));
    const std::optional<Draft> draft = structurized(flow, rules);
    CHECK_MESSAGE((draft && !draft->is_flattened), "seed ", seed);
  }
}

TEST_CASE("an inner loop does not take in the outer loop's last block when that gets a new latch after it") {
  const std::string text =
      sketched_module("entry. head, head: inner ret, inner: inner last, last: exit head, exit. ret, ret:");
  const std::string after = structurize(Document(text), {}).fixed.text;
  INFO(after);
  CHECK(rules_in(after) == "");
  CHECK(loops_around(after, "%last") == 1);
  CHECK(loops_around(after, "%ret") == 0);
}

TEST_CASE("structurizing leaves no phi with one parent that the author did not write") {
  for (size_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const std::string text = goto_module(random, 4 + random.below(10));
    const std::string after = structurize(Document(text), {}).fixed.text;
    CHECK_MESSAGE(std::ranges::includes(phis_with_one_parent(text), phis_with_one_parent(after)), text, after);
  }
}

}  // namespace spvflow::testing
