// Races, indices out of bounds and unset reads, and what else a run of every invocation adds to findings and hovers.

#include "analysis/flow/lockstep/workgroups.h"
#include "analysis/query/hover.h"
#include "rules/engine/verified_fixes.h"
#include "tests/unit/lane_shaders.h"

namespace spvflow::testing {
namespace {

// `body` follows the first label of %main, and may end in further functions. %own and %beside point into %tile, which
// every invocation has set at %own before a barrier. %u is the same for all invocations, and %v is not; neither is
// known.
std::string tile_shader(const std::string& body) {
  return fmt::format(R"(OpCapability Shader
OpCapability GroupNonUniform
OpCapability SplitBarrierEXT
OpExtension "SPV_EXT_split_barrier"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index %noise %tile %spare %sink
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 0
%fn = OpTypeFunction %void
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%three = OpConstant %int 3
%sixteen = OpConstant %int 16
%half = OpConstant %int 32
%size = OpConstant %int 64
%sync = OpConstant %int 264
%release = OpConstant %int 260
%acquire = OpConstant %int 258
%n = OpSpecConstant %int 4
%u = OpSpecConstantTrue %bool
%w = OpSpecConstantTrue %bool
%row = OpTypeArray %int %size
%shared = OpTypePointer Workgroup %row
%cell = OpTypePointer Workgroup %int
%in = OpTypePointer Input %int
%private = OpTypePointer Private %int
%index = OpVariable %in Input
%noise = OpVariable %in Input
%tile = OpVariable %shared Workgroup
%spare = OpVariable %shared Workgroup
%sink = OpVariable %private Private
%main = OpFunction %void None %fn
%entry = OpLabel
%lane = OpLoad %int %index
%any = OpLoad %int %noise
%v = OpULessThan %bool %any %two
%pair = OpBitwiseXor %int %lane %one
%own = OpAccessChain %cell %tile %lane
%beside = OpAccessChain %cell %tile %pair
OpStore %own %lane
OpControlBarrier %two %two %sync
{}
OpFunctionEnd
)",
                     replaced(body, "; ", "\n"));
}

const std::string tile_write = "OpStore %own %lane; ";
const std::string tile_read = "%got = OpLoad %int %beside; OpStore %sink %got; ";
const std::string tile_barrier = "OpControlBarrier %two %two %sync; ";

// `name` tells its labels from those of others.
std::string if_else(std::string_view name, std::string_view condition, std::string_view yes, std::string_view no = "") {
  return fmt::format(
      "OpSelectionMerge %{0}_merge None; OpBranchConditional {1} %{0}_yes %{0}_no; %{0}_yes = OpLabel; {2}OpBranch %{0}_merge; "
      "%{0}_no = OpLabel; {3}OpBranch %{0}_merge; %{0}_merge = OpLabel; ",
      name, condition, yes, no);
}

// "warning[rule]" for each finding.
std::string tile_findings(const std::string& text) {
  const Document document(text);
  Linter linter(document, {});
  std::vector<std::string> all;
  for (const Diagnostic& one : linter.diagnostics())
    all.push_back(fmt::format("{}[{}]", name_of(one.severity), one.rule().name));
  return fmt::format("{}", fmt::join(all, " "));
}

void check_tile_shaders(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [body, expected] : cases)
    CHECK_MESSAGE(tile_findings(tile_shader(body + "OpReturn")) == expected, body);
}

std::string tile_hover(const std::string& body, const std::string& id) {
  const std::string text = tile_shader(body + "OpReturn");
  const Document document(text);
  FlowCache flows(document);
  Reader reader(flows);
  return fmt::format("{}\n", fmt::join(hover_at(reader, static_cast<uint32_t>(text.find(id + " = ")))->lines, "\n"));
}

}  // namespace

