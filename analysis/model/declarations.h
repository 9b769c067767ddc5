#pragma once

#include <map>
#include <set>

#include "analysis/model/call_graph.h"
#include "analysis/model/stages.h"

namespace spvflow {

// A variable outside functions, whose type is known and agrees with it.
struct Global {
  Inst inst;
  spv::StorageClass storage;
  Type held;  // unknown for an untyped variable

  Id id() const { return inst.result(); }
  bool is_input_or_output() const {
    return storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
  }
  std::string_view storage_name() const { return text_of(Variable{inst}.storage_class()); }
};

// An entry point, with the globals that it reaches.
struct Shader {
  using GivenModes = SmallVector<ExecutionMode, 4>;
  // A global, with the first function that uses it.
  struct Use {
    Id global;
    Id function;
  };
  using Uses = SmallVector<Use, 12>;

  EntryPoint entry;
  Stages stage;
  GivenModes modes;
  Uses used;  // by rising id

  bool uses(Id global) const { return std::ranges::binary_search(used, global, {}, &Use::global); }
  // The first function that uses one of those.
  Id user_of(Id global) const { return std::ranges::lower_bound(used, global, {}, &Use::global)->function; }
  // "the Fragment entry point %main".
  std::string describe(const Model& model) const;
  using Modes = std::initializer_list<spv::ExecutionMode>;
  GivenModes modes_among(Modes wanted) const;
};

// What a module declares above its functions, gathered for the rules of the whole module. It lasts until the next edit.
class Declarations {
 public:
  Declarations(const Module& module, const Model& model, const CallGraph& calls);

  const Section& section;
  // Whether the module is written out whole and every declaration can be read, so that what they lack is truly missing.
  bool complete = false;
  std::vector<Shader> shaders;
  std::vector<Shader> conditional_shaders;  // apart, since only some rules of an entry point hold for these
  SmallVector<Global, 12> globals;
  SmallVector<Inst, 8> structs;
  SmallVector<Inst, 1> decoration_groups;
  SmallVector<Inst, 1> memory_models;
  // Those that came after the bound on work was reached. Each is not among `shaders`, or lacks its callees' globals.
  std::vector<EntryPoint> unfinished;

  auto plain_and_conditional_shaders() const {
    return std::array{std::span(shaders), std::span(conditional_shaders)} | std::views::join;
  }
  // Null unless it is one of `globals`.
  const Global* global(Id id) const;
  // The instruction that gives this decoration directly, or none.
  Decorate decorating(Id target, std::optional<uint32_t> member, spv::Decoration kind) const;

 private:
  void add_shaders(std::span<const EntryPoint> entries, std::span<const ExecutionMode> modes, const CallGraph& calls);

  const Model& model_;
  SmallVector<uint64_t, 16> places_;  // the id of each global, and then its place among them; sorted
  mutable std::map<std::tuple<Id, std::optional<uint32_t>, uint32_t>, Inst>
      decorations_;  // filled when first asked for
};

}  // namespace spvflow
