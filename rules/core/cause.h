#pragma once

#include <compare>
#include <functional>
#include <string_view>

#include "analysis/base/index.h"
#include "analysis/grammar/grammar.h"

namespace spvflow {

// What is at fault. One slip may upset several checks, and the engine keeps one finding for it: see engine/echoes.h.
struct Cause {
  enum class Kind : uint8_t {
    Definition,       // of an id. An error with a note on that definition follows from it
    TypeOfValue,      // an id
    TypeOfVariable,   // an id
    Layout,           // of a type
    LenientLayout,    // of a type, where spirv-val lets it through
    Decorations,      // of an id
    StrayDecoration,  // a spv::Decoration that is given to the wrong id
    Member,           // a struct's id, and an index that it does not have
    Capability,       // a missing spv::Capability
    Extension,        // a missing one
    NameInVersion,    // a name that the version lacks
    Stage,            // an entry point's function, and the stages that it would have to be one of
    Recursion,        // a caller and a callee
    Location,         // a variable, and what is wrong with its place in an interface
    // The rest explain findings anywhere in their module, above or below.
    UndefinedId,   // an id. Its later findings become notes of the first
    LostResult,    // an instruction has lost its result id, which accounts for one UndefinedId
    MissingId,     // either of those two: what the module seems to lack may have been meant for that id
    StaleVersion,  // the `; Version:` comment cannot be right, so no finding may rest on the version
    OnceInFile,    // a name that the grammar lacks, or a merge conflict. Not even another module reports it again
    // These two are for fixes.
    Structure,     // structurizing the function mends it
    EqualTargets,  // no conditional branch of the function may name one block twice
  };

  Kind kind;
  uint64_t subject = 0;

  Cause(Kind of_kind) : kind(of_kind) {}  // NOLINT(google-explicit-constructor)
  Cause(Kind of_kind, Id id, uint32_t detail = 0) : kind(of_kind), subject(uint64_t{detail} << 32 | id.value) {}
  Cause(Kind of_kind, std::string_view name) : kind(of_kind), subject(std::hash<std::string_view>{}(name)) {}
  explicit Cause(spv::Decoration stray) : kind(Kind::StrayDecoration), subject(static_cast<uint32_t>(stray)) {}
  explicit Cause(spv::Capability missing) : kind(Kind::Capability), subject(static_cast<uint32_t>(missing)) {}
  explicit Cause(Extension missing) : kind(Kind::Extension), subject(static_cast<uint32_t>(missing)) {}

  auto operator<=>(const Cause&) const = default;
};

}  // namespace spvflow
