// Holds what a module needs against the device that the user names.

#include "analysis/vulkan/needs.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/pipeline_rules.h"
#include "rules/core/topic.h"
#include "rules/requirements/environments.h"

namespace spvflow {
namespace {

const DiagnosticCode device_lacks_version{rule::unsupported_by_device, "version"};
const DiagnosticCode device_lacks_capability{rule::unsupported_by_device, "capability"};
const DiagnosticCode device_lacks_extension{rule::unsupported_by_device, "extension"};
const DiagnosticCode device_lacks_feature{rule::unsupported_by_device, "feature"};
const DiagnosticCode device_limit_passed{rule::unsupported_by_device, "limit"};
const DiagnosticCode no_device_has_it{rule::unsupported_by_device, "not-in-vulkan"};
const DiagnosticCode device_need_unknown{rule::left_unchecked, "device"};

class DeviceCheck {
 public:
  explicit DeviceCheck(const ModuleContext& context)
      : context_(context), device_(*context.asked.device), target_(context.asked, context.module.facts()) {}

  void run() {
    const vulkan::Reflection reflection(context_.module, &context_.calls);
    vulkan::Needs needs = needs_of(reflection, context_.asked, device_);
    std::erase_if(needs.all, [&](const Need& need) { return device_.meets_any(need.any_of); });
    for (const Need& need : needs.all)
      if (need.kind != Need::Kind::Extension) note_extensions_of(need);
    for (const Need& need : needs.all)
      if (!is_said_elsewhere(need)) report(need);
    for (const vulkan::Gap& gap : needs.gaps) {
      Finding& finding = context_.report(device_need_unknown, gap.place.span(),
                                         "{} cannot be worked out, so it is not held against the device", gap.what);
      finding.needs_every_id();
      if (context_.module.facts().fidelity != Fidelity::Exact) finding.severity = Severity::Hint;
    }
  }

 private:
  using Need = vulkan::Need;
  using Kind = vulkan::Alternative::Kind;

  void note_extensions_of(const Need& need) {
    for (const vulkan::Alternative& one : need.any_of)
      if (one.kind == Kind::Extension || one.kind == Kind::Feature)
        named_extensions_.insert(one.kind == Kind::Extension ? one.name : info(one.member).extension);
  }

  bool is_said_elsewhere(const Need& need) {
    const Facts& facts = context_.module.facts();
    switch (need.kind) {
      case Need::Kind::Version:
        // The environment's own rules refuse a binary that is too new, and a name that is.
        return target_.environment == &device_.environment() && (facts.is_binary || need.place.inst);
      case Need::Kind::Capability: {
        const Entry* entry = context_.module.grammar()
                                 .kind(kind_of<spv::Capability>)
                                 .enumerants.find(need.place.operand().number().value_or(0));
        return !entry || (target_.is_vulkan() && !environment_offers(target_, facts, *entry));
      }
      case Need::Kind::Extension:
        return std::ranges::any_of(need.any_of, [&](const vulkan::Alternative& one) {
          return one.kind == Kind::Extension && named_extensions_.contains(one.name);
        });
      case Need::Kind::Limit:
        // Entry points may share the place. Memory comes without its padding first.
        return !limited_places_.emplace(need.place.inst.words().data(), need.any_of[0].member, need.any_of[0].axis)
                    .second;
      case Need::Kind::Feature: break;
    }
    return false;
  }

  void report(const Need& need) const {
    const Span span = need.span(context_.module);
    if (need.any_of.empty() && device_.is_newer_than_registry()) {
      context_.report(device_need_unknown, span,
                      "Vulkan's registry {} does not list {}, and the device is newer, so it may or may not have that",
                      vulkan::registry_revision(), need.what);
      return;
    }
    Finding& finding =
        need.any_of.empty()
            ? context_.report(no_device_has_it, span, "no feature or extension of the device allows {}", need.what)
            : context_.report(code_of(need), span, "{}", shortfall(need));
    finding.cite(std::string(need.vuid)).presumes_vulkan = true;
    if (!need.proviso.empty()) finding.severity = Severity::Warning;
  }

  static const DiagnosticCode& code_of(const Need& need) {
    switch (need.kind) {
      case Need::Kind::Version: return device_lacks_version;
      case Need::Kind::Capability: return device_lacks_capability;
      case Need::Kind::Extension: return device_lacks_extension;
      case Need::Kind::Limit: return device_limit_passed;
      case Need::Kind::Feature: break;
    }
    return device_lacks_feature;
  }

  std::string shortfall(const Need& need) const {
    const vulkan::Alternative& first = need.any_of.front();
    const std::string wanted = fmt::format("{} needs {}", need.what, in_words(need.any_of));
    if (need.kind == Need::Kind::Limit)
      return fmt::format("{}{}{}, but the device has {}", wanted, need.proviso.empty() ? "" : " ", need.proviso,
                         device_.number(first.member, first.axis));
    if (first.kind == Kind::Version) return fmt::format("{}, but the device has Vulkan 1.{}", wanted, device_.version);
    return wanted + (need.any_of.size() == 1 ? ", which the device lacks" : ", but the device has none of those");
  }

  const ModuleContext& context_;
  const vulkan::Device& device_;
  const Target target_;
  std::set<std::string_view> named_extensions_;  // by the findings for features
  std::set<std::tuple<const uint32_t*, vulkan::Member, uint8_t>> limited_places_;
};

void check_device(const ModuleContext& context) {
  if (context.asked.device && context.module.facts().has_code) DeviceCheck(context).run();
}

}  // namespace

extern const Topic device_topic{.rules = {&rule::unsupported_by_device}, .module = {check_device}};

}  // namespace spvflow