TEST_CASE("only a barrier that both invocations wait at orders two accesses") {
  const std::string race = "warning[workgroup-race]";
  const std::string subgroup_barrier = "OpControlBarrier %three %three %sync; ";
  const std::string far_read =
      "%far = OpBitwiseXor %int %lane %half; %at = OpAccessChain %cell %tile %far; %got = OpLoad %int %at; ";
  const std::string arrive = "OpControlBarrierArriveEXT %two %two %release; ";
  const std::string wait = "OpControlBarrierWaitEXT %two %two %acquire; ";
  const std::string add = "%sum = OpAtomicIAdd %int %beside %two %zero %one; ";
  check_tile_shaders({{tile_write + tile_read, race},
                      {tile_read + tile_write, race},
                      {tile_write + tile_barrier + tile_read, ""},
                      {tile_write + "OpMemoryBarrier %two %sync; " + tile_read, race},
                      {tile_write + subgroup_barrier + tile_read, ""},
                      {tile_write + subgroup_barrier + far_read, race},
                      {tile_write + subgroup_barrier + replaced(far_read, "%half", "%sixteen"), "hint[workgroup-race]"},
                      {tile_write + arrive + wait + tile_read, ""},
                      {arrive + tile_write + wait + tile_read, race},
                      {tile_write + arrive + tile_read + wait, race},
                      {add + "%more = OpAtomicIAdd %int %own %two %zero %one; ", ""},
                      {add + "%got = OpLoad %int %own; ", race},
                      {"%seen = OpAtomicLoad %int %own %two %zero; " + tile_read, ""}});
}

TEST_CASE("a race is a warning if it happens whenever its code runs, and a hint if that is not known") {
  const std::string race = "warning[workgroup-race]";
  const std::string hint = "hint[workgroup-race]";
  const std::string first = "%at = OpAccessChain %cell %tile %zero; ";
  const std::string shifted =
      "%moved = OpIAdd %int %lane %n; %at = OpAccessChain %cell %tile %moved; OpStore %at %lane; ";
  check_tile_shaders(
      {{if_else("a", "%u", tile_write + tile_read), race},
       {if_else("a", "%u", tile_write, tile_read), ""},
       {if_else("a", "%u", tile_write) + if_else("b", "%u", "", tile_read), ""},
       {if_else("a", "%u", tile_write) + if_else("b", "%w", tile_read), hint},
       {if_else("a", "%v", tile_write) + tile_read, hint},
       {if_else("a", "%v", tile_write, tile_write) + tile_read, race},
       {tile_write + if_else("a", "%u", tile_barrier) + tile_read, hint},
       {tile_write + if_else("a", "%u", tile_barrier, tile_barrier) + tile_read, ""},
       {tile_write + if_else("a", "%u", tile_barrier) + if_else("b", "%u", tile_read), ""},
       {loop_until("%n", tile_write + tile_barrier + tile_read + "OpNop"), race},
       {loop_until("%n", tile_barrier + tile_write + "OpNop") + tile_read, race},
       {loop_until("%n", tile_write + tile_barrier + tile_read + tile_barrier + "OpNop"), ""},
       {loop_until("%one", tile_write + tile_barrier + tile_read + "OpNop"), ""},
       {first + "OpStore %at %lane; ", race},
       {first + "OpStore %at %one; ", hint},
       {"%at = OpAccessChain %cell %tile %any; OpStore %at %lane; ", hint},
       {shifted, ""},
       {shifted + "%next = OpIAdd %int %moved %one; %to = OpAccessChain %cell %tile %next; %got = OpLoad %int %to; ",
        race}});
}

TEST_CASE("the barrier for a race goes where all invocations reach it, and nowhere if there is no such place") {
  const auto fixed = [](const std::string& body) {
    const std::string text = tile_shader("%low = OpULessThan %bool %lane %sixteen; " + body + "OpReturn");
    const Document document(text);
    Linter linter(document, {});
    REQUIRE(linter.diagnostics().size() == 1);
    const std::vector<Fix> fixes = verified_fixes(linter, linter.diagnostics())[0];
    CHECK(fix_all(text, {}, Safety::Unsafe).text == text);
    return fixes.empty() ? "" : edited(text, edits_of(fixes[0]));
  };
  const std::string before_branch = fixed(tile_write + if_else("a", "%low", tile_read));
  CHECK(before_branch == Containing{"OpControlBarrier %two %two %sync\nOpSelectionMerge"});
  CHECK(tile_findings(before_branch) == "");
  const std::string after_branch = fixed(if_else("a", "%low", tile_write) + tile_read);
  CHECK(after_branch == Containing{"OpControlBarrier %two %two %sync\n%got"});
  CHECK(tile_findings(after_branch) == "");
  CHECK(fixed(tile_write + loop_until("%two", tile_read + "OpNop")) ==
        Containing{"OpControlBarrier %two %two %sync\nOpBranch %loop"});
  CHECK(fixed(if_else("a", "%low", tile_write + tile_read)) == "");
}

