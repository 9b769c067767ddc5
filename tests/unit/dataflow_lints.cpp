// Divergent barriers and derivatives, and reads of what was never stored, with their fixes.

#include "rules/engine/verified_fixes.h"
#include "tests/support/interpreter.h"
#include "tests/unit/lane_shaders.h"

namespace spvflow::testing {
namespace {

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
  for (const auto fixes = verified_fixes(linter, {found, found + 1}); const Fix& fix : fixes[0]) {
    CHECK(fix.safety == Safety::ChangesBehaviour);
    versions[replaced(fix.title, " (changes behaviour)", "")] = edited(text, edits_of(fix));
  }
  return versions;
}

}  // namespace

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
  const std::string slopes = "%f = OpConvertUToF %float %lane; %a = OpDPdx %float %f; %b = OpDPdy %float %f; ";
  CHECK(rules_in(shader_with(fragment_stage, if_then("%some", "OpKill") + slopes + "OpReturn"), Severity::Warning) ==
        "divergent-derivative");
}

TEST_CASE("a derivative minds only its quad, and kills but not demotions") {
  const std::string slope = "%f = OpConvertUToF %float %lane; %slope = OpDPdx %float %f; ";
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

TEST_CASE("a derivative or a quad operation is only a hint if the neighbours had its operand before they parted") {
  const std::string computed = "%f = OpConvertUToF %float %lane; ";
  const std::string slope = "%slope = OpDPdx %float %f; ";
  const std::string swap = "%other = OpGroupNonUniformQuadSwap %float %three %f %zero; ";
  const std::string reloaded = "%v = OpLoad %int %x; %other = OpGroupNonUniformQuadSwap %int %three %v %zero; ";
  const std::string stored = "%next = OpIAdd %int %lane %one; OpStore %x %next; ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {computed + if_then("%some", slope + "OpBranch %merge"), "hint"},
      {computed + if_then("%some", "OpKill") + slope, "hint"},
      {if_then("%some", "OpKill") + computed + slope, "warning"},
      {computed + if_then("%some", swap + "OpBranch %merge"), "hint"},
      {if_then("%some", computed + swap + "OpBranch %merge"), "warning"},
      {stored + if_then("%some", reloaded + "OpBranch %merge"), "hint"},
      {if_then("%some", stored + reloaded + "OpBranch %merge"), "warning"},
      {"%v = OpGroupNonUniformQuadBroadcast %bool %three %some %zero; " +
           if_then("%v", computed + slope + "OpBranch %merge"),
       "hint"},
      {"%v = OpGroupNonUniformQuadBroadcast %bool %three %some %zero; " +
           if_then("%v", computed + swap + "OpBranch %merge"),
       ""}};
  for (const auto& [body, expected] : cases)
    CHECK_MESSAGE(severity_in(shader_with(fragment_stage, body + "OpReturn"), "divergent-derivative") == expected,
                  body);
}

TEST_CASE("in a kernel, a subgroup must come together to a barrier or a group operation") {
  const auto kernel_with = [](const std::string& built_in, const std::string& instruction) {
    return replaced(
        "OpCapability Addresses; OpCapability Kernel; OpCapability Groups; OpMemoryModel Physical64 OpenCL; "
        "OpEntryPoint Kernel %main \"main\" %id; OpDecorate %id BuiltIn " +
            built_in +
            "; %void = OpTypeVoid; %fn = OpTypeFunction %void; %bool = OpTypeBool; %int = OpTypeInt 32 0; "
            "%two = OpConstant %int 2; %three = OpConstant %int 3; %sync = OpConstant %int 272; "
            "%in = OpTypePointer Input %int; %id = OpVariable %in Input; %main = OpFunction %void None %fn; "
            "%entry = OpLabel; %lane = OpLoad %int %id; %some = OpULessThan %bool %lane %two; " +
            if_then("%some", instruction + "; OpBranch %merge") + "OpReturn; OpFunctionEnd; ",
        "; ", "\n");
  };
  for (const std::string instruction :
       {"OpControlBarrier %three %three %sync", "%sum = OpGroupIAdd %int %three Reduce %lane"}) {
    CHECK(severity_in(kernel_with("SubgroupLocalInvocationId", instruction), "divergent-barrier") == "warning");
    CHECK(severity_in(kernel_with("SubgroupId", instruction), "divergent-barrier") == "");
    CHECK(severity_in(kernel_with("SubgroupId", replaced(instruction, "%three", "%two")), "divergent-barrier") ==
          "warning");
  }
}

TEST_CASE("a return that all invocations come to is not blamed for a loop that some leave early") {
  const std::string findings =
      findings_in(shader_with(compute_stage, loop_until("%lane", "OpControlBarrier %two %two %zero") + "OpReturn"));
  CHECK(findings == Containing{"divergent-barrier"});
  CHECK(findings.find("return here") == std::string::npos);
}

TEST_CASE("the fix of a missing NonUniform gives a valid module, with all that its version needs") {
  require_current_tools();
  for (const std::string version : {"1.4", "1.5"}) {
    const std::string fixed =
        fix_all("; Version: " + version + "\n" + example_of("missing-non-uniform"), {}, Safety::Unsafe).text;
    CHECK(findings_in(fixed) == "");
    CHECK(complaint_of_tools(fixed) == "");
    CHECK(fixed == Containing{"OpCapability SampledImageArrayNonUniformIndexing"});
    CHECK((fixed.find("SPV_EXT_descriptor_indexing") == std::string::npos) == (version == "1.5"));
  }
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
  CHECK(notes == R"(it is reached by invocations 0, 1, 32, 33 of 64, assuming subgroups of 32
%wait is called here
invocations go different ways on %c
%c depends on %r
%r is the result of %fetch
%g goes into this call of %fetch
%g is written here
%lane is read from %own, the built-in SubgroupLocalInvocationId
)");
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
      {"%v = OpLoad %int %x; ", ""},
      {"OpCopyMemory %x %g; " + read, ""}};
  for (const auto& [body, expected] : cases)
    CHECK_MESSAGE(severity_in(shader_with(compute_stage, body + "OpReturn"), "uninitialized-read") == expected, body);
}

TEST_CASE("an argument that is copied in only to be written is no read") {
  const std::string call = "%v = OpLoad %pair %both; OpStore %lent %v; %r = OpFunctionCall %void %set %none %lent; ";
  const auto severity_of = [](const std::string& body) {
    const std::string callee =
        "OpReturn; OpFunctionEnd; %set = OpFunction %void None %pair_fn; %from = OpFunctionParameter %pair; "
        "%to = OpFunctionParameter %local_pair; %start = OpLabel; OpStore %to %from; OpReturn";
    return severity_in(replaced(shader_with(compute_stage, body + callee),
                                "%lane = ", "%lent = OpVariable %local_pair Function\n%none = OpUndef %pair\n%lane = "),
                       "uninitialized-read");
  };
  CHECK(severity_of(call + "%back = OpLoad %pair %lent; OpStore %both %back; ") == "");
  CHECK(severity_of(call) == "warning");
}

TEST_CASE(
    "moving a barrier or adding an initialiser keeps every run that had a meaning, and the command line does neither") {
  size_t tried = 0;
  for_each_lane_module(40, [&](Random& /*random*/, const std::string& written, Shape shape) {
    if (shape == Shape::Gotos) return;
    const std::string text = replaced(written, "Function %one", "Function");
    if (!can_be_run(text)) return;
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
