#pragma once

#include <string>

namespace spvflow::platform {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return number_; }
  void close();

 private:
  int number_;
};

// Throws a Failure with what `errno` says.
[[noreturn]] void fail_with_errno(std::string_view what);

std::string read_all(int descriptor, size_t limit);
// False, with `errno` set, if not all could be written.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace spvflow::platform
