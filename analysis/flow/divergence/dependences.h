#pragma once

#include <bitset>

#include "analysis/base/cancellation.h"
#include "analysis/flow/divergence/question.h"
#include "analysis/flow/id_map.h"
#include "analysis/flow/natural_loops.h"
#include "analysis/syntax/spans.h"

namespace spvflow::divergence {

// Why something differs of itself.
enum class Reason : uint8_t {
  BuiltIn,
  Input,
  FlatInput,
  SharedMemory,
  Instruction,
  Decorated,
  NotFollowed,
};

struct Source {
  Questions differs = differs::never;
  Reason reason = Reason::NotFollowed;
};

enum class FactKind : uint8_t {
  Junction,     // only joins other facts, and is left out of explanations
  Value,        // the result of `inst`
  Read,         // what `inst` reads from the variable `subject`
  Write,        // what `inst` leaves in the variable `subject`
  VariablePhi,  // the variable `subject` where paths meet, at the label `inst`
  Branch,       // the way that `inst` goes from the block `subject`
  LoopRepeat,   // whether the loop at the label `inst` goes round again
  EarlyReturn,  // who returns at `inst`, while others go on
  Kill,         // who is killed at `inst`, which may be a call
  Parameter,    // what `port` brings in
  Caller,       // who comes to the call `inst` of `subject`
  Argument,     // what that call passes in
  CallOutput,   // what that call gives back through `port`
  ReturnTaken,  // which of several returns is taken
  Opaque,       // all of a function that cannot be analysed
};

// A way in which differences enter or leave a function. Ports are few and numbered, so that a set of them is two words.
using Port = uint8_t;
namespace port {
inline constexpr Port own = 0;         // inward, the function's own sources; outward, its result
inline constexpr Port active_set = 1;  // which invocations are there at all
inline constexpr Port first_parameter = 2;
inline constexpr Port first_global = 32;
inline constexpr Port count = 128;
inline constexpr Port first_of_result = count;  // its members only leave, so no set holds their ports
}  // namespace port
using Ports = std::bitset<port::count>;

// None stands for whatever is the same for all invocations.
using FactId = Index<struct FactTag>;

// Something that may differ between invocations. It does if it is a source, or if one that it depends on does.
struct Fact {
  FactKind kind = FactKind::Junction;
  Inst inst;
  Id subject;
  LoopId loop;  // the innermost, of those in which it can change from one round to the next
  Source source;
  Questions passes = differs::certainly;  // for any other question, it does not take after what it depends on
  Port port = port::own;
};

// The ports of one parameter or global variable: one for each member that is followed apart, or else one. A parameter
// that comes too late has none.
struct PortRange {
  Port first = port::own;
  uint8_t count = 0;

  Port operator[](size_t member) const { return static_cast<Port>(first + member); }
  bool operator==(const PortRange&) const = default;
};

// All that a caller's dependences need to know of a function.
struct Effects {
  std::vector<PortRange> parameters;
  PortRange result;  // empty unless its members are followed apart
  // Each of these has the first ports of variables.
  Ports used;
  Ports written;
  Ports escaped;  // it lets them out of sight

  PortRange parameter(size_t index) const { return index < parameters.size() ? parameters[index] : PortRange(); }
  bool kills() const { return written[port::active_set]; }
  bool operator==(const Effects&) const = default;
};

struct PortFact {
  Port port;
  FactId fact;
};

// What depends on what in one function, whoever calls it and whatever the question.
struct Dependences {
  struct Link {
    FactId cause;
    FactId effect;
  };
  struct Call {
    Id callee;
    std::vector<PortFact> inputs;
    std::vector<PortFact> outputs;
  };
  // A barrier or a derivative, and the fact of who comes to it.
  struct ConvergentOp {
    Inst inst;
    FactId active_set;
  };

  Table<FactId, Fact> facts;
  std::vector<Link> links;
  std::vector<PortFact> inputs;
  std::vector<PortFact> outputs;
  std::vector<Call> calls;
  Effects effects;

  std::vector<ConvergentOp> convergent_ops;
  BlockTable<FactId> blocks;
  BlockTable<FactId> branches;
  IdMap<FactId> values;
  FactId opaque;               // if there is one, it stands for every value, branch and block but the first
  bool is_past_bound = false;  // it is opaque because tracing it would take too long

  void link(FactId cause, FactId effect) {
    if (cause && effect) links.push_back({cause, effect});
  }
  // Either may be none. The result does not know its loop.
  FactId either(FactId a, FactId b) {
    if (!a || !b || a == b) return a ? a : b;
    const FactId both = facts.add({});
    link(a, both);
    link(b, both);
    return both;
  }
};

// Keeps the work on a function in proportion to its size. One that would take more is opaque. Cancelled work has none.
class WorkBudget {
 public:
  explicit WorkBudget(size_t steps) : left_(steps) {}

  // False once nothing is left.
  bool spend(size_t steps = 1) {
    left_ -= std::min(steps, left_);
    return !is_spent();
  }
  bool is_spent() const { return left_ == 0 || is_cancelled(); }

 private:
  size_t left_;
};

}  // namespace spvflow::divergence
