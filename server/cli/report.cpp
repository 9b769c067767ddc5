#include "server/cli/report.h"

namespace spvflow {

std::string written_in_slices(const FileReport& file, std::string_view separator,
                              const std::function<std::string(const FileReport&)>& write) {
  constexpr size_t fewest_in_a_slice = 200;
  const Workers& workers = file.document.workers();
  const size_t total = file.diagnostics.size();
  if (total == 0) return "";
  std::vector<std::string> slices(std::min(workers.count, total / fewest_in_a_slice));
  if (slices.size() < 2) return write(file);
  // Lines are indexed when one is first asked for, which must not happen on two threads.
  for (const ChunkedText* text : {&file.text(), &file.document.text()}) text->line_at(0);
  workers.run(slices.size(), [&](size_t i) {
    const size_t first = total * i / slices.size();
    const size_t count = total * (i + 1) / slices.size() - first;
    slices[i] =
        write({file.name, file.document, file.diagnostics.subspan(first, count), file.fixes.subspan(first, count)});
  });
  for (const std::string& slice : std::span(slices).subspan(1)) slices[0].append(separator).append(slice);
  return std::move(slices[0]);
}

}  // namespace spvflow
