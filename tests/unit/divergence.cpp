// SPVFLOW_CASES and SPVFLOW_SEED make a longer or another run.

#include <thread>

#include "analysis/base/cancellation.h"
#include "analysis/query/decorations.h"
#include "analysis/query/hover.h"
#include "rules/engine/proving.h"
#include "tests/support/interpreter.h"
#include "tests/support/lanes.h"
#include "tests/unit/testing.h"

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
  Reader reader(document);
  return fmt::format("{}", fmt::join(hover_at(reader, static_cast<uint32_t>(text.find(id + " = ")))->lines, "\n"));
}

struct Stage {
  std::string_view entry_point;
  std::string_view mode;
};
constexpr Stage compute_stage{"GLCompute", "LocalSize 64 1 1"};
constexpr Stage fragment_stage{"Fragment", "OriginUpperLeft"};

// `body` follows the first label of %main and may end in further functions. %lane differs, and %n does not.
std::string shader_with(Stage stage, std::string_view body) {
  return fmt::format(R"(; Version: 1.3
OpCapability Shader
OpCapability GroupNonUniformBallot
OpCapability GroupNonUniformArithmetic
OpCapability GroupNonUniformQuad
OpCapability GroupNonUniformShuffle
OpMemoryModel Logical GLSL450
OpEntryPoint {} %main "main" %own %ids %group %subgroup_id %flat %global
OpExecutionMode %main {}
OpDecorate %own BuiltIn SubgroupLocalInvocationId
OpDecorate %ids BuiltIn LocalInvocationId
OpDecorate %global BuiltIn GlobalInvocationId
OpDecorate %group BuiltIn WorkgroupId
OpDecorate %subgroup_id BuiltIn SubgroupId
OpDecorate %flat Flat
OpDecorate %promised Uniform
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpMemberDecorate %Buffer 1 Offset 4
OpMemberDecorate %Buffer 1 NonWritable
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 0
%float = OpTypeFloat 32
%int3 = OpTypeVector %int 3
%float2 = OpTypeVector %float 2
%float4 = OpTypeVector %float 4
%int2 = OpTypeVector %int 2
%Buffer = OpTypeStruct %int %int
%pair = OpTypeStruct %int %int
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampled = OpTypeSampledImage %image
%in = OpTypePointer Input %int
%in3 = OpTypePointer Input %int3
%local = OpTypePointer Function %int
%local_pair = OpTypePointer Function %pair
%private = OpTypePointer Private %int
%buffer_block = OpTypePointer StorageBuffer %Buffer
%buffer_int = OpTypePointer StorageBuffer %int
%resource = OpTypePointer UniformConstant %sampled
%fn = OpTypeFunction %void
%int_fn = OpTypeFunction %int %int
%pair_fn = OpTypeFunction %void %pair %local_pair
%true = OpConstantTrue %bool
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%three = OpConstant %int 3
%six = OpConstant %int 6
%size = OpConstant %int 64
%row = OpTypeArray %int %two
%local_row = OpTypePointer Function %row
%make_fn = OpTypeFunction %pair %int
%half = OpConstant %float 0.5
%uv = OpConstantComposite %float2 %half %half
%offset = OpConstantComposite %int2 %one %one
%n = OpSpecConstant %int 4
%own = OpVariable %in Input
%ids = OpVariable %in3 Input
%group = OpVariable %in3 Input
%global = OpVariable %in3 Input
%subgroup_id = OpVariable %in Input
%flat = OpVariable %in Input
%g = OpVariable %private Private
%buffer = OpVariable %buffer_block StorageBuffer
%texture = OpVariable %resource UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%x = OpVariable %local Function
%both = OpVariable %local_pair Function
%cells = OpVariable %local_row Function
%lane = OpLoad %int %own
%promised = OpCopyObject %int %lane
%some = OpULessThan %bool %lane %two
%all = OpULessThan %bool %n %two
{}
OpFunctionEnd
)",
                     stage.entry_point, stage.mode, replaced(std::string(body), "; ", "\n"));
}

constexpr std::string_view identity_function =
    "; OpFunctionEnd; %same = OpFunction %int None %int_fn; %p = OpFunctionParameter %int; %start = OpLabel; OpReturnValue %p";

std::string if_then(std::string_view condition, std::string_view arm) {
  return fmt::format(
      "OpSelectionMerge %merge None; OpBranchConditional {} %then %merge; %then = OpLabel; {}; %merge = OpLabel; ",
      condition, arm);
}

