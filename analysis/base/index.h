#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace spvflow {

// A dense 32-bit index that cannot be mixed up with an index of another kind. The default is "none".
template <class Tag>
struct Index {
  static constexpr uint32_t none = UINT32_MAX;
  uint32_t value = none;

  constexpr Index() = default;
  constexpr explicit Index(size_t position) : value(static_cast<uint32_t>(position)) {}
  constexpr explicit operator bool() const { return value != none; }
  constexpr auto operator<=>(const Index&) const = default;
};

using Id = Index<struct IdTag>;
using BlockId = Index<struct BlockTag>;
using ConstructId = Index<struct ConstructTag>;

template <class I>
struct IndexRange {
  struct Iterator {
    uint32_t at;
    I operator*() const { return I(at); }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };
  uint32_t stop;
  uint32_t first = 0;
  Iterator begin() const { return {first}; }
  Iterator end() const { return {stop}; }
};

// An array addressed by one kind of index.
template <class I, class T>
class Table : public std::vector<T> {
 public:
  using std::vector<T>::vector;
  decltype(auto) operator[](I index) { return std::vector<T>::operator[](index.value); }
  decltype(auto) operator[](I index) const { return std::vector<T>::operator[](index.value); }
  IndexRange<I> indices() const { return {static_cast<uint32_t>(this->size())}; }
  I add(const T& item) {
    this->emplace_back(item);
    return I(this->size() - 1);
  }
};

template <class T>
using BlockTable = Table<BlockId, T>;

}  // namespace spvflow
