#include "analysis/model/document.h"

#include <algorithm>

#include "analysis/syntax/chunker.h"
#include "analysis/syntax/listing.h"

namespace spvflow {
namespace {

struct Recognized {
  Format format;
  size_t horizon;
};

// The first line that only assembly or only a listing can hold decides.
Recognized recognize(std::string_view text) {
  if (text.starts_with("\x03\x02\x23\x07") || text.starts_with("\x07\x23\x02\x03")) return {Format::SpirvBinary, 0};
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return {Format::Utf16, 0};
  for (size_t at = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; at < text.size();) {
    const size_t end = std::min(text.size(), text.find('\n', at));
    std::string_view line = text.substr(at, end - at);
    if (line.starts_with(listing_marker)) return {Format::Listing, 0};
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
    for (const std::string_view start : {"; SPIR-V", "OpCapability", "OpMemoryModel"})
      if (line.starts_with(start))
        return {Format::Assembly, static_cast<size_t>(line.data() - text.data()) + start.size()};
    if (line.find('\0') != std::string_view::npos) {
      const bool every_other_byte = text.size() >= 4 && (text[0] == '\0') != (text[1] == '\0') &&
                                    (text[0] == '\0') == (text[2] == '\0') && (text[1] == '\0') == (text[3] == '\0');
      return {every_other_byte ? Format::Utf16 : Format::OtherBinary, 0};
    }
    at = end + 1;
  }
  return {Format::Assembly, text.size() + 1};
}

// Holds text that is not read at all.
struct OpaqueReader {
  std::shared_ptr<const std::string> text;

  bool done() const { return !text; }
  static bool at_module_header() { return false; }
  std::unique_ptr<Chunk> next(IdTable& /*ids*/) {
    auto chunk = std::make_unique<Chunk>();
    chunk->text = *text;
    chunk->storage = std::move(text);
    chunk->instructions.emplace_back();
    return chunk;
  }
};

// A chunk made by an edit must not keep its neighbours' old text alive.
void give_own_text(Chunk& chunk) {
  chunk.storage = std::make_shared<const std::string>(chunk.text);
  chunk.text = *chunk.storage;
}

}  // namespace

Document::Document(std::string text, uint32_t chunk_bytes, Workers workers)
    : chunk_bytes_(chunk_bytes), workers_(std::move(workers)) {
  load(std::move(text));
}

void Document::load(std::string text) {
  ++generation_;
  modules_.clear();
  text_ = {};
  longest_lookahead_ = 0;
  const Recognized recognized = recognize(text);
  format_ = recognized.format;
  format_horizon_ = static_cast<uint32_t>(recognized.horizon);
  auto storage = std::make_shared<const std::string>(std::move(text));
  switch (format_) {
    case Format::Assembly:
      if (std::optional<Parsed> parsed = parse_in_parts(storage, chunk_bytes_, workers_))
        return add_module(std::move(*parsed));
      read_modules(Chunker(std::move(storage), chunk_bytes_));
      break;
    case Format::Listing: read_modules(ListingReader(std::move(storage))); break;
    default: read_modules(OpaqueReader{std::move(storage)});
  }
}

template <class Reader>
void Document::read_modules(Reader reader) {
  while (!reader.done()) {
    Parsed parsed;
    while (parsed.chunks.empty() || (!reader.done() && !reader.at_module_header()))
      parsed.chunks.push_back(reader.next(parsed.ids));
    add_module(std::move(parsed));
  }
}

void Document::add_module(Parsed parsed) {
  Module& module = *modules_.emplace_back(std::make_unique<Module>());
  module.ids = std::move(parsed.ids);
  for (const auto& chunk : parsed.chunks) longest_lookahead_ = std::max(longest_lookahead_, chunk->lookahead);
  chunks_lexed_ += parsed.chunks.size();
  const size_t first = text_.count();
  text_.splice(first, first, std::move(parsed.chunks));
  module.load(text_, first, text_.count());
}

void Document::replace(Range range, std::string_view replacement) {
  ++revision_;
  if (format_ == Format::Assembly && range.begin >= format_horizon_ && reparse_around(range, replacement)) return;
  load(text_.whole().replace(range.begin, range.end - range.begin, replacement));
}

// Parses from the first chunk that read the edited bytes until an old boundary lines up again. False, with nothing
// changed, where the edit moves a boundary between modules.
bool Document::reparse_around(Range range, std::string_view replacement) {
  size_t first = text_.chunk_at(range.begin);
  for (size_t i = first; i > 0 && text_.start(i) + longest_lookahead_ > range.begin; --i)
    if (text_.start(i) + text_.chunk(i - 1).lookahead > range.begin) first = i - 1;
  const auto owner =
      std::ranges::partition_point(modules_, [&](const auto& some) { return some->last_chunk().index < first; });
  Module& module = **owner;
  const size_t module_end = module.last_chunk().index + 1;
  if (range.end > text_.start(module_end) || module.is_bloated()) return false;

  const uint32_t base = text_.start(first);
  const auto shifted = [&](size_t chunk) {
    return static_cast<uint32_t>(text_.start(chunk) - base - (range.end - range.begin) + replacement.size());
  };
  const size_t after_edit = std::max(first, text_.chunk_at(std::max(range.end, 1U) - 1)) + 1;
  for (size_t spare = 2;; spare *= 4) {
    const size_t window_end = std::min(text_.count(), after_edit + spare);
    const auto window = std::make_shared<const std::string>(
        text_.slice({base, text_.start(window_end)}).replace(range.begin - base, range.end - range.begin, replacement));
    std::vector<uint32_t> cuts;
    for (size_t i = first + 1; i <= window_end; ++i)
      if (i >= after_edit || text_.start(i) <= range.begin)
        cuts.push_back(i >= after_edit ? shifted(i) : text_.start(i) - base);
    Chunker chunker(window, chunk_bytes_);
    chunker.prefer_cuts(std::move(cuts));
    if (chunker.at_module_header() != text_.chunk(first).starts_module) return false;

    ChunkedText::Chunks added;
    for (size_t last = after_edit;;) {
      added.push_back(chunker.next(module.ids));
      ++chunks_lexed_;
      if (chunker.horizon() > window->size() && window_end < text_.count()) break;
      while (last < module_end && shifted(last) < chunker.offset()) ++last;
      const bool lined_up = shifted(last) == chunker.offset();
      const bool at_module_end = chunker.done() || chunker.at_module_header();
      if (at_module_end != (lined_up && last == module_end) || shifted(module_end) < chunker.offset()) return false;
      if (!lined_up) continue;
      if (added.front()->size() == 0 && first > module.first_chunk().index) return false;
      for (const auto& chunk : added) {
        give_own_text(*chunk);
        longest_lookahead_ = std::max(longest_lookahead_, chunk->lookahead);
      }
      module.replace(text_, first, last, std::move(added));
      return true;
    }
  }
}

}  // namespace spvflow
