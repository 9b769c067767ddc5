#pragma once

#include <vector>

#include "rules/core/rule.h"

namespace spvflow {

// One kind of message of a rule that has several. Define each beside its check, outside any function; a test fails
// if no fixture shows it.
class DiagnosticCode {
 public:
  DiagnosticCode(const Rule& of_rule, std::string_view own_name, std::string_view own_vuid = "") noexcept
      : rule(of_rule), name(own_name), vuid(own_vuid), previous_(last_) {
    last_ = this;
  }
  DiagnosticCode(const DiagnosticCode&) = delete;
  DiagnosticCode& operator=(const DiagnosticCode&) = delete;
  ~DiagnosticCode() = default;

  const Rule& rule;
  const std::string_view name;  // differs from that of the rule's other codes
  const std::string_view vuid;  // the sentence of Vulkan's specification that it stands for, or empty

  // In no useful order.
  static std::vector<const DiagnosticCode*> all() {
    std::vector<const DiagnosticCode*> codes;
    for (const DiagnosticCode* code = last_; code; code = code->previous_) codes.push_back(code);
    return codes;
  }

 private:
  static inline const DiagnosticCode* last_ = nullptr;  // changes only while the program starts
  const DiagnosticCode* previous_;
};

// What a finding is: a code, or a rule that has only one message.
struct Identity {
  Identity(const Rule& only) : rule(&only) {}                                 // NOLINT(google-explicit-constructor)
  Identity(const DiagnosticCode& finer) : rule(&finer.rule), code(&finer) {}  // NOLINT(google-explicit-constructor)

  const Rule* rule;
  const DiagnosticCode* code = nullptr;
};

}  // namespace spvflow
