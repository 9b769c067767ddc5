#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <compare>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "analysis/base/index.h"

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
  explicit SmallVector(std::span<const T> items) { append(items); }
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
  const T& front() const { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  bool operator==(const SmallVector& other) const { return std::ranges::equal(*this, other); }
  std::strong_ordering operator<=>(const SmallVector& other) const {
    const auto [own, others] = std::ranges::mismatch(*this, other);
    return own == end() || others == other.end() ? size_ <=> other.size_ : *own <=> *others;
  }

  void reserve(size_t count) {
    if (count > capacity_) [[unlikely]]
      grow_to(count);
  }
  void push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      grow_to(size_t{2} * capacity_);
    std::construct_at(data_ + size_++, item);
  }
  // `items` lie elsewhere.
  void append(std::span<const T> items) {
    if (size_ + items.size() > capacity_) [[unlikely]]
      grow_to(std::max(size_ + items.size(), size_t{2} * capacity_));
    T* next = data_ + size_;
    for (const T& item : items) std::construct_at(next++, item);
    size_ += static_cast<uint32_t>(items.size());
  }
  // Puts `items`, which lie elsewhere, in place of `count` from `position` on.
  void replace(size_t position, size_t count, std::span<const T> items) {
    const size_t size = size_ - count + items.size();
    if (size > capacity_) grow_to(2 * size);
    const std::span<const std::byte> rest = std::as_bytes(std::span(data_ + position + count, end()));
    std::memmove(static_cast<void*>(data_ + position + items.size()), rest.data(), rest.size());
    std::ranges::copy(items, data_ + position);
    size_ = static_cast<uint32_t>(size);
  }
  void resize(size_t count) {
    reserve(count);
    if (count > size_) std::uninitialized_value_construct(data_ + size_, data_ + count);
    size_ = static_cast<uint32_t>(count);
  }
  // Takes in the values that have been written to the reserved room.
  void set_size(size_t count) {
    assert(count <= capacity_);
    size_ = static_cast<uint32_t>(count);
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
    append(other);
  }

  void take(SmallVector& other) {
    if (other.capacity_ == Inline) {
      data_ = own_storage();
      if (other.size_ > 0) std::uninitialized_copy_n(other.data_, other.size_, data_);
    } else {
      data_ = std::exchange(other.data_, other.own_storage());
    }
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, Inline);
  }

  alignas(T) std::array<std::byte, sizeof(std::array<T, Inline>)> storage_;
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
  IndexRange<I> indices() const { return {static_cast<uint32_t>(this->size())}; }
};

}  // namespace spvflow
