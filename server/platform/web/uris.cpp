#include "server/platform/paths.h"

namespace spvflow::platform {

// The only files are those that the client has copied in, each under the path of its URI, whatever the scheme.
std::filesystem::path path_of_uri(std::string_view /*scheme*/, std::string_view /*host*/, std::string_view path) {
  return path.starts_with('/') ? path : "";
}

}  // namespace spvflow::platform
