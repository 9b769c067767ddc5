#pragma once

#include "analysis/syntax/instruction_parser.h"

namespace spvflow {

// Cuts assembly into chunks as it parses. A chunk can be parsed again from its own start with no other state.
class Chunker {
 public:
  Chunker(const Grammar& grammar, std::shared_ptr<const std::string> text, uint32_t chunk_bytes,
          uint32_t line_start = 0);

  // Where earlier chunks began, in order. A chunk is cut at any of these that falls between two instructions.
  void prefer_cuts(std::vector<uint32_t> offsets) { preferred_cuts_ = std::move(offsets); }

  void allow_holes() { parser_.allow_holes(); }

  bool done() const { return begin_ == text_->size() && produced_any_; }
  bool at_module_header() const { return parser_.upcoming().shape == Shape::Header; }
  uint32_t offset() const { return begin_; }
  uint32_t horizon() const { return parser_.horizon(); }
  std::unique_ptr<Chunk> next(IdTable& ids);

 private:
  uint32_t boundary_before_upcoming() const;
  uint32_t preferred_cut();
  std::optional<uint32_t> cut_before_upcoming();
  std::unique_ptr<Chunk> finish(uint32_t end);

  const Grammar& grammar_;
  std::shared_ptr<const std::string> text_;
  InstructionParser parser_;
  uint32_t chunk_bytes_;
  uint32_t begin_ = 0;
  bool produced_any_ = false;
  std::vector<uint32_t> preferred_cuts_;
  size_t next_cut_ = 0;
};

}  // namespace spvflow
