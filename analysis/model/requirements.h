#pragma once

#include <functional>

#include "analysis/model/model.h"

namespace spvflow {

// What an opcode, an enumerant or a width asks of its module.
struct Requirement {
  Operand at;             // absent for the opcode
  std::string_view name;  // empty where the operand's own text says it
  Availability availability;
  bool goes_beyond_its_type = false;  // whose own requirement it then covers

  Span span() const { return at ? Span(at) : opcode_span(at.inst); }
  std::string_view what() const { return name.empty() ? text_of(at) : name; }
};

// False for most opcodes, which ask nothing whatever their operands.
bool may_have_requirements(const Entry& opcode);

enum class Requirements : uint8_t {
  All,
  InDoubt,  // it may leave out those that the module's capabilities meet in every version
};

// Of a sound instruction, in text order.
void for_each_requirement(Inst inst, const Model& model, const std::function<void(const Requirement&)>& visit,
                          Requirements wanted = Requirements::All);

}  // namespace spvflow