// Counts %i up while it is below `bound`.
std::string loop_until(std::string_view bound, std::string_view body = "OpNop") {
  return fmt::format(
      "OpBranch %before; %before = OpLabel; OpBranch %loop; %loop = OpLabel; %i = OpPhi %int %zero %before %next %latch; "
      "%fixed = OpIAdd %int %n %one; %more = OpULessThan %bool %i {}; OpLoopMerge %done %latch None; OpBranchConditional %more %body %done; "
      "%body = OpLabel; {}; OpBranch %latch; %latch = OpLabel; %next = OpIAdd %int %i %one; OpBranch %loop; %done = OpLabel; ",
      bound, body);
}

// "warning", "hint" or nothing.
std::string severity_in(const std::string& text, std::string_view rule) {
  CHECK_MESSAGE(rules_in(text) == "", findings_in(text));
  const auto is_found = [&](Severity least) { return std::ranges::count(split(rules_in(text, least), ' '), rule) > 0; };
  return is_found(Severity::Warning) ? "warning" : is_found(Severity::Hint) ? "hint" : "";
}

// The module after each fix of the rule's first finding, by title.
std::map<std::string, std::string> fixed_versions(const std::string& text, std::string_view rule) {
  const Document document(text);
  Linter linter(document, {});
  const auto& all = linter.diagnostics();
  const auto found = std::ranges::find(all, rule, [](const Diagnostic& diagnostic) { return diagnostic.rule().name; });
  std::map<std::string, std::string> versions;
  if (found == all.end()) return versions;
  for (const auto fixes = proved_fixes(linter, {found, found + 1}); const Fix& fix : fixes[0]) {
    CHECK(fix.safety == Safety::ChangesBehaviour);
    versions[replaced(fix.title, " (changes behaviour)", "")] = edited(text, edits_of(fix));
  }
  return versions;
}

template <class Test>
void for_each_lane_module(size_t usual_count, Test test) {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", usual_count); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Shape shape = seed % 3 == 2 ? Shape::Gotos : Shape::Structured;
    const std::string text = lane_module(random, shape);
    CAPTURE(text);
    test(random, text, shape);
  }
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
    Reader reader(document);
    for (int edits = 0; edits < 6; ++edits) {
      const std::string now = document.text().whole();
      const Document fresh(now);
      Reader fresh_reader(fresh);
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
    Reader undisturbed(document);
    Reader reader(document);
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
  CHECK(linter.functions_traced() == 2);
  const auto at = static_cast<uint32_t>(text.rfind("%p"));
  document.replace({at, at + 2}, "%n");
  CHECK(rendered(linter) == "");
  CHECK(linter.functions_traced() == 3);
}

