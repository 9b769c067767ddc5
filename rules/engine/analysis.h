#pragma once

#include "analysis/query/reader.h"
#include "rules/engine/linter.h"

namespace spvflow {

// The front door: a file's bytes and the settings go in. The command line and both servers get all that they show
// from one of these, so rules and hovers share its flow and divergence. It is for one thread at a time.
class Analysis {
 public:
  Analysis(std::string file, FileHint hint, Settings settings = {}, Workers workers = {})
      : document(std::move(file), std::move(hint), Document::usual_chunk_bytes, std::move(workers)),
        linter(document, std::move(settings)),
        reader(linter.flows()) {}

  Document document;  // edits go here
  Linter linter;      // diagnostics; verified_fixes.h has their fixes
  Reader reader;      // for the questions of analysis/query
};

}  // namespace spvflow
