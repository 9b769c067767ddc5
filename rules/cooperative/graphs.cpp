// SPV_ARM_graph. A graph has no blocks: it takes its inputs, works on tensors, and sets its outputs.

#include <map>
#include <set>

#include "analysis/base/enum_set.h"
#include "analysis/base/spelling.h"
#include "rules/cooperative/shared.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule bad_graph{
    "bad-graph", Severity::Error, "A graph that is out of order, or at odds with its type.",
    "Graphs follow the functions. Each takes its inputs first, sets its outputs last, and names none twice.", R"(
           OpCapability Shader
           OpCapability GraphARM
           OpCapability TensorsARM
           OpExtension "SPV_ARM_graph"
           OpExtension "SPV_ARM_tensors"
           OpMemoryModel Logical GLSL450
   %uint = OpTypeInt 32 0
   %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
 %tensor = OpTypeTensorARM %uint %one
%pointer = OpTypePointer UniformConstant %tensor
   %data = OpVariable %pointer UniformConstant
   %type = OpTypeGraphARM 1 %tensor %tensor
           OpGraphEntryPointARM %graph "main" %data %data
  %graph = OpGraphARM %type
     %in = OpGraphInputARM %tensor %one
           OpGraphSetOutputARM %in %zero
           OpGraphEndARM)"};

const DiagnosticCode graph_type_parts{bad_graph, "type"};
const DiagnosticCode graph_interface{bad_graph, "interface"};
const DiagnosticCode graph_order{bad_graph, "order"};
const DiagnosticCode graph_port{bad_graph, "no-such-port"};
const DiagnosticCode graph_port_repeated{bad_graph, "repeated-port"};
const DiagnosticCode graph_port_type{bad_graph, "port-type"};
const DiagnosticCode graph_input_index{bad_graph, "input-index", "VUID-StandaloneSpirv-OpGraphInputARM-09931"};
const DiagnosticCode graph_output_index{bad_graph, "output-index", "VUID-StandaloneSpirv-OpGraphSetOutputARM-09932"};
const DiagnosticCode graph_name_taken{bad_graph, "name-taken"};
const DiagnosticCode graph_constant_taken{bad_graph, "constant-id-taken"};
const DiagnosticCode graph_without_entry{bad_graph, "no-entry-point"};

void check_graph_type(Typing& typing) {
  const uint32_t inputs = typing.operand(0).number().value_or(0);
  if (const uint32_t listed = typing.argument_count() - 1; listed <= inputs)
    typing.refuse(graph_type_parts, typing.operand(0), "{} has {} and at least one output, but lists {}",
                  typing.subject(), counted(inputs, "input"), counted(listed, "type"));
  for (const Operand port : typing.operands_after(1)) {
    const Type type = typing.named_type(port).type;
    if (const Type tensor = type.is_array() ? type.inner() : type; tensor && tensor.op() != Op::TypeTensorARM)
      typing.refuse(graph_type_parts, port, "a graph takes and gives tensors or arrays of them, not {}",
                    type_in_words(typing.model, type.id()));
  }
}

void check_graph_constant(Typing& typing) { need_exactly(typing, typing.result, Op::TypeTensorARM, "a tensor"); }
void check_graph_header(Typing& typing) { need_exactly(typing, typing.result, Op::TypeGraphARM, "a graph"); }

void check_graph_entry_point(Typing& typing) {
  const Model& model = typing.model;
  const Operand graph = typing.operand(0);
  if (const Defined definition = model.definition(graph.id()); definition.sound() && definition.op() != Op::GraphARM)
    typing.refuse(graph_interface, graph, "OpGraphEntryPointARM names a graph, but {} is {}", typing.name(graph),
                  kind_in_words(definition));
  const Type type = model.type_of(graph.id());
  if (type.op() != Op::TypeGraphARM) return;
  if (type.operand_count() - 1 != typing.argument_count() - 2)
    typing.refuse(graph_interface, graph, "{} has {} inputs and outputs, but its entry point lists {}",
                  typing.name(graph), type.operand_count() - 1, counted(typing.argument_count() - 2, "variable"));
  for (const Operand variable : typing.operands_after(2)) {
    const Value given = typing.value(variable);
    const Id wanted = type.id_operand(variable.position - 1);
    if (!given.id || !wanted) continue;
    if (model.definition(variable.id()).op() != Op::Variable ||
        given.type.storage_class() != spv::StorageClass::UniformConstant || given.type.inner_id() != wanted)
      typing.refuse(graph_interface, variable, "{} needs a variable of {} in UniformConstant here, but {}",
                    typing.name(graph), type_in_words(model, wanted), typing.describe(given));
  }
}

