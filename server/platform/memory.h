#pragma once

#include <array>
#include <cstddef>

namespace spvflow::platform {

// Hands freed memory back to the system, which the C library does not do of its own accord.
void release_free_memory();

// Says that about this much is about to be allocated. Touching fresh pages is a third of a cold check's time, and
// huge pages take most of that away.
void expect_allocations(size_t bytes);

// While it lives, the small blocks that this thread deletes are kept for its next `new`. A small file takes hundreds,
// and the C library spends a sixth of a check on them.
class Recycler {
 public:
  Recycler();
  Recycler(const Recycler&) = delete;
  Recycler& operator=(const Recycler&) = delete;
  ~Recycler();

  // For `new` and `delete` alone.
  static void* take(size_t bytes);
  static void give(void* block, size_t bytes);

 private:
  struct Spare {
    Spare* next;
  };

  std::array<Spare*, 64> spares_{};  // by size
  size_t bytes_kept_ = 0;
  Recycler* outer_;
};

}  // namespace spvflow::platform
