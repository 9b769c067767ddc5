#pragma once

#include <algorithm>
#include <bitset>
#include <span>
#include <vector>

namespace spvflow {

// A set of enumerants: a bit for each below `Dense`, and a list of the few that a grammar file may put above.
template <class Enum, size_t Dense>
class EnumSet {
 public:
  bool contains(Enum member) const {
    const auto number = static_cast<size_t>(member);
    return number < Dense ? dense_[number] : std::ranges::binary_search(sparse_, member);
  }
  bool contains_any(std::span<const Enum> members) const {
    return std::ranges::any_of(members, [&](Enum member) { return contains(member); });
  }
  bool empty() const { return dense_.none() && sparse_.empty(); }
  // False if it was there already.
  bool insert(Enum member) {
    if (contains(member)) return false;
    if (const auto number = static_cast<size_t>(member); number < Dense) {
      dense_[number] = true;
    } else {
      sparse_.insert(std::ranges::upper_bound(sparse_, member), member);
    }
    return true;
  }
  bool operator==(const EnumSet&) const = default;

 private:
  std::bitset<Dense> dense_;
  std::vector<Enum> sparse_;
};

// Whether the value is one of those listed.
template <class Value, class... Others>
constexpr bool is_one_of(const Value& value, const Others&... others) {
  return ((value == others) || ...);
}

}  // namespace spvflow
