#include "analysis/query/highlighting.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/wording.h"
#include "analysis/query/uniformity.h"

#include "analysis/syntax/literals.h"

namespace spvflow {
namespace {

std::optional<Role> token_role(const Module& module, const Token& token) {
  if (!token.id()) return role_of_literal(token.operand());
  return role_of(module.definition(token.id()).op);
}

void add_inlays(Reader& reader, const Function& function, BlockId block, std::vector<Inlay>& inlays) {
  const Flow& flow = function.flow();
  std::vector<std::string> roles;
  if (flow.merge_owner(block)) roles.push_back("merge of " + function.name(flow.merge_owner(block)));
  if (flow.continue_owner(block)) roles.push_back("continue of " + function.name(flow.continue_owner(block)));
  if (!roles.empty())
    inlays.push_back({reader.range(function.block(block).label).end, Inlay::Kind::Label,
                      fmt::format("{}", fmt::join(roles, ", ")), ""});
  const Inst terminator = function.block(block).terminator;
  if (!terminator) return;
  if (std::optional<DivergentBranch> divergent = describe_divergent_branch(reader, function, block))
    inlays.push_back({reader.range(Terminator{terminator}.subject()).end, Inlay::Kind::Divergence,
                      std::move(divergent->label), std::move(divergent->reason)});
  for (const Operand target : Terminator{terminator}.targets()) {
    const Edge edge{block, function.labelled(target.id())};
    if (!edge.to) continue;
    if (const EdgeKind kind = flow.classify(edge).kind; kind >= EdgeKind::Break && kind <= EdgeKind::Fallthrough)
      inlays.push_back({reader.range(target).end, Inlay::Kind::Edge, std::string(name_of(kind)),
                        describe_edge(function, edge), kind});
  }
}

}  // namespace

std::optional<Role> role_of_literal(Operand literal) {
  const WordKind kind = literal.kind();
  if (kind == WordKind::Pending || kind == WordKind::ExtendedName)
    return looks_numeric(text_of(literal)) ? Role::Number : Role::Enumerant;
  if (kind >= WordKind::Integer && kind <= WordKind::TypedNumber) return Role::Number;
  return kind >= WordKind::SpecOpcode ? std::optional(Role::Enumerant) : std::nullopt;
}

Role role_of(Op op) {
  if (op == Op::Label) return Role::Label;
  if (op == Op::Function) return Role::Function;
  if (op == Op::FunctionParameter) return Role::Parameter;
  if (has(op, trait::type)) return Role::Type;
  return has(op, trait::constant) ? Role::Constant : Role::Variable;
}

std::vector<Coloured> colours_in(const Reader& reader, Range range) {
  const ChunkedText& text = reader.document.text();
  std::vector<Coloured> colours;
  const auto add = [&](Span span, Role role, WordKind kind) {
    if (const Range word = reader.range(span);
        word.end > range.begin && word.begin < range.end && word.begin < word.end)
      colours.push_back({word, role, kind == WordKind::Result});
  };
  for (size_t index = text.chunk_at(range.begin); index < text.count() && text.start(index) < range.end; ++index) {
    const Chunk& chunk = text.chunk(index);
    const Module& module = reader.document.module_of(*chunk.section);
    for (size_t i = 0; i < chunk.size(); ++i) {
      const Inst inst(&chunk, i);
      if (!chunk.section->in_code(inst) || !module.facts().has_code) continue;
      const Span opcode = opcode_span(inst);
      bool opcode_due = inst.known();
      for (const Token token : tokens_of(inst)) {
        if (token.offset() > opcode.begin && std::exchange(opcode_due, false))
          add(opcode, Role::Opcode, WordKind::Opcode);
        if (const std::optional<Role> role = token_role(module, token)) add(token.span(), *role, token.kind());
      }
      if (opcode_due) add(opcode, Role::Opcode, WordKind::Opcode);
    }
  }
  return colours;
}

std::vector<Inlay> inlays_in(Reader& reader, Range range) {
  std::vector<Inlay> inlays;
  for (const Section* section : reader.sections(range)) {
    if (!section->is_function()) continue;
    const Function& function = reader.function(*section);
    const Inst top = reader.instruction_before(range.begin);
    BlockId block = top && top.code().section == section ? function.block_of(top) : BlockId();
    for (block = block ? block : Graph::entry;
         block.value < function.size() && reader.range(function.label_span(block)).begin <= range.end; ++block.value)
      add_inlays(reader, function, block, inlays);
  }
  std::erase_if(inlays, [&](const Inlay& inlay) { return !range.touches({inlay.offset, inlay.offset}); });
  return inlays;
}

}  // namespace spvflow
