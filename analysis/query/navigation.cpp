#include "analysis/query/navigation.h"

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/model/pieces.h"

namespace spvflow {
namespace {

std::vector<Range> definitions_of(const Reader& reader, const Module& module, Id id) {
  std::vector<Range> ranges;
  for (const Definition& definition : module.definitions().all(id))
    if (definition.op != Op::RawWords) ranges.push_back(reader.range(head_span(definition.inst())));
  return ranges;
}

std::vector<Occurrence> occurrences_of(const Reader& reader, const Module& module, Id id) {
  std::vector<Occurrence> found;
  if (!id) return found;
  for (const auto& section : module.sections())
    for (const Inst inst : section->code)
      for (const Token token : tokens_of(inst))
        if (token.id() == id) found.push_back({reader.range(token.span()), token.kind() == WordKind::Result});
  return found;
}

}  // namespace

std::vector<Range> definitions_at(const Reader& reader, uint32_t offset) {
  const CursorContext cursor = reader.cursor_at(offset);
  return cursor.id() ? definitions_of(reader, *cursor.module, cursor.id()) : std::vector<Range>();
}

std::vector<Range> type_definitions_at(const Reader& reader, uint32_t offset) {
  const CursorContext cursor = reader.cursor_at(offset);
  if (!cursor.id() || !cursor.module->definition(cursor.id())) return {};
  const Inst inst = cursor.module->definition(cursor.id()).inst();
  if (inst.is(trait::type)) return definitions_of(reader, *cursor.module, cursor.id());
  return definitions_of(reader, *cursor.module,
                        inst.op() == Op::Function ? FunctionHeader{inst}.function_type().id() : inst.type());
}

std::vector<Occurrence> occurrences_at(const Reader& reader, uint32_t offset) {
  const CursorContext cursor = reader.cursor_at(offset);
  return cursor.id() ? occurrences_of(reader, *cursor.module, cursor.id()) : std::vector<Occurrence>();
}

std::vector<Occurrence> highlights_at(Reader& reader, uint32_t offset) {
  const CursorContext cursor = reader.cursor_at(offset);
  if (!cursor.on_opcode || !cursor.inst.is(trait::merge)) return occurrences_at(reader, offset);
  const Function& function = reader.function(cursor.inst.section());
  const BlockId header = function.block_of(cursor.inst);
  if (!header) return {};
  std::vector<Occurrence> found{{reader.range(function.label_span(header)), true},
                                {reader.range(opcode_span(cursor.inst)), false}};
  const Node& node = function.flow().node(header);
  for (const BlockId declared : {node.merge, node.continue_target}) {
    if (!declared) continue;
    if (declared != header) found.push_back({reader.range(function.label_span(declared)), true});
    for (const BlockId source : function.flow().predecessors(declared))
      if (declared != header || function.flow().is_back_edge({source, header}))
        found.push_back({reader.range(function.edge_span({source, declared})), false});
  }
  std::ranges::sort(found, {}, &Occurrence::range);
  return found;
}

Renaming rename_at(const Reader& reader, uint32_t offset, std::string_view name) {
  const CursorContext cursor = reader.cursor_at(offset);
  if (!cursor.id()) return {.refusal = "Only an id can be renamed."};
  const Module& module = *cursor.module;
  if (!reader.document.is_editable())
    return {.refusal = "Nothing can be renamed: " + std::string(reader.document.why_read_only()) + "."};
  if (is_joined(module) && definitions_of(reader, module, cursor.id()).empty())
    return {.refusal =
                "This is only a piece of a module, and another piece defines " + module.ids().name(cursor.id()) + "."};
  if (name.starts_with('%')) name.remove_prefix(1);
  if (!IdTable::is_valid(name))
    return {.refusal = in_backticks(name) + " is not a legal id: use letters, digits and `_`."};
  const std::string spelling = "%" + std::string(name);
  if (const Id clash = module.ids().find(name); clash != cursor.id() && !occurrences_of(reader, module, clash).empty())
    return {.refusal = spelling + " is already in use in this module."};
  Renaming renaming;
  for (const Occurrence& occurrence : occurrences_of(reader, module, cursor.id()))
    renaming.edits.push_back({occurrence.range, spelling});
  return renaming;
}

const Section* function_at(const Reader& reader, uint32_t offset) {
  const CursorContext cursor = reader.cursor_at(offset);
  const bool names_function = cursor.id() && cursor.module->definition(cursor.id()).op == Op::Function;
  const Section& section =
      names_function ? cursor.module->definition(cursor.id()).section() : reader.document.section_at(offset);
  return section.function_id() ? &section : nullptr;
}

std::vector<Calls> calls_to(const Reader& reader, const Section& function) {
  std::vector<Calls> found;
  for (const auto& caller : reader.document.module_of(function).sections())
    for (const Inst inst : caller->code) {
      if (inst.op() != Op::FunctionCall || Call{inst}.callee().id() != function.function_id() || !caller->function_id())
        continue;
      if (found.empty() || found.back().function != caller.get()) found.push_back({caller.get(), {}});
      found.back().sites.push_back(reader.range(Call{inst}.callee()));
    }
  return found;
}

std::vector<Calls> calls_from(const Reader& reader, const Section& function) {
  std::vector<Calls> found;
  std::unordered_map<const Section*, size_t> places;
  for (const Inst inst : function.code) {
    if (inst.op() != Op::FunctionCall) continue;
    const Definition& callee = reader.document.module_of(function).definition(Call{inst}.callee().id());
    if (callee.op != Op::Function) continue;
    const auto [place, is_new] = places.try_emplace(&callee.section(), found.size());
    if (is_new) found.push_back({&callee.section(), {}});
    found[place->second].sites.push_back(reader.range(Call{inst}.callee()));
  }
  return found;
}

Inst instruction_numbered(const Module& module, size_t number) {
  size_t counted_so_far = 0;
  for (const auto& section : module.sections())
    for (const Inst inst : section->code)
      if (inst.op() != Op::PlainText && ++counted_so_far == number) return inst;
  return {};
}

}  // namespace spvflow
