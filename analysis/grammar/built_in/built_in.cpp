#include "analysis/grammar/built_in/built_in.h"

#include "analysis/grammar/description.h"

namespace spvflow {
namespace {

#include "analysis/grammar/built_in/tables.inc"

}  // namespace

constinit const Grammar built_in_grammar = generated_grammar;

}  // namespace spvflow
