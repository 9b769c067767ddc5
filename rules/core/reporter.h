#pragma once

#include <fmt/format.h>

#include <list>

#include "rules/core/finding.h"
#include "rules/core/settings.h"

namespace spvflow {

// The part of every context that takes findings. A check can read none of them, so checks cannot depend on their order.
class Reporter {
 public:
  Reporter(const Settings& settings, std::list<Finding>& findings) : settings_(settings), findings_(findings) {}

  // The finding stays where it is while others are reported. Being cold, it tells the compiler that all the code which
  // leads only here is too, which keeps the checks of a valid module small and fast.
  template <class... Args>
  [[gnu::cold, gnu::noinline]] Finding& report(Identity identity, Span span, fmt::format_string<Args...> message,
                                               Args&&... args) const {
    return findings_.emplace_back(
        Finding{identity.rule, span, fmt::format(message, std::forward<Args>(args)...), identity.code});
  }

  // A topic whose rules are all off is not run. One that also has errors asks before it words a lint.
  bool is_on(const Rule& rule) const { return settings_.is_on(rule); }

 protected:
  size_t finding_count() const { return findings_.size(); }
  void withdraw_from(size_t count) {
    while (findings_.size() > count) findings_.pop_back();
  }

 private:
  const Settings& settings_;
  std::list<Finding>& findings_;
};

}  // namespace spvflow
