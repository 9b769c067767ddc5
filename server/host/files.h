#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>

namespace spvflow {

// Something that keeps the job from being done, in words for the user.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// Throws a Failure with what `errno` says.
[[noreturn]] void fail_with_errno(std::string_view what);

// These refuse more than max_document_size. `-` is standard input.
std::string read_file(const std::filesystem::path& path);
std::string read_all(int descriptor);
std::string too_large_message();

// False, with `errno` set, if not all could be written.
bool write_all(int descriptor, std::string_view bytes);

// Replaces the contents in one step or not at all, keeping the mode, the owner where allowed, and any symlink to it.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace spvflow
