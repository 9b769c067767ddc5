#pragma once

#include "analysis/model/module.h"

// Between the author's module and what spirv-as and spirv-val are given and say.
namespace spvflow {

// An instruction a line, with ids so large that no other number in a message is taken for one.
std::string numbered_text(const Module& module);

struct Complaint {
  Inst inst;  // none only in a module without instructions
  std::string message;
};

Complaint read_assembler_complaint(const Module& module, std::string_view said);
Complaint read_validator_complaint(const Module& module, std::string_view said);

}  // namespace spvflow
