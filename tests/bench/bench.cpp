// Measures spvflow beside SPIRV-Tools, and prints the tables of docs/performance.md.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <ranges>

#include "server/host/files.h"
#include "tests/bench/libraries.h"
#include "tests/bench/measuring.h"
#include "tests/support/gotos.h"

namespace spvflow::testing {
namespace {

double check_time(const std::string& module) {
  const OwnLibrary library({});
  std::vector<double> times(5);
  for (double& time : times) time = processor_milliseconds([&] { library.check(module); });
  return median(times);
}

// As a multiple of the file's size.
double peak_memory(const Folder& folder, const std::string& module) {
  const std::string path = folder.write("huge", module);
  const Finished run = run_tool({"/usr/bin/time", "-f", "%M", SPVFLOW_PROGRAM, "check", path});
  return 1024 * std::stod(split(run.errors, '\n').back()) / static_cast<double>(module.size());
}

void measure_shapes(const Folder& folder) {
  fmt::print(
      "\n| Shape | Input | 100,000 lines | × SPIRV-Tools | Time at 1M | Peak memory at 1M |\n|---|---|---|---|---|---|\n");
  for (const auto& [layout, name] :
       {std::pair(Layout::Functions, "small functions"), std::pair(Layout::Flat, "one function"),
        std::pair(Layout::Nested, "nested loops"), std::pair(Layout::Switch, "large switches")}) {
    const std::string text = large_module(layout, usual);
    const std::string tenfold = large_module(layout, huge);
    const Peer peer = peer_on(text);
    const auto measure = [&, shape = name](std::string_view input, const std::string& small, const std::string& large,
                                           double theirs) {
      const double ours = check_time(small);
      fmt::print("| {} | {} | {:.0f} ms | {}{:.0f} | {:.1f}× | {:.1f}× the file |\n", shape, input, ours, peer.bound(),
                 theirs / ours, check_time(large) / ours, peak_memory(folder, large));
    };
    measure("Assembly", text, tenfold, peer.both());
    measure("Binary", peer.binary, PeerLibrary("spv1.3").assemble(tenfold), peer.validate);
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

}  // namespace
}  // namespace spvflow::testing

int main(int argc, char** argv) try {
  using namespace spvflow::testing;
  const std::vector<std::pair<std::string_view, void (*)(const Folder&)>> parts = {
      {"shaders", measure_shaders},       {"large", measure_shapes},
      {"keystrokes", measure_keystrokes}, {"requests", measure_requests},
      {"server", measure_server},         {"errors", measure_errors},
      {"growth", measure_growth},         {"structurize", measure_structurizing}};
  const std::vector<std::string_view> wanted(argv + 1, argv + argc);
  if (wanted.size() == 1 && std::filesystem::is_directory(wanted[0]) &&
      std::ranges::count(std::views::keys(parts), wanted[0]) == 0) {
    measure_shaders_in(wanted[0]);
    return 0;
  }
  for (const std::string_view name : wanted)
    if (std::ranges::count(std::views::keys(parts), name) == 0)
      throw spvflow::Failure(fmt::format("{} is no folder of shaders, and none of the parts {}", name,
                                         fmt::join(std::views::keys(parts), ", ")));
  const Folder folder;
  for (const auto& [name, measure] : parts)
    if (wanted.empty() || std::ranges::count(wanted, name) > 0) measure(folder);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "bench: " << failure.what() << '\n';
  return 1;
}
