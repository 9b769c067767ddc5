#include "metadata.h"

#include <sys/stat.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <copyfile.h>
#elif defined(__linux__)
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <algorithm>
#include <cerrno>
#include <map>
#include <optional>
#include <sstream>
#include <string>

namespace spvflow::platform {
namespace {

#if defined(__APPLE__)

bool copy_attributes(int from, int to) { return ::fcopyfile(from, to, nullptr, COPYFILE_ACL | COPYFILE_XATTR) == 0; }

#elif defined(__linux__)

using Attributes = std::map<std::string, std::string>;

// The access list is one of them. None if they cannot be read.
std::optional<Attributes> attributes_of(int file) {
  std::string buffer(std::max(XATTR_LIST_MAX, XATTR_SIZE_MAX), '\0');
  const ssize_t listed = ::flistxattr(file, buffer.data(), buffer.size());
  if (listed < 0) return errno == ENOTSUP ? std::optional(Attributes()) : std::nullopt;
  Attributes all;
  std::istringstream names(buffer.substr(0, static_cast<size_t>(listed)));
  for (std::string name; std::getline(names, name, '\0');) {
    const ssize_t size = ::fgetxattr(file, name.c_str(), buffer.data(), buffer.size());
    if (size < 0) return std::nullopt;
    all[name] = buffer.substr(0, static_cast<size_t>(size));
  }
  return all;
}

bool copy_attributes(int from, int to) {
  const std::optional<Attributes> wanted = attributes_of(from);
  const std::optional<Attributes> inherited = attributes_of(to);  // from its folder
  if (!wanted || !inherited) return false;
  for (const auto& [name, value] : *inherited)
    if (!wanted->contains(name) && ::fremovexattr(to, name.c_str()) != 0) return false;
  for (const auto& [name, value] : *wanted) {
    const bool has_it = inherited->contains(name) && inherited->at(name) == value;
    if (!has_it && ::fsetxattr(to, name.c_str(), value.data(), value.size(), 0) != 0) return false;
  }
  return true;
}

#else

bool copy_attributes(int /*from*/, int /*to*/) { return true; }

#endif

}  // namespace

bool copy_metadata(int from, int to) {
  struct stat status{};
  // A change of owner clears bits of the mode, so that comes last.
  return ::fstat(from, &status) == 0 && ::fchown(to, status.st_uid, status.st_gid) == 0 && copy_attributes(from, to) &&
         ::fchmod(to, status.st_mode) == 0;
}

}  // namespace spvflow::platform
