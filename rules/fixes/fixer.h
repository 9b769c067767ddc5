#pragma once

#include <deque>
#include <map>
#include <set>

#include "analysis/flow/function.h"
#include "analysis/model/document.h"
#include "analysis/model/uses.h"
#include "rules/core/finding.h"
#include "rules/fixes/patch.h"

namespace spvflow {

// Works out the fixes of findings in one state of a document. New ids stay distinct across all that it makes, so that
// fixes of different findings can be applied together.
class Fixer {
 public:
  explicit Fixer(const Document& document);

  // Unproved, best first. Nothing once the work allowed for one document is spent.
  std::vector<Fix> fixes_of(const Diagnostic& diagnostic);

  // For a finding's `offer_fixes`:

  Patch& offer(std::string title, Safety safety, Proof proof = Proof::Confirm);
  // Takes back the last offer.
  void withdraw() { patches_.pop_back(); }
  const ChunkedText& text() const { return document_.text(); }
  const Module& module() const { return section_->module; }
  const Function& function();
  // An id that shows whether new ones should be names or numbers.
  Id typical_id();
  std::span<const Use> uses(Id id);
  void spend(size_t instructions) { budget_ -= std::min(budget_, instructions); }

 private:
  friend class Patch;

  struct Names {
    std::optional<Uses> uses;
    uint32_t next_number = 0;  // 0 until the module has been surveyed
    uint32_t named_count = 0;
    uint32_t bound = 0;
    std::set<std::string> taken;
    struct Undef {
      std::string name;
      std::optional<Edit> declaration;
    };
    std::map<Id, Undef> undefs;
  };

  Names& surveyed_names();
  std::string fresh_id(const std::string& hint, Id like);

  const Document& document_;
  const Section* section_ = nullptr;
  std::optional<Function> function_;
  std::map<const Module*, Names> names_;
  std::deque<Patch> patches_;
  size_t budget_;
};

}  // namespace spvflow
