// Real shaders, in one process beside SPIRV-Tools' library.

#include <fmt/format.h>

#include <algorithm>

#include "server/host/files.h"
#include "tests/bench/libraries.h"
#include "tests/bench/measuring.h"

namespace spvflow::testing {
namespace {

constexpr const char* shaders_environment = "vulkan1.3";

struct Shaders {
  std::vector<std::string> binaries;
  std::vector<std::string> texts;  // their disassembly
  size_t refused = 0;
};

// The .spv and .spvasm files that the peer accepts.
Shaders shaders_in(const std::filesystem::path& folder, const PeerLibrary& peer) {
  Shaders shaders;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const bool is_text = entry.path().extension() == ".spvasm";
    if (!is_text && entry.path().extension() != ".spv") continue;
    std::string binary = is_text ? peer.assemble(read_file(entry.path())) : read_file(entry.path());
    if (binary.empty() || !peer.accepts(binary)) {
      ++shaders.refused;
      continue;
    }
    shaders.texts.push_back(peer.disassemble(binary));
    shaders.binaries.push_back(std::move(binary));
  }
  if (shaders.binaries.empty())
    throw Failure(fmt::format("{} has no module that is valid under {}", folder.string(), shaders_environment));
  return shaders;
}

// In microseconds for each module. The two take turns, and each keeps its least time.
template <class Ours, class Theirs>
std::pair<double, double> least_times(const std::vector<std::string>& modules, Ours ours, Theirs theirs) {
  constexpr size_t rounds = 9;
  const size_t repeats = 1 + 500 / modules.size();
  const auto time_of = [&](const auto& work) {
    const double all = processor_milliseconds([&] {
      for (size_t i = 0; i < repeats; ++i) std::ranges::for_each(modules, work);
    });
    return 1000 * all / static_cast<double>(repeats * modules.size());
  };
  std::pair<double, double> least{time_of(ours), time_of(theirs)};
  for (size_t round = 1; round < rounds; ++round)
    least = {std::min(least.first, time_of(ours)), std::min(least.second, time_of(theirs))};
  return least;
}

}  // namespace

void measure_shaders_in(const std::filesystem::path& folder) {
  const PeerLibrary peer(shaders_environment);
  const Shaders shaders = shaders_in(folder, peer);
  size_t bytes = 0;
  for (const std::string& binary : shaders.binaries) bytes += binary.size();
  fmt::print("\n{} modules of {} words on average; {} more are not valid under {}.\n\n", shaders.binaries.size(),
             bytes / sizeof(uint32_t) / shaders.binaries.size(), shaders.refused, shaders_environment);
  fmt::print("| Input | Checks | spvflow | SPIRV-Tools | Times as fast |\n|---|---|---|---|---|\n");
  for (const bool is_text : {false, true})
    for (const bool has_lints : {false, true}) {
      std::vector<const char*> options = {"--target-env", shaders_environment};
      if (!has_lints) options.push_back("--errors-only");
      const OwnLibrary own(options);
      const auto [ours, theirs] = least_times(
          is_text ? shaders.texts : shaders.binaries, [&](const std::string& module) { own.check(module); },
          [&](const std::string& module) { is_text ? peer.accepts(peer.assemble(module)) : peer.accepts(module); });
      fmt::print("| {} | {} | {:.0f} µs | {:.0f} µs | {:.1f} |\n", is_text ? "Assembly" : "Binary",
                 has_lints ? "With lints" : "Errors only", ours, theirs, theirs / ours);
    }
}

// Each of the project's own shaders: plain, optimised and with debug information.
void measure_shaders(const Folder& folder) {
  const std::filesystem::path compiled = folder.path / "shaders";
  std::filesystem::create_directory(compiled);
  for (const auto& entry : std::filesystem::directory_iterator(SPVFLOW_SOURCE "/tests/shaders")) {
    if (entry.path().extension() == ".md") continue;
    const std::string source = entry.path().string();
    const std::string stem = (compiled / entry.path().filename()).string();
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"glslang", "-V", "--target-env", "vulkan1.2", source, "-o", stem + ".spv"},
             {"glslang", "-V", "-gVS", "--target-env", "vulkan1.2", source, "-o", stem + ".debug.spv"},
             {"spirv-opt", "-O", stem + ".spv", "-o", stem + ".optimised.spv"}})
      if (const Finished run = run_tool(command); run.status != 0)
        throw Failure(fmt::format("{} fails on {}: {}{}", command[0], source, run.output, run.errors));
  }
  measure_shaders_in(compiled);
}

}  // namespace spvflow::testing
