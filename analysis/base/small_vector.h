#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace spvflow {

// A vector of plain values that holds its first few itself. Most functions have a handful of blocks, and most modules a
// handful of functions, so allocating their tables would cost more than filling them.
template <class T, uint32_t Inline>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);

 public:
  using value_type = T;

  SmallVector() {}  // NOLINT(modernize-use-equals-default): that would fill the storage with zeros
  explicit SmallVector(size_t count, const T& item = {}) { assign(count, item); }
  SmallVector(const SmallVector& other) { copy(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) copy(other);
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }
  ~SmallVector() { release(); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() const { return std::reverse_iterator(begin()); }
  T& operator[](size_t index) { return assert(index < size_), data_[index]; }
  const T& operator[](size_t index) const { return assert(index < size_), data_[index]; }
  const T& back() const { return (*this)[size_ - 1]; }

  void reserve(size_t count) {
    if (count > capacity_) [[unlikely]]
      grow_to(count);
  }
  void push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      grow_to(size_t{2} * capacity_);
    std::construct_at(data_ + size_++, item);
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  void assign(size_t count, T item) {
    clear();
    reserve(count);
    std::uninitialized_fill_n(data_, count, item);
    size_ = static_cast<uint32_t>(count);
  }

 private:
  T* own_storage() { return reinterpret_cast<T*>(storage_.data()); }

  [[gnu::noinline]] void grow_to(size_t count) {
    T* const larger = std::allocator<T>().allocate(count);
    std::uninitialized_copy_n(data_, size_, larger);
    release();
    data_ = larger;
    capacity_ = static_cast<uint32_t>(count);
  }
  void release() {
    if (capacity_ > Inline) std::allocator<T>().deallocate(data_, capacity_);
  }
  void copy(const SmallVector& other) {
    clear();
    reserve(other.size_);
    std::uninitialized_copy_n(other.data_, other.size_, data_);
    size_ = other.size_;
  }
  void take(SmallVector& other) {
    const bool is_inline = other.capacity_ == Inline;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the values may be pointers
    if (is_inline) std::memcpy(storage_.data(), other.storage_.data(), other.size_ * sizeof(T));
    data_ = is_inline ? own_storage() : std::exchange(other.data_, other.own_storage());
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, Inline);
  }

  alignas(T) std::array<std::byte, Inline * sizeof(T)> storage_;
  T* data_ = own_storage();
  uint32_t size_ = 0;
  uint32_t capacity_ = Inline;
};

// The same, addressed by one kind of index.
template <class I, class T, uint32_t Inline>
class SmallTable : public SmallVector<T, Inline> {
 public:
  using SmallVector<T, Inline>::SmallVector;

  T& operator[](I index) { return SmallVector<T, Inline>::operator[](index.value); }
  const T& operator[](I index) const { return SmallVector<T, Inline>::operator[](index.value); }
};

}  // namespace spvflow
