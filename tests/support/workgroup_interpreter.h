#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Runs the invocations of a `workgroup_program` one after another, each on plain numbers. It shares no code with the
// product. Nothing that such a program does depends on what it reads from %tile, so the order does not matter.
namespace spvflow::testing {

struct TileAccess {
  enum class Kind : uint8_t { Read, Write, Atomic };

  uint32_t invocation;
  uint32_t barriers;  // how many it has passed
  uint32_t index;
  Kind kind;
  size_t pointer;  // the number of its operand's id
};

// What one invocation did. The tables are by the number of an id.
struct InvocationTrace {
  std::vector<TileAccess> accesses;
  std::vector<uint32_t> visits;
  std::vector<std::optional<uint32_t>> first_values;
};

class WorkgroupInterpreter {
 public:
  explicit WorkgroupInterpreter(const std::string& module);

  size_t number_of(const std::string& id) const { return numbers_.at(id); }
  // `settings` has two bits for each specialization constant. `noise` is what the invocation finds in %noise.
  InvocationTrace run(uint32_t invocation, uint32_t settings, uint32_t noise) const;

 private:
  enum class Kind : uint8_t {
    Other,
    Constant,
    Setting,
    Variable,
    Label,
    Phi,
    Binary,
    Not,
    Select,
    Chain,
    Load,
    Store,
    Atomic,
    Barrier,
    Call,
    Branch,
    Conditional,
    Return
  };
  struct Line {
    Kind kind = Kind::Other;
    size_t result = 0;
    std::vector<size_t> ids;  // the operands that are ids, with the result type
    uint32_t literal = 0;
    uint32_t (*compute)(uint32_t, uint32_t) = nullptr;
  };
  struct State;

  size_t intern(const std::string& id) { return numbers_.try_emplace(id, numbers_.size()).first->second; }
  void execute(const Line& line, State& state) const;
  uint32_t call(size_t function, State& state) const;

  std::map<std::string, size_t> numbers_{{"", 0}};
  std::vector<Line> lines_;
  std::map<size_t, size_t> line_of_;  // of each label and function
};

}  // namespace spvflow::testing
