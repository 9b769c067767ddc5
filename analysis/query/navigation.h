#pragma once

#include "analysis/query/reader.h"

namespace spvflow {

struct Occurrence {
  Range range;
  bool is_definition;
};

std::vector<Range> definitions_at(const Reader& reader, uint32_t offset);
std::vector<Range> type_definitions_at(const Reader& reader, uint32_t offset);
// Every mention of the id, within its own module, in text order.
std::vector<Occurrence> occurrences_at(const Reader& reader, uint32_t offset);
// As occurrences_at; on a merge instruction, its header, merge block, continue target, breaks and continues.
std::vector<Occurrence> highlights_at(Reader& reader, uint32_t offset);

struct Renaming {
  std::vector<Edit> edits;
  std::string refusal;  // empty if it can be done
};
// The new name may come with or without its `%`.
Renaming rename_at(const Reader& reader, uint32_t offset, std::string_view name);

struct Calls {
  const Section* function;  // the caller, or the function called
  std::vector<Range> sites;
};
// The function that is named at the offset, or else the one around it.
const Section* function_at(const Reader& reader, uint32_t offset);
std::vector<Calls> calls_to(const Reader& reader, const Section& function);
std::vector<Calls> calls_from(const Reader& reader, const Section& function);

// Counted from 1, as spirv-val counts.
Inst instruction_numbered(const Module& module, size_t number);

}  // namespace spvflow
