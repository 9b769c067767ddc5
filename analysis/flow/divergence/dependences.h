#pragma once

#include <bitset>

#include "analysis/base/cancellation.h"
#include "analysis/flow/divergence/question.h"
#include "analysis/flow/id_map.h"
#include "analysis/flow/natural_loops.h"
#include "analysis/syntax/spans.h"

namespace spvflow::divergence {

// Why something is a source of divergence.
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
  VariablePhi,  // the variable `subject` where paths join, at the label `inst`
  Branch,       // the way that `inst` goes from the block `subject`
  LoopRepeat,   // whether the loop at the label `inst` repeats
  EarlyReturn,  // which invocations return at `inst`, while others go on
  Kill,         // which invocations are killed at `inst`, which may be a call
  Parameter,    // what `port` brings in
  Caller,       // which invocations reach the call `inst` of `subject`
  Argument,     // what that call passes in
  CallOutput,   // what that call gives back through `port`
  ReturnTaken,  // which of several returns is taken
  Opaque,       // all of a function that cannot be analysed
};

// A numbered input or output of a function, through which divergence can pass. A set of them fits in two words.
using Port = uint8_t;
namespace port {
inline constexpr Port own = 0;         // as an input, the function's own sources; as an output, its result
inline constexpr Port active_set = 1;  // which invocations are active
inline constexpr Port first_parameter = 2;
inline constexpr Port first_global = 32;
inline constexpr Port count = 128;
inline constexpr Port first_of_result = count;  // the result's members; outputs only, so never in a set
}  // namespace port
using Ports = std::bitset<port::count>;

// None stands for anything uniform.
using FactId = Index<struct FactTag>;

using FactList = SmallVector<FactId, 4>;

// A node of the dependence graph: something that may differ between invocations. It does if it is a source, or depends
// on a fact that differs.
struct Fact {
  FactKind kind = FactKind::Junction;
  Inst inst;
  Id subject;
  LoopId loop;  // the innermost loop in which it can change between iterations
  Source source;
  Questions passes = differs::certainly;  // the questions for which it inherits divergence from its causes
  Port port = port::own;
};

// The ports of one parameter or global variable: one for each member that is tracked separately, or else one. Empty for
// a parameter once the ports have run out.
struct PortRange {
  Port first = port::own;
  uint8_t count = 0;

  Port operator[](size_t member) const { return static_cast<Port>(first + member); }
  bool operator==(const PortRange&) const = default;
};

// What a function does to its parameters and to global variables: all that tracing a call of it needs.
struct Effects {
  std::vector<PortRange> parameters;
  PortRange result;  // empty unless its members are tracked separately
  // Sets of variables, each by its first port.
  Ports used;
  Ports written;
  Ports escaped;  // a pointer to it goes where it cannot be followed

  PortRange parameter(size_t index) const { return index < parameters.size() ? parameters[index] : PortRange(); }
  bool kills() const { return written[port::active_set]; }
  bool operator==(const Effects&) const = default;
};

struct PortFact {
  Port port;
  FactId fact;
};

// The dependence graph of one function. It is the same for every caller and every question.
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
  // A barrier, a derivative or the like, and the fact of which invocations reach it.
  struct ConvergentOp {
    Inst inst;
    FactId active_set;
  };
  // The image or pointer that an access takes, and the fact of which descriptor it comes from.
  struct Resource {
    Operand operand;
    FactId descriptor;
  };

  Table<FactId, Fact> facts;
  std::vector<Link> links;
  std::vector<PortFact> inputs;
  std::vector<PortFact> outputs;
  std::vector<Call> calls;
  Effects effects;

  std::vector<ConvergentOp> convergent_ops;
  std::vector<Resource> undecorated_resources;
  BlockTable<FactId> blocks;
  BlockTable<FactId> branches;
  IdMap<FactId> values;
  FactId opaque;               // if there is one, it stands for every value, branch and block but the first
  bool is_past_bound = false;  // it is opaque because tracing it would take too long

  void link(FactId cause, FactId effect) {
    if (cause && effect) links.push_back({cause, effect});
  }
  // A fact that depends on both, either of which may be none. Its `loop` is not set.
  FactId either(FactId a, FactId b) {
    if (!a || !b || a == b) return a ? a : b;
    const FactId both = facts.add({});
    link(a, both);
    link(b, both);
    return both;
  }
};

// Limits the work on a function in proportion to its size; one that needs more is opaque. Cancelling spends it all.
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
