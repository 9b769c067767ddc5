#include "server/cli/replace.h"

#include "server/host/files.h"
#include "server/platform/files.h"

namespace spvflow {

void replace_if_unchanged(const std::filesystem::path& path, std::string_view as_read, std::string_view replacement) {
  platform::replace_file(path, replacement, [&] {
    // The text shows any earlier save, however coarse the clock. The stamps show one made while it is compared.
    const std::optional<platform::FileStamp> stamp = platform::stamp_of(path);
    if (!stamp || read_file(path) != as_read || platform::stamp_of(path) != stamp)
      throw Failure("it changed while spvflow was working on it, so it is left as it was saved; run again");
  });
}

}  // namespace spvflow
