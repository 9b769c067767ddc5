#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace spvflow::testing {

// The standard's distributions differ between libraries, so a seed would not name the same case everywhere.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  bool one_in(size_t chances) { return below(chances) == 0; }
  template <class Items>
  auto pick(const Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::mt19937_64 engine_;
};

// A small valid shader of nested ifs, loops and switches, with phis, early exits and dead code.
std::string random_module(Random& random);
// A shader whose few blocks name each other at random, and so is seldom valid.
std::string tangled_module(Random& random);
// A loop that is often its own continue target, and whose merge block or a block after it often branches back to it. It
// stands alone or in a selection, switch or loop.
std::string loop_back_module(Random& random);
// One change of the kind that a hand or a compiler pass gets wrong. The result may still be valid.
std::string with_slip(Random& random, const std::string& module);

enum class Layout : uint8_t { Functions, Flat, Nested, Switch };
// A valid shader of about this many lines.
std::string large_module(Layout layout, size_t lines);
// One function whose selections nest this deep.
std::string deep_module(size_t depth);

std::vector<std::string> split(std::string_view text, char separator);
std::string replaced(const std::string& text, std::string_view from, std::string_view to);

}  // namespace spvflow::testing
