#include "analysis/query/format.h"
#include "protocol/stand_ins.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

// Small edits keep the editor's cursors and marks in place, but many are slow to apply.
constexpr size_t most_small_edits = 1000;
// Resending more unchanged text than this costs more than a separate edit.
constexpr uint32_t longest_gap_resent = 4096;

std::vector<Edit> joined_with_neighbours(const ChunkedText& file, std::vector<Edit> edits) {
  std::vector<Edit> joined;
  for (Edit& edit : edits) {
    if (!joined.empty() && edit.range.begin - joined.back().range.end <= longest_gap_resent) {
      Edit& last = joined.back();
      if (const std::string gap = file.slice({last.range.end, edit.range.begin}); !protocol::has_stand_in(gap)) {
        last.text.append(gap).append(edit.text);
        last.range.end = edit.range.end;
        continue;
      }
    }
    joined.push_back(std::move(edit));
  }
  return joined;
}

}  // namespace

Json answer_formatting(View& view, const Json& /*params*/) {
  if (view.excluded) return Json::array();
  std::vector<Edit> edits = format_edits(view.reader, view.preferences.nested_indent ? Indent::Nested : Indent::Flat);
  if (edits.size() > most_small_edits) edits = joined_with_neighbours(view.reader.document.file(), std::move(edits));
  return view.edits(edits);
}

}  // namespace spvflow
