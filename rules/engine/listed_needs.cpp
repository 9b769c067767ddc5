#include "rules/engine/listed_needs.h"

namespace spvflow {
namespace {

using vulkan::Need;

// With all that any device's features can allow, and no lint.
Settings with_every_feature(const Settings& settings) {
  Settings lenient{.target = {settings.target.environment, settings.target.options},
                   .honour_allow_comments = false,
                   .least_shown = Severity::Error};
  ValidatorOptions& options = lenient.target.options;
  options.scalar_block_layout = options.workgroup_scalar_block_layout = options.uniform_buffer_standard_layout = true;
  options.allow_localsizeid = options.allow_offset_texture_operand = options.allow_vulkan_32_bit_bitwise = true;
  options.skip_block_layout = options.relax_block_layout = false;
  return lenient;
}

// Takes the layouts away one by one. A block needs the one without which it first has a fault.
std::multimap<const Module*, ListedNeed> layout_needs(Linter& linter, Settings settings) {
  using enum vulkan::Member;
  const Rule* const layout_rule = find_rule("vulkan-block-layout");
  std::multimap<const Module*, ListedNeed> needs;
  std::set<uint32_t> faulty_places;
  const auto lint = [&](const std::vector<vulkan::Alternative>& any_of) {
    linter.configure(settings);
    std::set<const Module*> in_need;
    for (const Diagnostic& diagnostic : linter.diagnostics()) {
      if (&diagnostic.rule() != layout_rule || !faulty_places.insert(diagnostic.range.begin).second) continue;
      const Module* module = &linter.document().module_of(diagnostic.section());
      if (!any_of.empty() && in_need.insert(module).second)
        needs.emplace(module,
                      ListedNeed{{Need::Kind::Feature, {}, "the layout of a block", any_of}, diagnostic.range, false});
    }
  };
  ValidatorOptions& options = settings.target.options;
  settings.target.environment = find_environment("vulkan1.4");
  lint({});
  options.workgroup_scalar_block_layout = false;
  lint({feature(workgroupMemoryExplicitLayoutScalarBlockLayout)});
  options.scalar_block_layout = false;
  lint({feature(scalarBlockLayout)});
  options.uniform_buffer_standard_layout = false;
  lint({feature(uniformBufferStandardLayout), feature(scalarBlockLayout)});
  settings.target.environment = find_environment("vulkan1.0");
  lint({vulkan::version(1), vulkan::extension("VK_KHR_relaxed_block_layout"), feature(scalarBlockLayout)});
  return needs;
}

void keep_greatest_limits(std::vector<ListedNeed>& needs) {
  std::vector<ListedNeed> kept;
  std::map<std::pair<vulkan::Member, uint8_t>, size_t> places;
  for (ListedNeed& one : needs) {
    if (one.need.kind != Need::Kind::Limit) {
      kept.push_back(std::move(one));
      continue;
    }
    const vulkan::Alternative wanted = one.need.any_of.front();
    const auto [place, is_new] = places.try_emplace({wanted.member, wanted.axis}, kept.size());
    if (is_new) {
      kept.push_back(std::move(one));
    } else if (std::abs(wanted.amount) > std::abs(kept[place->second].need.any_of.front().amount)) {
      kept[place->second] = std::move(one);
    }
  }
  needs = std::move(kept);
}

}  // namespace

std::vector<ModuleNeeds> list_needs(Linter& linter) {
  const Document& document = linter.document();
  const Settings settings = with_every_feature(linter.settings());
  linter.configure(settings);
  const std::unordered_set<const Module*> broken = linter.modules_with_errors();
  const std::multimap<const Module*, ListedNeed> of_layouts = layout_needs(linter, settings);
  const vulkan::Device least;
  std::vector<ModuleNeeds> all;
  for (const auto& module : document.modules()) {
    const Inst first = module->sections().front()->code.first;
    if (!module->facts().has_code || !first) continue;
    const vulkan::Needs found = needs_of(vulkan::Reflection(*module), settings.target, least);
    ModuleNeeds& own = all.emplace_back(
        ModuleNeeds{document.range(first).begin, broken.contains(module.get()), lowest_version(found.all)});
    const vulkan::Device weakest{own.version};
    for (const Need& need : found.all)
      own.needs.push_back({need, document.range(need.span(*module)),
                           need.kind != Need::Kind::Version && weakest.meets_any(need.any_of)});
    for (auto [layout, end] = of_layouts.equal_range(module.get()); layout != end; ++layout)
      own.needs.emplace_back(layout->second).is_met_everywhere = weakest.meets_any(layout->second.need.any_of);
    keep_greatest_limits(own.needs);
    std::ranges::stable_sort(own.needs, {},
                             [](const ListedNeed& one) { return std::pair(one.is_met_everywhere, one.need.kind); });
    for (const vulkan::Gap& gap : found.gaps) own.gaps.emplace_back(document.range(gap.place.span()), gap.what);
  }
  return all;
}

}  // namespace spvflow
