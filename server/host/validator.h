#pragma once

#include <chrono>
#include <filesystem>
#include <stop_token>

#include "rules/engine/linter.h"

// Runs the user's own spirv-as and spirv-val, in three steps so that the slow one needs no document.
namespace spvflow {

struct Tools {
  std::filesystem::path assembler;
  std::filesystem::path validator;
};

// `where` is their folder or the spirv-val program; empty for PATH, and then VULKAN_SDK. Throws a Failure if either is
// missing.
Tools find_tools(const std::string& where);
bool has_tools(const std::string& where);

struct Validation {
  size_t module;
  std::string text;    // an instruction a line, with ids that can be told from other numbers in a message
  std::string binary;  // in place of the text, if the file is one
  struct Attempt {
    std::string assembled_for;
    std::string validated_for;
  };
  std::vector<Attempt> attempts;  // the module is valid if one of them accepts it
  ValidatorOptions options;
  std::string complaint;  // once run; empty if it passed
  bool assembles = true;
};

// One for each module in which the linter reports no error.
std::vector<Validation> prepare_validations(Linter& linter);
void run_validation(Validation& validation, const Tools& tools, std::chrono::seconds limit,
                    const std::stop_token& stop = {});
// The document has not changed since they were prepared.
std::vector<OutsideFinding> validation_findings(const Document& document, std::span<const Validation> validations);

}  // namespace spvflow
