#pragma once

#include <functional>
#include <list>

#include "analysis/model/document.h"
#include "analysis/syntax/spans.h"
#include "rules/core/cause.h"
#include "rules/core/code.h"

namespace spvflow {

class Fixer;

struct Note {
  Span span;      // within the finding's own section, unless it is a finding of the whole module
  Id definition;  // or else this id's definition, which may move while the finding stays cached
  std::string message;
};

// A note in another file of a pipeline. The settings keep that file alive.
struct ForeignNote {
  std::string_view file;
  const Document* document;
  Range range;  // in the file
  std::string message;
};

// What a check found in one section. It is kept until the section, or something that it looked up, changes.
struct Finding {
  const Rule* rule;
  Span span;
  std::string message;
  const DiagnosticCode* code = nullptr;      // null if its rule has only one message
  std::string vuid{code ? code->vuid : ""};  // see cite_vuids
  std::vector<Note> notes;
  std::vector<ForeignNote> foreign_notes;
  bool presumes_vulkan = false;             // so it keeps its VUID in any environment
  std::function<void(Fixer&)> offer_fixes;  // runs only when fixes are asked for
  Severity severity = rule->severity;       // before configuration

  Versions versions = every_version;  // in which it holds
  std::vector<Id> reached_from;       // unless this is empty, it holds only if one of these functions leads to its own

  std::vector<Cause> causes;
  std::vector<Cause> follows_from;  // it is withheld if an earlier finding has one of these among its causes
  bool explains_earlier = false;    // its causes explain the findings above it too

  static constexpr size_t most_notes = 8;

  bool holds_in(MinorVersion version) const { return (versions >> version & 1) != 0; }

  // Null if it has none of this kind.
  const Cause* cause(Cause::Kind kind) const {
    const auto found = std::ranges::find(causes, kind, &Cause::kind);
    return found == causes.end() ? nullptr : &*found;
  }

  Finding& blames(Cause cause) {
    causes.push_back(cause);
    return *this;
  }
  Finding& may_follow_from(Cause cause) {
    follows_from.push_back(cause);
    return *this;
  }
  // Only the first finding with this cause is kept.
  Finding& once_for(Cause cause) { return blames(cause).may_follow_from(cause); }
  // Errors with a note on its definition are withheld.
  Finding& poisons(Id id) { return blames({Cause::Kind::Definition, id}); }
  // For what the module lacks, which a misspelt id may have been meant to give.
  Finding& needs_every_id() { return may_follow_from(Cause::Kind::MissingId); }

  // For a code that stands for several of Vulkan's rules, such as one for each built-in.
  Finding& cite(std::string identifier) {
    vuid = std::move(identifier);
    return *this;
  }

  Finding& note(Span where, std::string text) {
    if (notes.size() < most_notes) notes.push_back({where, {}, std::move(text)});
    return *this;
  }
  Finding& note_definition(Id id, std::string text) {
    notes.push_back({{}, id, std::move(text)});
    return *this;
  }
  // For what a specification forbids and spirv-val accepts.
  void tolerate() {
    severity = Severity::Warning;
    message += "; spirv-val lets this through";
  }
  Finding& fix(std::function<void(Fixer&)> offer) {
    offer_fixes = std::move(offer);
    return *this;
  }
};

// Under Vulkan, ends each message with its VUID. Elsewhere a finding has none. The engine calls this once on each.
void cite_vuids(std::list<Finding>& findings, const Target& target);

struct Related {
  Range range;
  std::string_view message;
};

// A finding as the user sees it: placed in the document, and at its configured severity. Lasts until the next edit.
struct Diagnostic {
  const Finding* finding;
  Severity severity;
  Range range;
  std::vector<const Finding*> repeats;  // the same undefined id in other sections

  const Rule& rule() const { return *finding->rule; }
  const std::string& message() const { return finding->message; }
  const Section& section() const { return *finding->span.chunk->section; }
  std::vector<Related> related(const Document& document) const;
};

}  // namespace spvflow
