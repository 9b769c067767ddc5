#include <cstdlib>
#include <new>
#include <utility>

#include "server/platform/memory.h"

namespace spvflow::platform {
namespace {

thread_local Recycler* innermost_recycler = nullptr;

// The sizes that glibc rounds up to anyway.
size_t size_class(size_t bytes) { return (bytes + 7) / 16; }
size_t bytes_in_class(size_t size) { return 16 * size + 8; }
constexpr size_t largest_recycled = 1016;
constexpr size_t most_bytes_kept = size_t{1} << 20;

}  // namespace

Recycler::Recycler() : outer_(std::exchange(innermost_recycler, this)) {}

Recycler::~Recycler() {
  innermost_recycler = outer_;
  for (Spare* spare : spares_)
    while (spare) std::free(std::exchange(spare, spare->next));
}

// Every block comes from malloc, so any thread may delete it, with or without a recycler.
void* Recycler::take(size_t bytes) {
  if (bytes <= largest_recycled) {
    const size_t size = size_class(bytes);
    bytes = bytes_in_class(size);
    if (Recycler* own = innermost_recycler; own && own->spares_[size]) {
      own->bytes_kept_ -= bytes;
      return std::exchange(own->spares_[size], own->spares_[size]->next);
    }
  }
  void* const block = std::malloc(bytes);
  if (!block) throw std::bad_alloc();
  return block;
}

void Recycler::give(void* block, size_t bytes) {
  Recycler* const own = innermost_recycler;
  if (!own || !block || bytes > largest_recycled || own->bytes_kept_ >= most_bytes_kept) return std::free(block);
  Spare*& first = own->spares_[size_class(bytes)];
  first = new (block) Spare{first};
  own->bytes_kept_ += bytes_in_class(size_class(bytes));
}

}  // namespace spvflow::platform

// A sanitizer must see every block go.
#ifndef SPVFLOW_SANITIZED
void* operator new(size_t bytes) { return spvflow::platform::Recycler::take(bytes); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t bytes) noexcept { spvflow::platform::Recycler::give(block, bytes); }
#endif
