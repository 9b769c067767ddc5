#pragma once

#include "analysis/flow/flow.h"

namespace spvflow {

inline constexpr uint32_t max_nesting = 1023;

// A rule of control flow that a graph breaks. Earlier kinds tend to be causes, and later ones consequences.
enum class ViolationKind : uint8_t {
  BranchToEntry,          // block -> other
  SharedMerge,            // header names `block` as its merge block, as does `other`
  MergeIsHeader,          // header
  MergeIsContinue,        // header
  BackEdgeToNonLoop,      // block -> other
  NoBackEdge,             // header
  SeveralBackEdges,       // block -> header is one of them
  SwitchWithoutMerge,     // block
  MergeNotDominated,      // header does not dominate its merge block `block`
  ContinueNotDominant,    // header's continue target `other` does not dominate the back-edge block `block`
  ContinueEscapes,        // header's back-edge block `block` does not post-dominate the continue target `other`
  ContinueHoldsHeader,    // the continue construct at `other` holds its own header, and breaks a rule of constructs
  ContinueLacksMerge,     // the back-edge block `block` of header names the merge block `other`, which comes after it
  DeadLoopOwnsLive,       // header, in dead code, names the live `block` as its continue target
  CaseNotDominated,       // header's switch target `block` is entered from outside
  ContinueFromOutside,    // block -> other, the continue target of header
  BadExit,                // block -> other leaves the construct of header
  BadEntry,               // block -> other enters the construct of header
  FallsIntoSeveral,       // block -> other is a second way out of one case of header
  SeveralFallInto,        // block -> other is a second way into one case of header
  CaseOrder,              // header's case `block` must come directly before `other`
  MissingSelectionMerge,  // block
  TooDeep,                // block
};

struct Violation {
  ViolationKind kind;
  BlockId header;
  BlockId block;
  BlockId other;

  auto operator<=>(const Violation&) const = default;
};

enum class FlowRules : uint8_t {
  Unstructured,
  Structured,  // as the Shader capability asks
};

// Sorted. For a graph with unreadable branches, only the violations that hold wherever those lead.
std::vector<Violation> find_violations(const Flow& flow, FlowRules rules);

// The case that each case falls into, as real edges from the blocks that do so.
struct Fallthrough {
  BlockId from_case;
  Edge edge;
};
std::vector<Fallthrough> find_fallthroughs(const Flow& flow);

}  // namespace spvflow
