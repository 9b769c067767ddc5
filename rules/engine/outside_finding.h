#pragma once

#include "analysis/model/document.h"

namespace spvflow {

// What another tool said of an instruction. It holds no handle, and finds its instruction again after edits or a
// reload.
class OutsideFinding {
 public:
  OutsideFinding(const Document& document, size_t module, Inst inst, std::string text);

  bool operator==(const OutsideFinding&) const = default;
  // The instruction as it now stands, or none while it is gone.
  Inst follow(const Document& document);
  size_t module() const { return module_; }

  std::string message;

 private:
  void remember(const Module& module, Inst inst);
  void remember_module(const Document& document);
  // For when modules have come or gone. False if its own is not among them.
  bool find_module(const Document& document);
  Inst find_in(const Module& module) const;

  size_t module_;
  size_t modules_ = 0;  // in the document; 0 while its own is gone
  size_t module_bytes_ = 0;
  size_t module_hash_ = 0;
  std::string function_;  // empty among the declarations
  std::string result_;
  Op op_ = Op::Unrecognized;
  std::string text_;
  size_t position_ = 0;  // among the instructions of its section with the same opcode
  size_t count_ = 0;     // of those
};

}  // namespace spvflow
