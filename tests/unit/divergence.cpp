// What is said to differ between invocations.

#include <thread>

#include "analysis/base/cancellation.h"
#include "analysis/query/highlighting.h"
#include "analysis/query/hover.h"
#include "tests/support/interpreter.h"
#include "tests/unit/lane_shaders.h"

namespace spvflow::testing {
namespace {

struct Agreement {
  size_t divergent_blocks = 0;
  size_t uniform_blocks = 0;
  size_t uniform_values = 0;
};

bool agree(const Trace& a, const Trace& b, const std::string& id) {
  if (!a.values.contains(id) || !b.values.contains(id)) return true;
  const auto& others = b.values.at(id);
  return std::ranges::all_of(a.values.at(id), [&](const auto& taken) {
    return !others.contains(taken.first) || others.at(taken.first) == taken.second;
  });
}

// Without declared loops the interpreter cannot tell moments apart, so only values that all compute are compared.
void compare_with_runs(const Module& module, Divergence& divergence, std::span<const Trace> traces, Shape shape,
                       Agreement& counts) {
  for (const auto& section : module.sections()) {
    const Function function(module, *section);
    for (const BlockId block : function.blocks()) {
      const std::string label = function.name(block);
      const auto visits = [&](const Trace& trace) { return trace.visits.contains(label) ? trace.visits.at(label) : 0; };
      const bool is_uniform = divergence.is_uniform(*section, block);
      const bool ran_alike = std::ranges::count(traces, visits(traces[0]), visits) == std::ssize(traces);
      CHECK_MESSAGE((ran_alike || !is_uniform), label);
      counts.divergent_blocks += ran_alike ? 0 : 1;
      counts.uniform_blocks += is_uniform && visits(traces[0]) > 0 ? 1 : 0;
      for (const Inst inst : function.block(block).after_label()) {
        const std::optional<divergence::Subject> value = divergence.value(*section, inst.result());
        if (!value || function.model().type(inst.type()).is_pointer() || (shape == Shape::Gotos && !is_uniform) ||
            divergence.verdict(*value))
          continue;
        const std::string id = function.name(inst.result());
        ++counts.uniform_values;
        CHECK_MESSAGE(
            std::ranges::all_of(
                traces, [&](const Trace& trace) { return agree(traces[0], trace, id) && agree(traces[1], trace, id); }),
            id);
      }
    }
  }
}

// The hover at each definition, and the inlay hints.
std::string all_that_is_shown(Reader& reader) {
  const std::string text = reader.document.text().whole();
  std::string shown;
  for (const std::string_view opcode : {" = OpLabel", " = OpPhi"})
    for (size_t at = text.find(opcode); at != std::string::npos; at = text.find(opcode, at + 1))
      if (const std::optional<Hover> hover = hover_at(reader, static_cast<uint32_t>(at - 1)))
        shown += fmt::format("{}\n", fmt::join(hover->lines, "\n"));
  for (const Inlay& inlay : inlays_in(reader, {0, static_cast<uint32_t>(text.size())}))
    shown += inlay.text + ": " + inlay.tooltip + "\n";
  return shown;
}

std::string hover_of(const std::string& text, const std::string& id) {
  const Document document(text);
  FlowCache flows(document);
  Reader reader(flows);
  return fmt::format("{}", fmt::join(hover_at(reader, static_cast<uint32_t>(text.find(id + " = ")))->lines, "\n"));
}

}  // namespace

TEST_CASE("nothing that is called uniform differs when several invocations run") {
  Agreement counts;
  for_each_lane_module(80, [&](Random& random, const std::string& text, Shape shape) {
    const Document document(text);
    Divergence divergence;
    divergence.refresh(*document.modules()[0]);
    for (int settings = 0; settings < 3; ++settings) {
      const std::vector<Trace> traces = run_invocations(text, static_cast<uint32_t>(random.below(100'000)), 4);
      REQUIRE(std::ranges::count(traces, Run::Ending::Undefined, &Trace::ending) == 0);
      if (std::ranges::count(traces, Run::Ending::Endless, &Trace::ending) > 0) break;
      compare_with_runs(*document.modules()[0], divergence, traces, shape, counts);
    }
  });
  CHECK(counts.divergent_blocks > 100);
  CHECK(counts.uniform_blocks > 500);
  CHECK(counts.uniform_values > 2000);
}

TEST_CASE("after edits anywhere, what is said of divergence equals a fresh open") {
  const std::vector<std::pair<std::string, std::string>> changes = {
      {"%int %input", "%int %g"},  {"%int %g", "%int %input"},     {"OpStore %g", "OpStore %h"},
      {"OpKill", "OpUnreachable"}, {"OpReturnValue %n", "OpKill"}, {" %n\n", " %two\n"},
      {"%int %f0", "%int %f1"},    {"%f0 = ", "%f9 = "},           {"%f1 = ", "%f0 = "},
      {"SampleId", "FrontFacing"}, {"OpBranch ", "OpBrnch "},      {"OpControlBarrier", "; "}};
  for_each_lane_module(20, [&](Random& random, const std::string& text, Shape /*shape*/) {
    Document document(text);
    Linter linter(document, {});
    Reader reader(linter.flows());
    for (int edits = 0; edits < 6; ++edits) {
      const std::string now = document.text().whole();
      const Document fresh(now);
      FlowCache fresh_reader_flows(fresh);
      Reader fresh_reader(fresh_reader_flows);
      CHECK(rendered(linter) == findings_in(now));
      CHECK(all_that_is_shown(reader) == all_that_is_shown(fresh_reader));
      const auto [from, to] = random.pick(changes);
      const size_t at = std::min(now.find(from, random.below(now.size())), now.rfind(from));
      if (at != std::string::npos)
        document.replace({static_cast<uint32_t>(at), static_cast<uint32_t>(at + from.size())}, to);
    }
  });
}

TEST_CASE("a hover that is cancelled at any point spoils no later one") {
  for_each_lane_module(20, [&](Random& random, const std::string& text, Shape /*shape*/) {
    const Document document(text);
    FlowCache undisturbed_flows(document);
    Reader undisturbed(undisturbed_flows);
    FlowCache flows(document);
    Reader reader(flows);
    std::stop_source stop;
    {
      const std::jthread stopper([&stop, turns = random.below(3000)] {
        for (size_t turn = 0; turn < turns; ++turn) std::this_thread::yield();
        stop.request_stop();
      });
      const Cancellable until(stop.get_token());
      all_that_is_shown(reader);
    }
    CHECK(all_that_is_shown(reader) == all_that_is_shown(undisturbed));
  });
}

TEST_CASE("an edit in a callee reaches the caller's barrier, and only that callee is traced again") {
  const std::string text =
      shader_with(compute_stage, "%r = OpFunctionCall %int %same %lane; %c = OpULessThan %bool %r %two; " +
                                     if_then("%c", "OpControlBarrier %two %two %zero; OpBranch %merge") + "OpReturn" +
                                     std::string(identity_function));
  Document document(text);
  Linter linter(document, {});
  CHECK(rendered(linter) == Containing{"warning[divergent-barrier]"});
  CHECK(linter.flows().functions_traced() == 2);
  const auto at = static_cast<uint32_t>(text.rfind("%p"));
  document.replace({at, at + 2}, "%n");
  CHECK(rendered(linter) == "");
  CHECK(linter.flows().functions_traced() == 3);
}

TEST_CASE("a module is not analysed if it has no barrier or derivative that some could miss") {
  for (const std::string ending : {"OpReturn", "OpControlBarrier %two %two %zero; OpReturn"}) {
    const Document document(
        shader_with(compute_stage, "%c = OpULessThan %bool %lane %two; " + if_then("%c", "OpBranch %merge") + ending));
    Linter linter(document, {});
    CHECK(rendered(linter) == "");
    CHECK(linter.flows().functions_traced() == 0);
  }
}

TEST_CASE("a module is analysed if invocations may miss one of its barriers") {
  size_t spared = 0;
  for_each_lane_module(150, [&](Random& random, std::string text, Shape /*shape*/) {
    text = replaced(text, "OpControlBarrier", ";OpControlBarrier");
    const size_t label = text.find("OpLabel", random.below(text.size()));
    const size_t end = std::min(text.find("OpReturn", label), text.find("OpFunctionCall", label));
    if (end == std::string::npos) return;
    text.insert(text.rfind('\n', end) + 1, "OpControlBarrier %two %two %zero\n");
    const Document document(text);
    Linter linter(document, {});
    linter.diagnostics();
    if (linter.flows().functions_traced() > 0) return;
    ++spared;
    Divergence divergence;
    divergence.refresh(*document.modules()[0]);
    for (const auto& [inst, active_set] : divergence.convergent_ops())
      CHECK(!divergence.differs(active_set, {divergence::Scope::Workgroup, divergence::Evidence::Possible}));
  });
  CHECK(spared > 5);
}

TEST_CASE("values differ at the scope that their source gives") {
  const std::string uniform = "Uniform: the same";
  const std::string differs = "Differs between invocations";
  const std::string by_subgroup = "Differs between subgroups, but not within one";
  const std::string by_quad = "Differs between quads, but not within one";
  const std::string left =
      "%left = OpAccessChain %local %both %zero; %right = OpAccessChain %local %both %one; OpStore %left %lane; OpStore %right %n; ";
  const std::string ids =
      "%gs = OpLoad %int3 %global; %ls = OpLoad %int3 %ids; %gx = OpCompositeExtract %int %gs 0; "
      "%lx = OpCompositeExtract %int %ls 0; ";
  const std::string swapped = ids + "%yx = OpVectorShuffle %int2 %gs %gs 1 0; %f = OpConvertUToF %float2 %yx; ";
  const std::string row =
      "%first = OpAccessChain %local %cells %zero; %second = OpAccessChain %local %cells %one; "
      "%any = OpAccessChain %local %cells %n; OpStore %second %n; ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"%v = OpIAdd %int %n %one", uniform},
      {swapped + "%v = OpCompositeExtract %float %f 0", uniform},
      {swapped + "%v = OpCompositeExtract %float %f 1", differs},
      {swapped + "%d = OpDot %float %f %f; %s = OpVectorTimesScalar %float2 %f %d; %v = OpCompositeExtract %float %s 0",
       differs},
      {"%w = OpCompositeInsert %int2 %lane %offset 0; %v = OpCompositeExtract %int %w 1", uniform},
      {"%w = OpCompositeInsert %int2 %lane %offset 0; %v = OpCompositeExtract %int %w 0", differs},
      {ids + "%v = OpISub %int %gx %lx", uniform},
      {ids + "%v = OpISub %int3 %gs %ls", uniform},
      {ids + "%v = OpIAdd %int %gx %lx", differs},
      {ids + "%ly = OpCompositeExtract %int %ls 1; %v = OpISub %int %gx %ly", differs},
      {ids + "OpStore %x %gx; %w = OpLoad %int %x; %v = OpUDiv %int %w %size", uniform},
      {ids + "%v = OpShiftRightLogical %int %gx %six", uniform},
      {ids + "%v = OpShiftRightLogical %int %gx %three", differs},
      {ids + "%v = OpUDiv %int %gx %six", differs},
      {ids + "%w = OpIAdd %int %gx %one; %v = OpUDiv %int %w %size", differs},
      {ids + "OpStore %x %gx; " + if_then("%all", "OpStore %x %lane; OpBranch %merge") +
           "%w = OpLoad %int %x; %v = OpISub %int %w %lx",
       differs},
      {"%v = OpGroupNonUniformShuffle %int %three %n %lane", uniform},
      {"%v = OpGroupNonUniformShuffleXor %int %three %n %lane", uniform},
      {"%v = OpGroupNonUniformShuffle %int %three %lane %lane", differs},
      {"%w = OpIAddCarry %pair %lane %n; %v = OpCompositeExtract %int %w 1", differs},
      {row + "OpStore %first %lane; %v = OpLoad %int %first", differs},
      {row + "OpStore %first %lane; %v = OpLoad %int %second", uniform},
      {row + "OpStore %first %lane; %v = OpLoad %int %any", "May differ"},
      {row + "OpStore %any %lane; %v = OpLoad %int %second", "May differ"},
      {"%v = OpIAdd %int %n %lane", differs + ": it depends on %own, the built-in SubgroupLocalInvocationId."},
      {"%v = OpLoad %int3 %group", uniform},
      {"%v = OpLoad %int %subgroup_id", by_subgroup},
      {"%v = OpLoad %int %flat", "Differs between primitives, but not within one"},
      {"%w = OpLoad %int3 %ids; %v = OpCompositeExtract %int %w 0", differs},
      {"%w = OpLoad %int3 %ids; %v = OpCompositeExtract %int %w 1", uniform},
      {"%v = OpIAdd %int %promised %one", by_subgroup},
      {"%v = OpGroupNonUniformBroadcastFirst %int %three %lane", by_subgroup},
      {"%v = OpGroupNonUniformBroadcastFirst %int %three %n", uniform},
      {"%v = OpGroupNonUniformQuadBroadcast %int %three %lane %zero", by_quad},
      {"%v = OpGroupNonUniformIAdd %int %three Reduce %lane", by_subgroup},
      {"%v = OpGroupNonUniformIAdd %int %three InclusiveScan %n", differs},
      {"%v = OpGroupNonUniformElect %bool %three", differs},
      {"%at = OpAccessChain %buffer_int %buffer %zero; %v = OpLoad %int %at", "May differ between invocations"},
      {"%at = OpAccessChain %buffer_int %buffer %one; %v = OpLoad %int %at", uniform},
      {"%at = OpAccessChain %buffer_int %buffer %zero; %v = OpAtomicIAdd %int %at %one %zero %one", differs},
      {"OpStore %g %lane; %v = OpLoad %int %g", differs},
      {"OpStore %g %lane; OpStore %g %n; %v = OpLoad %int %g", uniform},
      {left + "%v = OpLoad %int %left", differs},
      {left + "%v = OpLoad %int %right", uniform},
      {"%w = OpFunctionCall %int %same %lane; %v = OpFunctionCall %int %same %n", uniform},
      {"%w = OpFunctionCall %int %same %n; %v = OpFunctionCall %int %same %lane", differs},
      {if_then("%some", "OpBranch %merge") + "%v = OpPhi %int %zero %entry %one %then",
       differs + ": it depends on the branch in %entry, on %some"},
      {if_then("%some", "OpBranch %merge") + "%v = OpPhi %int %n %entry %n %then", uniform},
      {if_then("%all", "OpBranch %merge") + "%v = OpPhi %int %zero %entry %one %then", uniform},
      {"OpStore %x %n; " + if_then("%some", "OpStore %x %one; OpBranch %merge") + "%v = OpLoad %int %x", differs},
      {loop_until("%lane", "%v = OpIAdd %int %i %one") + "OpNop", uniform},
      {loop_until("%lane") + "%v = OpIAdd %int %i %one", differs},
      {loop_until("%lane") + "%v = OpIAdd %int %fixed %one", uniform},
      {if_then("%some", "OpReturn") + loop_until("%n") + "%v = OpIAdd %int %i %one", uniform}};
  for (const auto& [body, expected] : cases)
    CHECK_MESSAGE(hover_of(shader_with(compute_stage, body + "; OpReturn" + std::string(identity_function)), "%v") ==
                      Containing{expected},
                  body);
}

TEST_CASE("a quad shares its sample and its layer of a workgroup, and a patch its inputs") {
  const std::string by_quad = "Differs between quads";
  const std::string depth = "%w = OpLoad %int3 %ids; %v = OpCompositeExtract %int %w 2; OpReturn";
  CHECK(hover_of(shader_with({"GLCompute", "LocalSize 4 4 4"}, depth), "%v") == Containing{by_quad});
  CHECK(hover_of(shader_with({"GLCompute", "LocalSize 3 1 4"}, depth), "%v") ==
        Containing{"Differs between invocations"});
  CHECK(hover_of(replaced(shader_with(fragment_stage, "OpReturn"), "SubgroupLocalInvocationId", "SampleId"), "%lane") ==
        Containing{by_quad});
  const std::string patch =
      shader_with({"TessellationControl", "OutputVertices 3"}, "%v = OpLoad %int %flat; OpReturn");
  CHECK(hover_of(patch, "%v") == Containing{"Uniform"});
}

TEST_CASE("the members of a struct stay apart through a call, by value and by pointer") {
  const std::string text = shader_with(
      compute_stage,
      "%made = OpCompositeConstruct %pair %lane %n; %r = OpFunctionCall %void %copy %made %both; %got = OpLoad %pair %both; "
      "%first = OpCompositeExtract %int %got 0; %second = OpCompositeExtract %int %got 1; OpReturn; OpFunctionEnd; "
      "%copy = OpFunction %void None %pair_fn; %from = OpFunctionParameter %pair; %to = OpFunctionParameter %local_pair; "
      "%start = OpLabel; OpStore %to %from; OpReturn");
  CHECK(hover_of(text, "%first") == Containing{"Differs between invocations"});
  CHECK(hover_of(text, "%second") == Containing{"Uniform"});
}

TEST_CASE("the members of a result stay apart") {
  const std::string text = shader_with(
      compute_stage,
      "%got = OpFunctionCall %pair %make %lane; %first = OpCompositeExtract %int %got 0; %second = OpCompositeExtract %int %got 1; "
      "OpReturn; OpFunctionEnd; %make = OpFunction %pair None %make_fn; %p = OpFunctionParameter %int; %start = OpLabel; "
      "%made = OpCompositeConstruct %pair %p %n; OpReturnValue %made");
  CHECK(hover_of(text, "%first") == Containing{"Differs between invocations"});
  CHECK(hover_of(text, "%second") == Containing{"Uniform"});
}

TEST_CASE("a block's hover names its branches and what parts the invocations, and an inlay hint marks that branch") {
  const std::string text =
      shader_with(compute_stage, if_then("%some", "OpBranch %merge") + loop_until("%n") + "OpReturn");
  CHECK(hover_of(text, "%then") ==
        Containing{
            "Control dependent on: %entry (if %some is true)\nDivergent: invocations part at the branch in %entry, on "
            "%some. That depends on %own, the built-in SubgroupLocalInvocationId."});
  CHECK(hover_of(text, "%merge") ==
        Containing{"Control dependent on: no branch\nUniform: all invocations reach it together."});
  CHECK(hover_of(text, "%loop") == Containing{"Control dependent on: %loop (if %more is true)\nUniform"});
  const Document document(text);
  FlowCache flows(document);
  Reader reader(flows);
  std::vector<Inlay> inlays = inlays_in(reader, {0, static_cast<uint32_t>(text.size())});
  std::erase_if(inlays, [](const Inlay& inlay) { return inlay.kind != Inlay::Kind::Divergence; });
  REQUIRE(inlays.size() == 1);
  CHECK(inlays[0].text == "divergent");
  CHECK(inlays[0].offset == text.find(" %then %merge"));
  const std::string json = spvflow({"cfg", "--format", "json", "-"}, text).output;
  for (const std::string& line : split(json, '\n'))
    if (line.find("\"line\"") != std::string::npos)
      CHECK(line ==
            Containing{line.find(R"("id":"%then")") == std::string::npos ? "\"uniform\":true" : "\"uniform\":false"});
}

}  // namespace spvflow::testing
