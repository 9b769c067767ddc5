// Measures spvflow beside spirv-as and spirv-val, and prints the tables of docs/performance.md.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "server/host/files.h"
#include "tests/support/client.h"
#include "tests/support/generator.h"
#include "tests/support/gotos.h"
#include "tests/support/harness.h"

namespace spvflow::testing {
namespace {

constexpr size_t usual = 100'000;
constexpr size_t huge = 1'000'000;

double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double median_run(const std::vector<std::string>& command, size_t runs = 9) {
  std::vector<double> times(runs);
  for (double& time : times) time = milliseconds([&] { run_tool(command); });
  return median(times);
}

struct Peer {
  double assemble;
  double both;
  bool cut_off;
};

Peer peer_on(const std::string& path) {
  const double assemble = median_run({"spirv-as", "--target-env", "spv1.3", path, "-o", path + ".spv"}, 1);
  Finished validated;
  const double validate = milliseconds([&] { validated = run_tool({"timeout", "10", "spirv-val", path + ".spv"}); });
  constexpr int timed_out = 124;
  if (validated.status != 0 && validated.status != timed_out)
    throw Failure("spirv-val refuses a generated module: " + validated.errors);
  return {assemble, assemble + validate, validated.status == timed_out};
}

double check_time(const std::string& path) {
  if (spvflow({"check", path}).status != 0) throw Failure("spvflow refuses a generated module");
  return median_run({SPVFLOW_PROGRAM, "check", path});
}

// Each edit breaks a branch or mends it again, and shifts the lines below.
double keystroke_time(Client& client, const std::vector<std::string>& lines, size_t edits) {
  std::vector<size_t> branches;
  for (size_t line = 0; line < lines.size(); ++line)
    if (lines[line].find("OpBranch %") != std::string::npos) branches.push_back(line);
  std::vector<double> times;
  const auto timed_edit = [&](const Json& where, const std::string& text) {
    times.push_back(milliseconds([&] {
      client.edit(where, text);
      client.diagnostics();
    }));
  };
  for (size_t i = 0; i < edits / 2; ++i) {
    const size_t line = branches[i * branches.size() / (edits / 2)];
    const size_t end = lines[line].size();
    timed_edit(range(line, end, end), fmt::format("x{}\n", i));
    timed_edit({{"start", position(line, end)}, {"end", position(line + 1, 0)}}, "");
  }
  return median(times);
}

double keystroke_time(const std::string& text) {
  Client client;
  client.initialize();
  client.open(text);
  client.diagnostics();
  return keystroke_time(client, split(text, '\n'), 60);
}

void measure_shapes(const Folder& folder) {
  std::string keystrokes = "\n| Shape | Keystroke | × both tools | At 1M lines |\n|---|---|---|---|\n";
  fmt::print(
      "| Shape | check | × both tools | × spirv-as | `wc -w` | At 1M lines | Peak memory at 1M |\n|---|---|---|---|---|---|---|\n");
  for (const auto& [layout, name] :
       {std::pair(Layout::Functions, "small functions"), std::pair(Layout::Flat, "one function"),
        std::pair(Layout::Nested, "nested loops"), std::pair(Layout::Switch, "large switches")}) {
    const std::string text = large_module(layout, usual);
    const std::string tenfold = large_module(layout, huge);
    const std::string path = folder.write("usual.spvasm", text);
    const std::string huge_path = folder.write("huge.spvasm", tenfold);
    const double ours = check_time(path);
    const Peer peer = peer_on(path);
    const double peak =
        1024 *
        std::stod(
            split(run_tool({"/usr/bin/time", "-f", "%M", SPVFLOW_PROGRAM, "check", huge_path}).errors, '\n').back());
    fmt::print("| {} | {:.1f} ms | {}{:.0f} | {:.1f} | {:.1f} ms | {:.1f}× the time | {:.1f}× the file |\n", name, ours,
               peer.cut_off ? "over " : "", peer.both / ours, peer.assemble / ours, median_run({"wc", "-w", path}),
               check_time(huge_path) / ours, peak / static_cast<double>(tenfold.size()));
    if (layout > Layout::Flat) continue;
    const double key = keystroke_time(text);
    keystrokes += fmt::format("| {} | {:.2f} ms | {}{:.0f} | {:.1f}× the time |\n", name, key,
                              peer.cut_off ? "over " : "", peer.both / key, keystroke_time(tenfold) / key);
  }
  fmt::print("{}", keystrokes);
}

void measure_errors(const Folder& folder) {
  fmt::print(
      "\n| Every OpSelectionMerge removed from | Errors | concise | At 1M lines | With fixes (text) |\n|---|---|---|---|---|\n");
  for (const auto& [layout, name] :
       {std::pair(Layout::Functions, "small functions"), std::pair(Layout::Flat, "one function")}) {
    const auto broken = [&, shape = layout](size_t lines) {
      return folder.write(fmt::format("broken{}.spvasm", lines),
                          replaced(large_module(shape, lines), "OpSelectionMerge", "; OpSelectionMerge"));
    };
    const std::string path = broken(usual);
    const double concise = median_run({SPVFLOW_PROGRAM, "check", "--format=concise", path}, 3);
    fmt::print("| {} | {} | {:.0f} ms | {:.1f}× the time | {:.0f} ms |\n", name,
               split(spvflow({"check", "--format=concise", path}).output, '\n').size(), concise,
               median_run({SPVFLOW_PROGRAM, "check", "--format=concise", broken(huge)}, 1) / concise,
               median_run({SPVFLOW_PROGRAM, "check", path}, 1));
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

void measure_server_memory() {
  const std::string text = large_module(Layout::Functions, usual);
  Client client;
  client.initialize();
  const auto megabytes = [&] { return static_cast<double>(client.resident_bytes()) / 1e6; };
  const double idle = megabytes();
  client.open(text);
  client.diagnostics();
  const double opened = megabytes();
  keystroke_time(client, split(text, '\n'), 10'000);
  const double edited = megabytes();
  keystroke_time(client, split(text, '\n'), 10'000);
  const double edited_again = megabytes();
  client.notify("textDocument/didClose", {{"textDocument", {{"uri", client.uri}}}});
  client.wait_for([](const Json& message) { return message.contains("method"); });
  fmt::print(
      "\nServer memory: {:.0f} MB idle, {:.0f} MB with 100k lines open, {:.0f} MB after 10,000 edits, {:.0f} MB after 20,000, {:.0f} MB once closed.\n",
      idle, opened, edited, edited_again, megabytes());
}

}  // namespace
}  // namespace spvflow::testing

int main() try {
  using namespace spvflow::testing;
  const Folder folder;
  measure_shapes(folder);
  measure_errors(folder);
  measure_structurizing(folder);
  measure_many_files(folder);
  measure_server_memory();
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "bench: " << failure.what() << '\n';
  return 1;
}
