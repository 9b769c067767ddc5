// NonSemantic.Graph.DebugInfo, which names graphs, their operations and their tensors.

#include "rules/cooperative/shared.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode graph_debug_operand{rule::wrong_kind_of_id, "graph-debug-operand"};

// The headers do not have this set.
enum class GraphDebug : uint8_t { Graph = 1, Operation, Tensor };

void need_graph_debug_operand(Typing& typing, Operand operand, bool suits, std::string_view wanted) {
  if (const Defined definition = typing.model.definition(operand.id()); definition.sound() && !suits)
    typing.refuse(graph_debug_operand, operand, "{} needs {} as its {}, but {} is {}", typing.operation(), wanted,
                  typing.role(operand), typing.name(operand), kind_in_words(definition));
}

void check_debug_operation(Typing& typing) {
  const Defined graph = typing.model.definition(typing.operand(0).id());
  const Inst described = graph.inst();
  need_graph_debug_operand(
      typing, typing.operand(0),
      graph.is(trait::extended) && (!described || names(Extended{described}.instruction(), GraphDebug::Graph)),
      "a DebugGraph");
  for (const Operand operand : typing.operands_after(2)) {
    const Op op = typing.model.definition(operand.id()).op();
    need_graph_debug_operand(typing, operand,
                             op == Op::ExtInst || op == Op::GraphInputARM || op == Op::CompositeExtract,
                             "a result from inside the graph");
  }
}

void check_debug_tensor(Typing& typing) {
  const Operand index = typing.operand(2);
  const Type type = typing.model.type_of(typing.operand(0).id());
  const bool is_composite = type.is_array() || type.op() == Op::TypeStruct;
  need_graph_debug_operand(typing, typing.operand(0), !type || is_composite || type.op() == Op::TypeTensorARM,
                           "a tensor");
  if (is_composite && !index)
    typing.refuse(graph_debug_operand, typing.operand(0), "{} holds several tensors, so DebugTensor needs an index",
                  typing.name(typing.operand(0)));
  need_constant(typing, index, {scalar::unsigned_integers, 1, 32});
}

void check_graph_debug_info(Typing& typing) {
  if (!typing.facts.declares(spv::Capability::GraphARM) || typing.inst.set().key != "nonsemanticgraphdebuginfo") return;
  const auto opcode_of = [&](uint32_t argument) { return typing.model.definition(typing.operand(argument).id()).op(); };
  const Operand instruction = Extended{typing.inst}.instruction();
  if (!Extended{typing.inst}.entry()) return;
  if (typing.result.id && !typing.result.type.is_void()) typing.want(typing.result, "no value");
  if (names(instruction, GraphDebug::Graph))
    need_graph_debug_operand(typing, typing.operand(0), opcode_of(0) == Op::GraphARM, "a graph");
  if (names(instruction, GraphDebug::Operation)) check_debug_operation(typing);
  if (names(instruction, GraphDebug::Tensor)) check_debug_tensor(typing);
  need_graph_debug_operand(typing, typing.operand(1), opcode_of(1) == Op::String, "an OpString");
}

}  // namespace

extern const Topic graph_debug_info_topic{.types = {{{Op::ExtInst}, check_graph_debug_info}}};

}  // namespace spvflow