TEST_CASE("an index past the end counts only for the invocations that use it") {
  const std::string chain = "%next = OpIAdd %int %lane %sixteen; %at = OpAccessChain %cell %tile %next; ";
  const std::string read = "%got = OpLoad %int %at; ";
  check_tile_shaders(
      {{chain + read, "warning[out-of-bounds]"},
       {chain, ""},
       {chain + "%low = OpULessThan %bool %next %size; " + if_else("a", "%low", read), ""},
       {chain + if_else("a", "%u", read), "warning[out-of-bounds]"},
       {chain + if_else("a", "%v", read), "hint[out-of-bounds]"},
       {loop_until("%n", "%far = OpIMul %int %i %size; %at = OpAccessChain %cell %tile %far; " + read + "OpNop"), ""},
       {"%at = OpAccessChain %cell %tile %size; " + read, "warning[out-of-bounds]"}});
  CHECK(findings_in(tile_shader(chain + read + "OpReturn")) ==
        Containing{"%next is 64 for invocation 48 (the first of 16)"});
}

TEST_CASE("an inner loop is skipped only while it starts with the same integers") {
  // The inner loop indexes a Private array at `start`, which leaves it only in the outer loop's last round.
  const auto findings_from = [](const std::string& start) {
    const std::string inner =
        "OpBranch %inner; %inner = OpLabel; %j = OpPhi %int %zero %body %j_next %inner; %k = OpIAdd %int %j " + start +
        "; %at = OpAccessChain %real %reals %k; %got = OpLoad %float %at; %j_next = OpIAdd %int %j %one; "
        "%again = OpULessThan %bool %j_next %two; OpLoopMerge %after %inner None; "
        "OpBranchConditional %again %inner %after; %after = OpLabel";
    return tile_findings(replaced(
        replaced(tile_shader(loop_until("%sixteen", inner) + "OpReturn"), "%sink\nOpExec", "%sink %reals\nOpExec"),
        "%main = ",
        "%float = OpTypeFloat 32\n%floats = OpTypeArray %float %sixteen\n%all = OpTypePointer Private %floats\n"
        "%real = OpTypePointer Private %float\n%reals = OpVariable %all Private\n%main = "));
  };
  CHECK(findings_from("%i") == "warning[out-of-bounds]");
  CHECK(findings_from("%three") == "");
}

TEST_CASE("a read of unset Workgroup memory is a warning if its value is surely used") {
  const std::string half_set = "%at = OpAccessChain %cell %spare %lane; %low = OpULessThan %bool %lane %half; " +
                               if_else("a", "%low", "OpStore %at %lane; ");
  const std::string read = "%got = OpLoad %int %at; ";
  check_tile_shaders(
      {{half_set + read + "OpStore %sink %got; ", "warning[uninitialized-read]"},
       {half_set + read, ""},
       {half_set + read + "%kept = OpSelect %int %low %got %zero; OpStore %sink %kept; ", "hint[uninitialized-read]"},
       {half_set + if_else("b", "%v", read + "OpStore %sink %got; "), ""},
       {"%at = OpAccessChain %cell %spare %any; %old = OpAtomicIAdd %int %at %two %zero %one; ",
        "warning[uninitialized-read]"}});
}

TEST_CASE("a barrier is not divergent where the values show that all reach it") {
  const std::string divergent = "warning[divergent-barrier]";
  const auto under = [](const std::string& test) { return "%c = " + test + "; " + if_else("a", "%c", tile_barrier); };
  const std::string offsets = "%start = OpIAdd %int %lane %one; %stop = OpIAdd %int %lane %n; ";
  check_tile_shaders(
      {{under("OpULessThan %bool %lane %size"), ""},
       {under("OpULessThan %bool %lane %half"), divergent},
       {under("OpULessThan %bool %lane %n"), divergent},
       {offsets + under("OpULessThan %bool %start %stop"), ""},
       {"%at = OpAccessChain %cell %tile %three; %got = OpLoad %int %at; " + under("OpULessThan %bool %got %two"), ""},
       {"%got = OpLoad %int %own; " + under("OpULessThan %bool %got %two"), divergent},
       {if_else("a", "%v", "OpControlBarrierArriveEXT %two %two %release; ") +
            "OpControlBarrierWaitEXT %two %two %acquire; ",
        divergent}});
  // Without a size, offsets still cancel, but no bound is known to hold.
  const auto of_any_size = [](const std::string& body) {
    return tile_findings(replaced(replaced(tile_shader(body + "OpReturn"), "OpExecutionMode %main LocalSize 64 1 1",
                                           "OpExecutionModeId %main LocalSizeId %n %one %one"),
                                  "OpSpecConstant %int 4", "OpSpecConstant %int 1"));
  };
  CHECK(of_any_size(offsets + under("OpULessThan %bool %start %stop")) == "");
  CHECK(of_any_size(under("OpULessThan %bool %lane %size")) == divergent);
}

