#include "analysis/model/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "analysis/model/disassembled_words.h"
#include "analysis/model/pieces.h"
#include "analysis/source/other_contents.h"
#include "analysis/syntax/chunker.h"
#include "analysis/syntax/reparse.h"

namespace spvflow {

Document::Document(std::string file, uint32_t chunk_bytes, Workers workers)
    : Document(std::move(file), FileHint(), chunk_bytes, std::move(workers)) {}

Document::Document(std::string file, FileHint hint, uint32_t chunk_bytes, Workers workers)
    : hint_(std::move(hint)), chunk_bytes_(chunk_bytes), workers_(std::move(workers)) {
  load(std::move(file));
}

void Document::load(std::string file) {
  Source source = read_source(file, hint_, disassemble_words);
  load(std::move(file), std::move(source));
}

void Document::load(std::string file, Source source) {
  ++generation_;
  modules_.clear();
  if (text_.count() > 0) text_ = {};
  disassembly_.reset();
  file_.reset();
  longest_lookahead_ = 0;
  source_ = std::move(source);
  if (source_.decoded) file = *std::exchange(source_.decoded, std::nullopt);
  if (source_.form == Form::Disassembly) return load_binary(std::move(file));
  if ((source_.assembly ? *source_.assembly : file).size() > max_document_size)
    source_ = {.assembly = "", .why_read_only = "it is too large", .why_unreadable = "its assembly is too large"};
  if (!source_.assembly) return parse(std::move(file), source_.origins.front());
  file_ = ChunkedText::of_plain(std::move(file));

  const std::vector<Origin>& origins = source_.origins;
  if (source_.editable_ranges.empty() && origins.size() == 1 && origins[0].begin == 0)
    return parse(*std::exchange(source_.assembly, std::nullopt), origins[0]);
  for (size_t i = 0; i < origins.size(); ++i) {
    const size_t end = i + 1 < origins.size() ? origins[i + 1].begin : source_.assembly->size();
    parse(source_.assembly->substr(origins[i].begin, end - origins[i].begin), origins[i]);
  }
  if (source_.editable_ranges.empty()) source_.assembly.reset();
}

void Document::load_binary(std::string file) {
  binary_ = std::move(file);
  Binary binary = read_binary(binary_, hint_.grammar());
  source_.why_unreadable = binary.damage;
  Origin& origin = source_.origins.front();
  if (!binary.damage.empty()) return parse("", origin);
  origin.assembled_for = "spv1." + std::to_string(binary.version());
  disassembly_ = std::make_unique<Disassembly>(std::move(binary), IdNames::Friendly, text_);
  modules_.emplace_back(std::make_unique<Module>(*disassembly_, origin))->load(text_, {0, text_.count()});
}

void Document::parse(std::string text, const Origin& origin) {
  const auto assembly = std::make_shared<const std::string>(std::move(text));
  const bool has_holes = origin.fidelity == Fidelity::Partial;
  if (std::optional<Parsed> parsed = has_holes || source_.origins.size() > 1
                                         ? std::nullopt
                                         : parse_in_parts(hint_.grammar(), assembly, chunk_bytes_, workers_))
    return add_module(std::move(*parsed), origin);
  Chunker chunker(hint_.grammar(), assembly, chunk_bytes_);
  if (has_holes) chunker.allow_holes();
  while (!chunker.done()) {
    Parsed parsed;
    constexpr size_t usual_chunks = 4;
    parsed.chunks.reserve(usual_chunks);
    while (parsed.chunks.empty() || (!chunker.done() && !chunker.at_module_header()))
      parsed.chunks.push_back(chunker.next(parsed.ids));
    add_module(std::move(parsed), origin);
  }
}

void Document::add_module(Parsed parsed, const Origin& origin) {
  Module& module = *modules_.emplace_back(std::make_unique<Module>(
      std::move(parsed.ids), origin, hint_.is_final ? Module::Lookups::Untracked : Module::Lookups::Tracked));
  for (const auto& chunk : parsed.chunks) longest_lookahead_ = std::max(longest_lookahead_, chunk->lookahead);
  chunks_lexed_ += parsed.chunks.size();
  const size_t first = text_.count();
  text_.append(std::move(parsed.chunks));
  module.load(text_, {first, text_.count()});
}

std::optional<std::vector<Edit>> Document::file_edits(std::vector<Edit> edits) const {
  if (!is_editable()) return std::nullopt;
  if (!file_) return edits;
  if (!source_.assembly) return edits.empty() ? std::optional(edits) : std::nullopt;
  return rests_on_missing_text(*this, edits)
             ? std::nullopt
             : map_edits_to_file(source_.editable_ranges, source_.map, *source_.assembly, edits);
}

bool Document::has_code() const {
  return std::ranges::any_of(modules_, [](const auto& module) { return module->facts().has_code; });
}

std::string Document::why_module_is_missing() const {
  const std::string whole = file().whole();
  if (!source_.origins.empty() && source_.origins.front().is_binary) {
    // An editor shows a binary that cannot be read as one comment, which gives the reason.
    const bool is_reason = whole.starts_with("; ") && !whole.starts_with("; SPIR-V");
    return is_reason ? whole.substr(2, whole.find_first_of("\r\n") - 2) : "this binary holds no module";
  }
  return describe_missing_module(whole, hint_.name);
}

std::optional<uint32_t> Document::word_offset(uint32_t offset) const {
  return disassembly_ ? disassembly_->word_at(offset) : std::nullopt;
}

std::optional<Range> Document::scope_of_host_comment(uint32_t offset) const {
  const auto found = std::ranges::lower_bound(source_.host_comments, offset, {}, &HostComment::offset);
  return found != source_.host_comments.end() && found->offset == offset ? std::optional(found->scope) : std::nullopt;
}

std::unique_ptr<Document> Document::after(std::span<const Edit> in_file) const {
  // Read as a file of its own, a disassembly would be editable, and its fixes would be saved over the binary.
  std::string text = form() == Form::Disassembly ? binary_ : edited(file().whole(), in_file);
  auto copy = std::make_unique<Document>(std::move(text), hint_, chunk_bytes_, workers_);
  // Nor does the text of a file in UTF-16 show that it is read-only.
  if (!is_editable()) copy->source_.why_read_only = why_read_only();
  return copy;
}

Module& Document::module_at(size_t chunk) const {
  return **std::ranges::partition_point(modules_, [&](const auto& some) { return some->last_chunk().index < chunk; });
}

void Document::replace(Range in_file, std::string_view replacement) {
  assert(in_file.begin <= in_file.end && in_file.end <= file().size());
  ++revision_;
  if (const Edit edit{in_file, std::string(replacement)}; keeps_reader(edit) && reparse_around(edit)) return;
  std::string whole = file().whole().replace(in_file.begin, in_file.end - in_file.begin, replacement);
  Source source = read_source(whole, hint_, disassemble_words);
  if (!file_ || !reparse_changed_parts(source)) return load(std::move(whole), std::move(source));
  file_ = ChunkedText::of_plain(std::move(whole));
  // The modules refer to these origins.
  source.origins = std::move(source_.origins);
  source_ = std::move(source);
  if (source_.editable_ranges.empty()) source_.assembly.reset();
}

// False where the reader now finds other parts, or says something else of one. The document must then be loaded anew.
bool Document::reparse_changed_parts(const Source& source) {
  std::vector<Origin>& origins = source_.origins;
  if (!source.assembly || source.assembly->size() > max_document_size || source.decoded ||
      source.form != source_.form || source.origins.size() != origins.size())
    return false;
  const auto range_of = [](std::span<const Origin> all, size_t i, size_t size) {
    return Range{all[i].begin, i + 1 < all.size() ? all[i + 1].begin : static_cast<uint32_t>(size)};
  };
  std::vector<std::pair<size_t, std::string_view>> changed;
  for (size_t i = 0; i < origins.size(); ++i) {
    const Range now = range_of(source.origins, i, source.assembly->size());
    const std::string_view text = std::string_view(*source.assembly).substr(now.begin, now.end - now.begin);
    if (text != text_.slice(range_of(origins, i, text_.size()))) changed.emplace_back(i, text);
    origins[i].begin = now.begin;
  }
  return origins == source.origins &&
         std::ranges::all_of(changed, [&](const auto& one) { return reparse_part(origins[one.first], one.second); });
}

// False unless the part was one module, and still is.
bool Document::reparse_part(const Origin& origin, std::string_view text) {
  const auto [first, last] =
      std::ranges::equal_range(modules_, &origin, std::less(), [](const auto& module) { return &module->origin(); });
  if (last - first != 1 || (*first)->is_bloated()) return false;
  Module& module = **first;
  Chunker chunker(hint_.grammar(), std::make_shared<const std::string>(text), chunk_bytes_);
  if (origin.fidelity == Fidelity::Partial) chunker.allow_holes();
  ChunkedText::Chunks chunks;
  while (chunks.empty() || (!chunker.done() && !chunker.at_module_header()))
    chunks.push_back(chunker.next(module.ids_to_add_to()));
  if (!chunker.done()) return false;
  chunks_lexed_ += chunks.size();
  module.replace(text_, {module.first_chunk().index, module.last_chunk().index + 1}, std::move(chunks));
  return true;
}

bool Document::keeps_reader(const Edit& edit) const {
  return !file_ && !disassembly_ && edit.range.begin >= source_.horizon &&
         !may_change_reader(text_.at(edit.range.begin - 1) + edit.text + text_.at(edit.range.end));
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

  std::optional<Reparsed> reparsed = reparse(text_, {first, module_end}, edit, chunk_bytes_, module.ids_to_add_to());
  // Only a module's first chunk may be without instructions.
  if (!reparsed || (reparsed->chunks.front()->size() == 0 && first > module.first_chunk().index)) return false;
  for (const auto& chunk : reparsed->chunks) longest_lookahead_ = std::max(longest_lookahead_, chunk->lookahead);
  chunks_lexed_ += reparsed->chunks.size();
  module.replace(text_, reparsed->replaced, std::move(reparsed->chunks));
  return true;
}

}  // namespace spvflow
