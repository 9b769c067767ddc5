#include "server/platform/paths.h"

namespace spvflow::platform {

std::filesystem::path path_of_uri(std::string_view scheme, std::string_view /*host*/, std::string_view path) {
  return scheme == "file" && path.starts_with('/') ? path : "";
}

}  // namespace spvflow::platform
