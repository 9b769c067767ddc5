// Measures spvflow beside spirv-as and spirv-val, and prints the tables of docs/performance.md.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <ranges>

#include "server/host/files.h"
#include "tests/bench/measuring.h"
#include "tests/support/gotos.h"

namespace spvflow::testing {
namespace {

double check_time(const std::string& path) {
  if (spvflow({"check", path}).status != 0) throw Failure("spvflow refuses a generated module");
  return median_run({SPVFLOW_PROGRAM, "check", path});
}

void measure_shapes(const Folder& folder) {
  fmt::print(
      "| Shape | check | × both tools | × spirv-as | `wc -w` | At 1M lines | Peak memory at 1M | As a binary | × spirv-val |\n|---|---|---|---|---|---|---|---|---|\n");
  for (const auto& [layout, name] :
       {std::pair(Layout::Functions, "small functions"), std::pair(Layout::Flat, "one function"),
        std::pair(Layout::Nested, "nested loops"), std::pair(Layout::Switch, "large switches")}) {
    const std::string text = large_module(layout, usual);
    const std::string tenfold = large_module(layout, huge);
    const std::string path = folder.write("usual.spvasm", text);
    const std::string huge_path = folder.write("huge.spvasm", tenfold);
    const double ours = check_time(path);
    const Peer peer = peer_on(path);
    const double binary = check_time(path + ".spv");
    const double peak =
        1024 *
        std::stod(
            split(run_tool({"/usr/bin/time", "-f", "%M", SPVFLOW_PROGRAM, "check", huge_path}).errors, '\n').back());
    fmt::print(
        "| {} | {:.1f} ms | {}{:.0f} | {:.1f} | {:.1f} ms | {:.1f}× the time | {:.1f}× the file | {:.1f} ms | {}{:.0f} |\n",
        name, ours, peer.cut_off ? "over " : "", peer.both / ours, peer.assemble / ours, median_run({"wc", "-w", path}),
        check_time(huge_path) / ours, peak / static_cast<double>(tenfold.size()), binary, peer.cut_off ? "over " : "",
        (peer.both - peer.assemble) / binary);
  }
}

void measure_errors(const Folder& folder) {
  fmt::print(
      "\n| Every OpSelectionMerge removed from | Errors | concise | At 1M lines | With fixes, as text | As JSON |\n|---|---|---|---|---|---|\n");
  for (const auto& [layout, name] :
       {std::pair(Layout::Functions, "small functions"), std::pair(Layout::Flat, "one function")}) {
    const auto broken = [&, shape = layout](size_t lines) {
      return folder.write(fmt::format("broken{}.spvasm", lines),
                          replaced(large_module(shape, lines), "OpSelectionMerge", "; OpSelectionMerge"));
    };
    const std::string path = broken(usual);
    const auto in_format = [](const std::string& format, const std::string& file) {
      return std::vector<std::string>{SPVFLOW_PROGRAM, "check", "--format=" + format, file};
    };
    const std::vector<double> times =
        interleaved_medians({in_format("concise", path), in_format("text", path), in_format("json", path)}, 15);
    fmt::print("| {} | {} | {:.0f} ms | {:.1f}× the time | {:.1f}× | {:.1f}× |\n", name,
               split(run_tool(in_format("concise", path)).output, '\n').size(), times[0],
               median_run(in_format("concise", broken(huge)), 3) / times[0], times[1] / times[0], times[2] / times[0]);
  }
}

size_t count_of(std::string_view opcode, const std::string& text) {
  return static_cast<size_t>(
      std::ranges::count_if(split(text, '\n'), [&](const std::string& line) { return line.ends_with(opcode); }));
}

void measure_structurizing(const Folder& folder) {
  fmt::print(
      "\n| Random gotos | 1,000 blocks | Blocks after | 10,000 blocks | Blocks after |\n|---|---|---|---|---|\n");
  for (const auto& [reach, name] : {std::pair<size_t, const char*>(6, "to blocks nearby"),
                                    std::pair<size_t, const char*>(SIZE_MAX, "to any block")}) {
    std::array<double, 2> times{};
    std::array<double, 2> growth{};
    for (const size_t i : {0, 1}) {
      const size_t blocks = i == 0 ? 1000 : 10'000;
      Random random(1);
      const std::string text = goto_module(random, {blocks, std::min(reach, blocks), Declarations::None});
      const Finished made = spvflow({"structurize", "-"}, text);
      if (made.status != 0) throw Failure("spvflow cannot structurize a generated module: " + made.errors);
      growth.at(i) = static_cast<double>(count_of("OpLabel", made.output)) / static_cast<double>(blocks);
      times.at(i) = median_run({SPVFLOW_PROGRAM, "structurize", "--diff", folder.write("gotos.spvasm", text)}, 3);
    }
    fmt::print("| {} | {:.0f} ms | {:.2f}× | {:.1f}× the time | {:.2f}× |\n", name, times[0], growth[0],
               times[1] / times[0], growth[1]);
  }
}

void measure_many_files(const Folder& folder) {
  constexpr size_t count = 400;
  double peer = 0;
  for (size_t i = 0; i < count; ++i)
    peer += peer_on(folder.write(fmt::format("many/{}.spvasm", i), large_module(Layout::Functions, 50 + i))).both;
  const double ours = check_time((folder.path / "many").string());
  fmt::print("\n{} files of 150 to 600 lines in one call: {:.1f} ms, {:.0f}× both tools.\n", count, ours, peer / ours);
}

}  // namespace
}  // namespace spvflow::testing

int main(int argc, char** argv) try {
  using namespace spvflow::testing;
  const std::vector<std::pair<std::string_view, void (*)(const Folder&)>> parts = {
      {"cold", measure_shapes},           {"files", measure_many_files},
      {"keystrokes", measure_keystrokes}, {"requests", measure_requests},
      {"server", measure_server},         {"errors", measure_errors},
      {"growth", measure_growth},         {"structurize", measure_structurizing}};
  const std::vector<std::string_view> wanted(argv + 1, argv + argc);
  for (const std::string_view name : wanted)
    if (std::ranges::count(std::views::keys(parts), name) == 0)
      throw spvflow::Failure(
          fmt::format("no part is called {}; there are {}", name, fmt::join(std::views::keys(parts), ", ")));
  const Folder folder;
  for (const auto& [name, measure] : parts)
    if (wanted.empty() || std::ranges::count(wanted, name) > 0) measure(folder);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "bench: " << failure.what() << '\n';
  return 1;
}