TEST_CASE("a hover gives a value by invocation, and the invocations that reach a block") {
  CHECK(tile_hover("%twice = OpIMul %int %lane %two; ", "%twice") == Containing{"By invocation: 0, 2, 4 … 126\n"});
  CHECK(tile_hover("", "%pair") == Containing{"By invocation: 1, 0, 3, 2, 5, 4, 7, 6 … 62\n"});
  CHECK(tile_hover("%moved = OpIAdd %int %lane %n; ", "%moved") ==
        Containing{"0, 1, 2 … 63, plus a number that all share\n"});
  CHECK(tile_hover("", "%any").find("By invocation") == std::string::npos);
  const std::string low =
      "%low = OpULessThan %bool %lane %sixteen; " + if_else("a", "%low", "%next = OpIAdd %int %lane %one; ");
  CHECK(tile_hover(low, "%low") == Containing{"By invocation: true (16 times), false (48 times)\n"});
  CHECK(tile_hover(low, "%next") == Containing{"By invocation (0 to 15 of 64): 1, 2, 3 … 16\n"});
  CHECK(tile_hover(low, "%a_yes") == Containing{"Invocations: 0 to 15 of 64\n"});
  CHECK(tile_hover(low, "%a_merge") == Containing{"Invocations: all 64\n"});
  CHECK(tile_hover(loop_until("%lane"), "%body") == Containing{"Invocations: 1 to 63 of 64 the first time\n"});
  CHECK(tile_hover(if_else("a", "%v", ""), "%a_yes").find("Invocations") == std::string::npos);
}

TEST_CASE("a workgroup is run again only after an edit of what it reads") {
  const std::string text = tile_shader(
      tile_write + "OpReturn; OpFunctionEnd; %other = OpFunction %void None %fn; %start = OpLabel; OpNop; OpReturn");
  Document document(text);
  FlowCache flows(document);
  const auto runs_after_asking = [&] {
    lockstep::Workgroups& workgroups = flows.workgroups(*document.modules()[0]);
    workgroups.run_of(workgroups.launches()[0]);
    return workgroups.runs_made();
  };
  const auto insert_before = [&](size_t at) {
    document.replace({static_cast<uint32_t>(at), static_cast<uint32_t>(at)}, "OpNop\n");
  };
  CHECK(runs_after_asking() == 1);
  insert_before(text.rfind("OpReturn"));
  CHECK(runs_after_asking() == 1);
  insert_before(text.find("OpReturn"));
  CHECK(runs_after_asking() == 2);
}

TEST_CASE("a workgroup's program that has lost any one result id has an error, and is not run past it") {
  const std::string text = replaced(
      tile_shader("%called = OpFunctionCall %void %take %size; " + tile_write + "OpReturn"), "%main = OpFunction",
      "%takes = OpTypeFunction %void %int\n%take = OpFunction %void None %takes\n"
      "%given = OpFunctionParameter %int\n%taking = OpLabel\nOpReturn\nOpFunctionEnd\n%main = OpFunction");
  REQUIRE(rules_in(text) == "");
  for (size_t equals = text.find(" = "); equals != std::string::npos; equals = text.find(" = ", equals + 1)) {
    const size_t start = text.rfind('%', equals);
    CHECK(rules_in(std::string(text).erase(start, equals + 3 - start)) != "");
  }
}

TEST_CASE("a run that stops short says so once, and still reports what it saw") {
  const std::string endless = "%far = OpIMul %int %size %sync; %farther = OpIMul %int %far %sync; " +
                              loop_until("%farther", tile_write + tile_barrier + "OpNop");
  CHECK(tile_findings(tile_shader(endless + tile_write + tile_read + "OpReturn")) ==
        "hint[left-unchecked] warning[workgroup-race]");
  CHECK(tile_findings(replaced(tile_shader("OpReturn"), "LocalSize 64 1 1", "LocalSize 64 64 1")) ==
        "hint[left-unchecked]");
}

}  // namespace spvflow::testing
