#include "analysis/model/model.h"

#include <set>

#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

const std::string decorated = R"(OpCapability Shader
OpDecorate %group RelaxedPrecision
%group = OpDecorationGroup
OpGroupMemberDecorate %group %Pair 1
OpMemberDecorate %Pair 1 Offset 4
OpDecorate %Pair Block
%void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 1
%Pair = OpTypeStruct %int %int
%pointer = OpTypePointer Private %Pair
%variable = OpVariable %pointer Private
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
)";

}  // namespace

TEST_CASE("the model remembers every id of another section that it was asked about") {
  const Document document(decorated);
  const Module& module = *document.modules()[0];
  Model model(module, *module.sections()[1]);
  CHECK(model.type_of(module.ids().find("variable")).inner().member_count() == 2);
  CHECK(model.definition(module.ids().find("entry")).inst());
  CHECK(!model.definition(module.ids().find("variable")).inst());
  std::string names;
  for (const Id id : model.take_lookups()) names += module.ids().name(id);
  CHECK(names == "%variable%pointer%Pair");
}

TEST_CASE("decorations come by target and member, through groups too, and an edit of one redefines its target") {
  Document document(decorated);
  Module& module = *document.modules()[0];
  const Id pair = module.ids().find("Pair");
  const std::vector<Decoration> expected{{pair, std::nullopt, spv::Decoration::Block, std::nullopt},
                                         {pair, 1, spv::Decoration::RelaxedPrecision, std::nullopt},
                                         {pair, 1, spv::Decoration::Offset, 4}};
  CHECK(std::ranges::equal(Model(module, *module.sections()[1]).decorations(pair), expected));

  const auto at = static_cast<uint32_t>(decorated.find("Offset 4") + 7);
  document.replace({at, at + 1}, "8");
  const std::vector<Id> redefined = module.take_changes().redefined;
  CHECK(std::set(redefined.begin(), redefined.end()) == std::set{pair});
}

TEST_CASE("findings do not depend on the order of the rules") {
  const auto check = [](Random& random, const std::string& text) {
    std::vector<const Topic*> topics(all_topics().begin(), all_topics().end());
    for (size_t left = topics.size(); left > 1; --left) std::swap(topics[left - 1], topics[random.below(left)]);
    const Document document(text);
    const Dispatch dispatch(topics);
    Linter shuffled(document, settings_for(text), dispatch);
    CHECK_MESSAGE(rendered(shuffled) == findings_in(text), text);
  };
  Random random(knob("SPVFLOW_SEED", 0));
  for (const Fixture& fixture : fixtures()) check(random, fixture.module);
  for (size_t i = 0; i < knob("SPVFLOW_CASES", 300); ++i) {
    std::string text = random_module(random);
    for (size_t slips = 1 + random.below(4); slips > 0; --slips) text = with_slip(random, text);
    check(random, text);
  }
}

}  // namespace spvflow::testing
