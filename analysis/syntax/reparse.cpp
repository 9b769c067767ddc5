#include "analysis/syntax/reparse.h"

#include "analysis/syntax/chunker.h"

namespace spvflow {
namespace {

// Works on a window: a copy of the edited text, from the first chunk to parse until some way past the edit.
class Reparser {
 public:
  enum class Outcome : uint8_t { LinedUp, WindowTooSmall, MovedModuleBoundary };

  Reparser(const ChunkedText& text, ChunkRange rest_of_module, const Edit& edit)
      : text_(text),
        rest_(rest_of_module),
        edit_(edit),
        base_(text.start(rest_.first)),
        after_edit_(std::max(rest_.first, text.chunk_at(std::max(edit.range.end, 1U) - 1)) + 1) {}

  Outcome parse(size_t spare_chunks, uint32_t chunk_bytes, IdTable& ids) {
    const size_t window_end = std::min(text_.count(), after_edit_ + spare_chunks);
    const auto window = std::make_shared<const std::string>(
        text_.slice({base_, text_.start(window_end)})
            .replace(edit_.range.begin - base_, edit_.range.end - edit_.range.begin, edit_.text));
    Chunker chunker(*text_.chunk(rest_.first).grammar, window, chunk_bytes);
    chunker.prefer_cuts(old_cuts(window_end));
    if (chunker.at_module_header() != text_.chunk(rest_.first).starts_module) return Outcome::MovedModuleBoundary;

    result = {{rest_.first, after_edit_}, {}};
    for (size_t& last = result.replaced.last;;) {
      result.chunks.push_back(chunker.next(ids));
      if (chunker.horizon() > window->size() && window_end < text_.count()) return Outcome::WindowTooSmall;
      while (last < rest_.last && in_window(last) < chunker.offset()) ++last;
      const bool lined_up = in_window(last) == chunker.offset();
      const bool module_ends = chunker.done() || chunker.at_module_header();
      const bool module_ended = lined_up && last == rest_.last;
      if (module_ends != module_ended || in_window(rest_.last) < chunker.offset()) return Outcome::MovedModuleBoundary;
      if (lined_up) return Outcome::LinedUp;
    }
  }

  Reparsed result;

 private:
  // Where an old chunk that follows the edit now starts.
  uint32_t in_window(size_t chunk) const {
    return static_cast<uint32_t>(text_.start(chunk) - base_ - (edit_.range.end - edit_.range.begin) +
                                 edit_.text.size());
  }

  std::vector<uint32_t> old_cuts(size_t window_end) const {
    std::vector<uint32_t> cuts;
    for (size_t chunk = rest_.first + 1; chunk <= window_end; ++chunk) {
      if (chunk >= after_edit_) {
        cuts.push_back(in_window(chunk));
      } else if (text_.start(chunk) <= edit_.range.begin) {
        cuts.push_back(text_.start(chunk) - base_);
      }
    }
    return cuts;
  }

  const ChunkedText& text_;
  ChunkRange rest_;
  const Edit& edit_;
  uint32_t base_;
  size_t after_edit_;  // the first chunk that the edit leaves alone
};

// A chunk made by an edit must not keep the whole window alive.
void give_own_text(Chunk& chunk) {
  chunk.storage = std::make_shared<const std::string>(chunk.text);
  chunk.text = *chunk.storage;
}

}  // namespace

std::optional<Reparsed> reparse(const ChunkedText& text, ChunkRange rest_of_module, const Edit& edit,
                                uint32_t chunk_bytes, IdTable& ids) {
  Reparser reparser(text, rest_of_module, edit);
  Reparser::Outcome outcome = Reparser::Outcome::WindowTooSmall;
  for (size_t spare_chunks = 2; outcome == Reparser::Outcome::WindowTooSmall; spare_chunks *= 4)
    outcome = reparser.parse(spare_chunks, chunk_bytes, ids);
  if (outcome == Reparser::Outcome::MovedModuleBoundary) return std::nullopt;
  for (const auto& chunk : reparser.result.chunks) give_own_text(*chunk);
  return std::move(reparser.result);
}

}  // namespace spvflow