void check_port_indexes(Typing& typing) {
  const bool is_input = typing.op == Op::GraphInputARM;
  if (!is_input) typing.value(typing.operand(0));
  for (const Operand index : typing.operands_after(is_input ? 0 : 1))
    if (need_exactly(typing, typing.value(index), one_32_bit_integer) && typing.target.is_vulkan() &&
        !typing.model.constant(index.id()))
      typing.refuse(is_input ? graph_input_index : graph_output_index, index,
                    "in Vulkan a graph's {} is chosen by a constant, but {} is {}", is_input ? "input" : "output",
                    typing.name(index), kind_in_words(typing.model.definition(index.id())));
}

// Goes through the graphs of one section.
class GraphReader {
 public:
  explicit GraphReader(const Context& context) : context_(context), model_(context.model) {}

  void read() {
    for (const Inst inst : context_.section.code) {
      if (!inst.known()) return;
      if (inst.is(trait::line) || (inst.is(trait::extended) && inst.set().non_semantic)) continue;
      if (const std::string_view fault = misplacement(inst.op()); !fault.empty()) {
        context_.report(graph_order, opcode_span(inst), "this {} {}", name_of(inst), fault);
        return;
      }
      step(inst);
    }
    if (graph_)
      context_.report(graph_order, head_span(graph_), "{} has no OpGraphEndARM", model_.name(graph_.result()));
  }

 private:
  // Empty if the instruction may stand here.
  std::string_view misplacement(Op op) const {
    if (!graph_) {
      if (is_one_of(op, Op::GraphInputARM, Op::GraphSetOutputARM, Op::GraphEndARM)) return "must be inside a graph";
      return has_begun_ && !is_one_of(op, Op::GraphARM, Op::GraphEntryPointARM) ? "cannot stand between or after graphs"
                                                                                : "";
    }
    if (!is_one_of(op, Op::GraphInputARM, Op::GraphSetOutputARM, Op::GraphEndARM, Op::ExtInst, Op::CompositeExtract))
      return "cannot be inside a graph";
    if (op == Op::GraphInputARM && previous_ != Op::GraphARM && previous_ != op)
      return "belongs at the start of its graph";
    if (op == Op::GraphEndARM) return previous_ == Op::GraphSetOutputARM ? "" : "ends a graph that sets no output";
    return previous_ == Op::GraphSetOutputARM && op != previous_ ? "belongs above the outputs of its graph" : "";
  }

  void step(Inst inst) {
    previous_ = inst.op();
    has_begun_ = has_begun_ || is_one_of(inst.op(), Op::GraphARM, Op::GraphEntryPointARM);
    if (inst.op() == Op::GraphARM || inst.op() == Op::GraphEndARM) {
      graph_ = inst.op() == Op::GraphARM ? inst : Inst();
      named_.clear();
    }
    if (is_one_of(inst.op(), Op::GraphInputARM, Op::GraphSetOutputARM) && inst.sound()) check_port(inst);
  }

  // In both instructions the index follows the type or the value, and an element's index may follow that.
  void check_port(Inst inst) {
    const Type type = model_.type(graph_.type());
    const Operand index{inst, 1};
    const FixedSize number = model_.constant(index.id()).bits();
    const uint64_t inputs = type.number_operand(0).value_or(0);
    if (type.op() != Op::TypeGraphARM || !number || inputs + 1 >= type.operand_count() ||
        !model_.type_of(index.id()).is_integer())
      return;
    const bool is_input = inst.op() == Op::GraphInputARM;
    const std::string_view noun = is_input ? "input" : "output";
    if (const uint64_t count = is_input ? inputs : type.operand_count() - 1 - inputs; *number >= count) {
      context_.report(graph_port, index, "there is no {} {}: {} has {}", noun, *number, model_.name(graph_.result()),
                      counted(count, noun));
      return;
    }
    const uint64_t place = 1 + *number + (is_input ? 0 : inputs);
    const Type wanted = part_named(model_.type(type.id_operand(place)), {inst, 2});
    if (!wanted) return;
    if (is_repeat(place, {inst, 2}))
      context_.report(graph_port_repeated, index, "{} {} of {} is named twice", noun, *number,
                      model_.name(graph_.result()));
    if (const Type given = is_input ? model_.type(inst.type()) : model_.type_of(inst.id(0)); given && given != wanted)
      context_
          .report(graph_port_type, Operand{inst, 0}, "{} {} of {} needs {} here, not {}", noun, *number,
                  model_.name(graph_.result()), type_in_words(model_, wanted.id()), type_in_words(model_, given.id()))
          .poisons(inst.result());
  }