TEST_CASE("a module is not analysed if it has no barrier or derivative that some could miss") {
  for (const std::string ending : {"OpReturn", "OpControlBarrier %two %two %zero; OpReturn"}) {
    const Document document(
        shader_with(compute_stage, "%c = OpULessThan %bool %lane %two; " + if_then("%c", "OpBranch %merge") + ending));
    Linter linter(document, {});
    CHECK(rendered(linter) == "");
    CHECK(linter.functions_traced() == 0);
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
    if (linter.functions_traced() > 0) return;
    ++spared;
    Divergence divergence;
    divergence.refresh(*document.modules()[0]);
    for (const auto& [inst, company] : divergence.gatherings())
      CHECK(!divergence.differs(company, {divergence::Scope::Workgroup, divergence::Evidence::Possible}));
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
      {"%v = OpLoad %int %flat", by_quad},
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

TEST_CASE("a barrier is a warning where the ids part invocations, and a hint where memory may") {
  const std::string barrier = "OpControlBarrier %two %two %zero";
  const auto under = [&](const std::string& value) {
    return value + "; %c = OpULessThan %bool %v %two; " + if_then("%c", barrier + "; OpBranch %merge");
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {if_then("%some", "OpReturn") + barrier + "; ", "warning"},
      {if_then("%some", "OpUnreachable") + barrier + "; ", ""},
      {if_then("%some", "OpBranch %merge") + barrier + "; ", ""},
      {if_then("%some", "OpControlBarrier %three %three %zero; OpBranch %merge"), ""},
      {loop_until("%lane", barrier), "warning"},
      {loop_until("%lane") + barrier + "; ", ""},
      {loop_until("%n", barrier), ""},
      {"OpBranch %loop; %loop = OpLabel; %i = OpPhi %int %zero %entry %next %latch; %next = OpIAdd %int %i %one; %skip = OpIEqual %bool %i %lane; "
       "OpLoopMerge %done %latch None; OpBranchConditional %skip %latch %body; %body = OpLabel; " +
           barrier +
           "; %last = OpULessThan %bool %n %i; OpBranchConditional %last %done %latch; %latch = OpLabel; OpBranch %loop; %done = OpLabel; ",
       "warning"},
      {under("%v = OpGroupNonUniformBroadcastFirst %int %three %lane"), "warning"},
      {under("%at = OpAccessChain %buffer_int %buffer %zero; %v = OpLoad %int %at"), "hint"},
      {under("%w = OpLoad %int3 %group; %v = OpCompositeExtract %int %w 0"), ""}};
  for (const auto& [body, expected] : cases)
    CHECK_MESSAGE(severity_in(shader_with(compute_stage, body + "OpReturn"), "divergent-barrier") == expected, body);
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

TEST_CASE("a workgroup of one invocation cannot diverge, unless a larger one shares its code") {
  const std::string text =
      shader_with({"GLCompute", "LocalSize 1 1 1"},
                  if_then("%some", "OpControlBarrier %two %two %zero; OpBranch %merge") + "OpReturn");
  CHECK(severity_in(text, "divergent-barrier") == "");
  const std::string shared =
      replaced(text, "OpExecutionMode",
               "OpEntryPoint GLCompute %wide \"wide\" %own\nOpExecutionMode %wide LocalSize 8 1 1\nOpExecutionMode") +
      "%wide = OpFunction %void None %fn\n%start = OpLabel\n%r = OpFunctionCall %void %work\nOpReturn\nOpFunctionEnd\n"
      "%lone = OpFunction %void None %fn\n%begin = OpLabel\n%s = OpFunctionCall %void %work\nOpReturn\nOpFunctionEnd\n";
  CHECK(severity_in(
            replaced(replaced(replaced(shared, "%main = ", "%work = "), "%main", "%lone"), "\"main\"", "\"lone\""),
            "divergent-barrier") == "warning");
}

TEST_CASE("one return before several barriers is one warning, and so is one kill before several derivatives") {
  const std::string barrier = "OpControlBarrier %two %two %zero; ";
  const std::string barriers =
      shader_with(compute_stage, if_then("%some", "OpReturn") + barrier + barrier + "OpReturn");
  CHECK(rules_in(barriers, Severity::Warning) == "divergent-barrier");
  CHECK(findings_in(barriers) == Containing{"the same holds here"});
  const std::string slopes = "%a = OpDPdx %float %half; %b = OpDPdy %float %half; ";
  CHECK(rules_in(shader_with(fragment_stage, if_then("%some", "OpKill") + slopes + "OpReturn"), Severity::Warning) ==
        "divergent-derivative");
}

TEST_CASE("a derivative minds only its quad, and kills but not demotions") {
  const std::string slope = "%slope = OpDPdx %float %half; ";
  const std::string killer = "; OpFunctionEnd; %discard = OpFunction %void None %fn; %start = OpLabel; OpKill";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {if_then("%some", slope + "OpBranch %merge") + "OpReturn", "warning"},
      {"%v = OpLoad %int %flat; %c = OpULessThan %bool %v %two; " + if_then("%c", slope + "OpBranch %merge") +
           "OpReturn",
       ""},
      {if_then("%all", "OpKill") + slope + "OpReturn", ""},
      {slope + if_then("%some", "OpKill") + "OpReturn", ""},
      {if_then("%some", "%r = OpFunctionCall %void %discard; OpBranch %merge") + slope + "OpReturn" + killer,
       "warning"},
      {if_then("%some", "%r = OpFunctionCall %void %discard; OpUnreachable") + slope + "OpReturn" + killer, "warning"}};
  for (const auto& [body, expected] : cases)
    CHECK_MESSAGE(severity_in(shader_with(fragment_stage, body), "divergent-derivative") == expected, body);
}

TEST_CASE("notes lead from a callee's barrier through its caller to the source") {
  const std::string text = shader_with(
      compute_stage,
      "OpStore %g %lane; %r = OpFunctionCall %int %fetch %n; %c = OpULessThan %bool %r %two; " +
          if_then("%c", "%w = OpFunctionCall %void %wait; OpBranch %merge") +
          "OpReturn; OpFunctionEnd; %fetch = OpFunction %int None %int_fn; %p = OpFunctionParameter %int; %start = OpLabel; "
          "%got = OpLoad %int %g; OpReturnValue %got; OpFunctionEnd; "
          "%wait = OpFunction %void None %fn; %only = OpLabel; OpControlBarrier %two %two %zero; OpReturn");
  const Document document(text);
  Linter linter(document, {});
  REQUIRE(linter.diagnostics().size() == 1);
  std::string notes;
  for (const Note& note : linter.diagnostics()[0].finding->notes) notes += note.message + "\n";
  CHECK(notes == R"(%wait is called here
invocations go different ways on %c
%c depends on %r
%r is the result of %fetch
%g goes into this call of %fetch
%g is written here
%lane is read from %own, the built-in SubgroupLocalInvocationId
)");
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
  Reader reader(document);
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

TEST_CASE("the fixes of a derivative give valid modules without the finding") {
  const auto sampled = [](std::string_view operands) {
    return fmt::format("%t = OpLoad %sampled %texture; %texel = OpImageSampleImplicitLod %float4 %t %uv{}; ", operands);
  };
  const auto titles_for = [](const std::string& body) {
    std::string titles;
    for (const auto& [title, fixed] : fixed_versions(shader_with(fragment_stage, body), "divergent-derivative")) {
      titles += title + ";";
      CHECK_MESSAGE(severity_in(fixed, "divergent-derivative") == "", fixed);
      CHECK_MESSAGE(complaint_of_tools(fixed) == "", fixed);
    }
    return titles;
  };
  require_current_tools();
  CHECK(titles_for(if_then("%some", sampled(" Bias|ConstOffset %half %offset") + "OpBranch %merge") + "OpReturn") ==
        "Move %texel before the branch in %entry;Sample at level of detail 0;");
  CHECK(
      titles_for(if_then("%some", "OpKill") + "%v = OpPhi %int %n %entry; " + sampled("") + "OpReturn") ==
      "Demote to a helper invocation in place of OpKill;Move %texel before the branch in %entry;Sample at level of detail 0;");
  // The variable would not yet hold what it holds at the load.
  CHECK(
      titles_for(
          if_then(
              "%some",
              "OpStore %x %n; %v = OpLoad %int %x; %f = OpConvertUToF %float %v; %slope = OpDPdx %float %f; OpBranch %merge") +
          "OpReturn") == "");
  CHECK(titles_for(
            if_then("%some", "%r = OpFunctionCall %void %discard; OpBranch %merge") +
            "OpStore %x %n; %v = OpLoad %int %x; %f = OpConvertUToF %float %v; %slope = OpDPdx %float %f; OpReturn; "
            "OpFunctionEnd; %discard = OpFunction %void None %fn; %start = OpLabel; OpKill") ==
        "Demote to a helper invocation in place of OpKill;");
}

TEST_CASE("a read is a warning if nothing can be stored first, and a hint if something can") {
  const std::string read = "%v = OpLoad %int %x; OpStore %g %v; ";
  const std::string store = "OpStore %x %n; ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {read + store, "warning"},
      {store + read, ""},
      {if_then("%all", store + "OpBranch %merge") + read, "hint"},
      {if_then("%all", store + "OpReturn") + read, "warning"},
      {if_then("%true", store + "OpBranch %merge") + read, ""},
      {"OpSelectionMerge %merge None; OpBranchConditional %all %then %else; %then = OpLabel; " + store +
           "OpBranch %merge; %else = OpLabel; " + store + "OpBranch %merge; %merge = OpLabel; " + read,
       ""},
      {loop_until("%n", read + store + "OpNop"), "warning"},
      {loop_until("%n", if_then("%all", read + "OpBranch %merge") + store + "OpNop"), "hint"},
      {"%left = OpAccessChain %local %both %zero; %v = OpLoad %int %left; OpStore %g %v; ", "warning"},
      {"%left = OpAccessChain %local %both %zero; OpStore %left %n; %v = OpLoad %pair %both; ", ""},
      {"%v = OpLoad %pair %both; %w = OpCompositeInsert %pair %n %v 0; OpStore %both %w; ", ""},
      {"OpCopyMemory %x %g; " + read, ""}};
  for (const auto& [body, expected] : cases)
    CHECK_MESSAGE(severity_in(shader_with(compute_stage, body + "OpReturn"), "uninitialized-read") == expected, body);
}

TEST_CASE(
    "moving a barrier or adding an initialiser keeps every run that had a meaning, and the command line does neither") {
  size_t tried = 0;
  for_each_lane_module(40, [&](Random& /*random*/, const std::string& written, Shape shape) {
    if (shape == Shape::Gotos) return;
    const std::string text = replaced(written, "Function %one", "Function");
    for (const char* rule : {"divergent-barrier", "uninitialized-read"})
      for (const auto& [title, fixed] : fixed_versions(text, rule)) {
        ++tried;
        CHECK_MESSAGE(computes_the_same(text, fixed), title);
      }
  });
  CHECK(tried > 10);
  for (const char* rule : {"divergent-barrier", "divergent-derivative", "uninitialized-read"})
    CHECK(fix_all(example_of(rule), {}, Safety::Unsafe).text == example_of(rule));
}

}  // namespace spvflow::testing
