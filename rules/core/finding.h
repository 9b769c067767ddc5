#pragma once

#include <functional>

#include "analysis/model/document.h"
#include "analysis/syntax/inst.h"
#include "rules/core/rule.h"

namespace spvflow {

class Fixer;

struct Note {
  Span span;      // within the finding's own section, unless it is a finding of the whole module
  Id definition;  // or else this id's definition, which may move while the finding stays cached
  std::string message;
};

// What a check found in one section. It is kept until the section, or something that it looked up, changes.
struct Finding {
  const Rule* rule;
  Span span;
  std::string message;
  std::vector<Note> notes;
  std::function<void(Fixer&)> offer_fixes;  // runs only when fixes are asked for
  Severity severity = rule->severity;       // before configuration
  Id undefined;                             // one id is reported once in a module
  bool hides_a_definition = false;          // a syntax fault where a result id was to be
  bool only_under_reconvergence = false;    // holds if a maximally reconverging entry point reaches the function

  bool yields_to_structure = false;     // structurizing its function mends it
  bool needs_distinct_targets = false;  // shows that no conditional branch there may name one block twice
  bool needs_every_id = false;          // withheld while some id of the module is undefined or lost
  bool once_a_file = false;             // others with the same message add nothing, even in other modules

  Versions versions = every_version;  // in which it holds
  bool shows_stale_version = false;   // the `; Version:` comment cannot be right, so no error may rest on it
  Id doubts;  // later errors with a note on this id's definition follow from this one, and are withheld
  std::vector<Id> also_doubts;      // what is made from that id
  std::vector<std::string> causes;  // what is at fault, in any words that its family agrees on
  std::vector<std::string> echoes;  // it is withheld if an earlier finding has one of these among its causes
  bool explains_earlier = false;    // its doubt and causes hold for the findings above it too

  static constexpr size_t most_notes = 8;

  bool holds_in(MinorVersion version) const { return (versions >> version & 1) != 0; }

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
