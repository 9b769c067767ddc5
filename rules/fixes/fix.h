#pragma once

#include <map>

#include "analysis/syntax/chunked_text.h"

namespace spvflow {

enum class Safety : uint8_t {
  Safe,    // reachable instructions and reconvergence stay as they are
  Unsafe,  // guesses what was meant
};

// What the analysis must say of the edited text before a fix is offered.
enum class Proof : uint8_t {
  None,     // a matter of spelling
  Confirm,  // the finding is gone, and no error is new
  Compare,  // the finding is gone, and no other guess leaves fewer errors; ones it had hidden may come to light
};

struct Fix {
  std::string title;
  Safety safety = Safety::Unsafe;
  Proof proof = Proof::Confirm;
  std::vector<Edit> edits;
  // These two may be wanted by several fixes at once, and are then made once.
  std::vector<Edit> declarations;
  struct Bound {
    Range range;
    uint32_t value;
  };
  std::optional<Bound> bound;
};

// Fixes that can be made together.
class FixSet {
 public:
  // False, and no change, if the fix touches what an earlier one touches.
  bool add(const Fix& fix);
  bool empty() const { return edits_.empty(); }
  // In order, without overlap.
  std::vector<Edit> edits() const;

 private:
  std::map<uint32_t, uint32_t> taken_;
  std::vector<Edit> edits_;
  std::vector<Edit> declarations_;
  std::map<Range, uint32_t> bounds_;
};

std::vector<Edit> edits_of(const Fix& fix);

}  // namespace spvflow
