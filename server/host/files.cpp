#include "server/host/files.h"

#include "analysis/syntax/chunk.h"
#include "server/platform/files.h"
#include "server/platform/streams.h"

namespace spvflow {

std::string read_file(const std::filesystem::path& path) {
  return path == "-" ? platform::read_standard_input(max_document_size) : platform::read_file(path, max_document_size);
}

std::string too_large_message() { return platform::too_large_message(max_document_size); }

}  // namespace spvflow