  // Unknown if the port has no such element.
  Type part_named(Type port, Operand element) const {
    if (!port || !element) return port;
    const FixedSize number = model_.constant(element.id()).bits();
    const FixedSize length = size_in(model_, port, 1);
    if (port.is_array() && (!number || !length || *number < *length)) return port.inner();
    context_.report(graph_port, element, "{} leads to no element of {}", model_.name(element.id()),
                    type_in_words(model_, port.id()));
    return {};
  }

  bool is_repeat(uint64_t place, Operand element) {
    constexpr uint64_t whole = UINT64_MAX;
    const FixedSize number = element ? model_.constant(element.id()).bits() : whole;
    if (!number) return false;
    std::set<uint64_t>& earlier = named_[place];
    const bool overlaps = earlier.contains(whole) || (*number == whole && !earlier.empty());
    return !earlier.insert(*number).second || overlaps;
  }

  const Context& context_;
  const Model& model_;
  Inst graph_;  // the one that is open
  bool has_begun_ = false;
  Op previous_ = Op::Nop;
  std::map<uint64_t, std::set<uint64_t>> named_;  // the elements of each input and output so far
};

void check_graph_bodies(const Context& context) {
  if ((context.section.traits & trait::graph) != 0 && !context.section.is_function() && context.facts.is_whole())
    GraphReader(context).read();
}

// The API finds an entry point by its name, and a constant by its number.
class TakenGraphNames {
 public:
  void check(const ModuleContext& context, Inst inst) {
    const Operand name{inst, 1};
    if (inst.op() == Op::GraphEntryPointARM) {
      if (const auto [first, is_new] = entry_points_.try_emplace(name.string(), inst); !is_new)
        context.report(graph_name_taken, name, "another entry point of a graph has this name")
            .note(first->second, "it is here");
    } else if (inst.op() == Op::GraphConstantARM) {
      if (const auto [first, is_new] = constants_.try_emplace(name.number(), inst); !is_new)
        context.report(graph_constant_taken, name, "another OpGraphConstantARM has this number")
            .note(first->second, "it is here");
    }
  }

 private:
  std::map<std::string, Inst> entry_points_;
  std::map<std::optional<uint32_t>, Inst> constants_;
};

void check_graphs_in_module(const ModuleContext& context) {
  if (const Facts& facts = context.module.facts(); !facts.declares(spv::Capability::GraphARM) || !facts.is_whole())
    return;
  Inst capability;
  Inst graph;
  bool may_have_entry_point = false;
  TakenGraphNames taken;
  for (const auto& section : context.module.sections()) {
    if (section->is_function() && graph) {
      context.report(graph_order, head_span(graph), "graphs belong below the last function");
      return;
    }
    for (const Inst inst : section->is_function() ? InstRange() : section->code) {
      if (inst.op() == Op::Capability && names(Capability{inst}.capability(), spv::Capability::GraphARM))
        capability = inst;
      if (inst.op() == Op::GraphARM && !graph) graph = inst;
      may_have_entry_point = may_have_entry_point || inst.op() == Op::GraphEntryPointARM || !inst.known();
      if (inst.sound()) taken.check(context, inst);
    }
  }
  if (capability && !may_have_entry_point)
    context.report(graph_without_entry, capability,
                   "with the capability GraphARM, a module needs an OpGraphEntryPointARM");
}

}  // namespace

extern const Topic graphs_topic{.rules = {&bad_graph},
                                .types = {{{Op::TypeGraphARM}, check_graph_type},
                                          {{Op::GraphConstantARM}, check_graph_constant},
                                          {{Op::GraphARM}, check_graph_header},
                                          {{Op::GraphEntryPointARM}, check_graph_entry_point},
                                          {{Op::GraphInputARM, Op::GraphSetOutputARM}, check_port_indexes}},
                                .section = {{check_graph_bodies}},
                                .module = {check_graphs_in_module}};

}  // namespace spvflow
