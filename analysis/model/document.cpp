#include "analysis/model/document.h"

#include <algorithm>
#include <cassert>

#include "analysis/syntax/chunker.h"
#include "analysis/syntax/reparse.h"

namespace spvflow {

Document::Document(std::string file, uint32_t chunk_bytes, Workers workers)
    : chunk_bytes_(chunk_bytes), workers_(std::move(workers)) {
  load(std::move(file));
}

void Document::load(std::string file) {
  ++generation_;
  modules_.clear();
  text_ = {};
  file_.reset();
  longest_lookahead_ = 0;
  source_ = read_source(file);
  if (source_.assembly && source_.assembly->size() > max_document_size)
    source_ = {.assembly = "", .why_read_only = "it is too large", .why_unreadable = "its assembly is too large"};
  const auto assembly = std::make_shared<const std::string>(std::move(source_.assembly ? *source_.assembly : file));
  if (source_.assembly) file_ = ChunkedText::of_plain(std::move(file));

  if (std::optional<Parsed> parsed = parse_in_parts(assembly, chunk_bytes_, workers_))
    return add_module(std::move(*parsed));
  for (Chunker chunker(assembly, chunk_bytes_); !chunker.done();) {
    Parsed parsed;
    while (parsed.chunks.empty() || (!chunker.done() && !chunker.at_module_header()))
      parsed.chunks.push_back(chunker.next(parsed.ids));
    add_module(std::move(parsed));
  }
}

void Document::add_module(Parsed parsed) {
  Module& module = *modules_.emplace_back(std::make_unique<Module>(std::move(parsed.ids), source_.fidelity));
  for (const auto& chunk : parsed.chunks) longest_lookahead_ = std::max(longest_lookahead_, chunk->lookahead);
  chunks_lexed_ += parsed.chunks.size();
  const size_t first = text_.count();
  text_.splice(first, first, std::move(parsed.chunks));
  module.load(text_, {first, text_.count()});
}

std::optional<std::vector<Edit>> Document::file_edits(std::vector<Edit> edits) const {
  return is_editable() ? std::optional(std::move(edits)) : std::nullopt;
}

std::unique_ptr<Document> Document::after(std::span<const Edit> in_file) const {
  return std::make_unique<Document>(edited(file().whole(), in_file), chunk_bytes_, workers_);
}

Module& Document::module_at(size_t chunk) const {
  return **std::ranges::partition_point(modules_, [&](const auto& some) { return some->last_chunk().index < chunk; });
}

void Document::replace(Range in_file, std::string_view replacement) {
  assert(in_file.begin <= in_file.end && in_file.end <= file().size());
  ++revision_;
  if (!file_ && in_file.begin >= source_.horizon && reparse_around({in_file, std::string(replacement)})) return;
  load(file().whole().replace(in_file.begin, in_file.end - in_file.begin, replacement));
}

size_t Document::first_chunk_that_read(uint32_t offset) const {
  size_t first = text_.chunk_at(offset);
  for (size_t i = first; i > 0 && text_.start(i) + longest_lookahead_ > offset; --i)
    if (text_.start(i) + text_.chunk(i - 1).lookahead > offset) first = i - 1;
  return first;
}

// False, with nothing changed, where the edit moves a boundary between modules.
bool Document::reparse_around(const Edit& edit) {
  const size_t first = first_chunk_that_read(edit.range.begin);
  Module& module = module_at(first);
  const size_t module_end = module.last_chunk().index + 1;
  if (edit.range.end > text_.start(module_end) || module.is_bloated()) return false;

  std::optional<Reparsed> reparsed = reparse(text_, {first, module_end}, edit, chunk_bytes_, module.ids);
  // Only a module's first chunk may be without instructions.
  if (!reparsed || (reparsed->chunks.front()->size() == 0 && first > module.first_chunk().index)) return false;
  for (const auto& chunk : reparsed->chunks) longest_lookahead_ = std::max(longest_lookahead_, chunk->lookahead);
  chunks_lexed_ += reparsed->chunks.size();
  module.replace(text_, reparsed->replaced, std::move(reparsed->chunks));
  return true;
}

}  // namespace spvflow
