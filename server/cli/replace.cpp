#include "server/cli/replace.h"

#include "server/host/files.h"
#include "server/platform/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const std::filesystem::path way = file.lexically_relative(folder);
  return !way.empty() && *way.begin() != "..";
}

}  // namespace

void replace_if_unchanged(const Input& input, std::string_view as_read, std::string_view replacement) {
  const std::filesystem::path& path = input.path;
  if (const std::filesystem::path real = platform::real_path(path);
      input.folders_given && !real.empty() &&
      std::ranges::none_of(*input.folders_given, [&](const auto& folder) { return lies_in(real, folder); }))
    throw Failure("a symlink leads out of the folder to " + real.string() +
                  ", so it is unchanged; name it to change it");
  platform::replace_file(path, replacement, [&] {
    // The text shows any earlier save, however coarse the clock. The stamps show one made while it is compared.
    const std::optional<platform::FileStamp> stamp = platform::stamp_of(path);
    if (!stamp || read_file(path) != as_read || platform::stamp_of(path) != stamp)
      throw Failure("it changed while spvflow was working on it, so it is left as it was saved; run again");
  });
}

}  // namespace spvflow
