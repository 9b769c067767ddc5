// What docs/architecture.md says of the layers, as far as the include lines show it.

#include <regex>

#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

struct Layer {
  std::string folder;
  int row;  // it may include only itself and lower rows
};

// The first that may do I/O.
constexpr int outer_row = 11;

Layer layer_of(const std::string& path) {
  static const std::vector<Layer> layers = {
      {"analysis/base/", 0},    {"analysis/grammar/", 1}, {"analysis/ir/", 2},
      {"analysis/source/", 3},  {"analysis/syntax/", 3},  {"analysis/model/", 4},
      {"analysis/flow/", 5},    {"analysis/vulkan/", 5},  {"analysis/query/", 6},
      {"analysis/rewrite/", 6}, {"analysis/blame/", 7},   {"rules/core/", 8},
      {"rules/engine/", 10},    {"protocol/", outer_row}, {"server/platform/", outer_row},
      {"server/host/", 12},     {"server/report/", 13},   {"server/options/", 14},
      {"server/cli/", 15},      {"server/library/", 15},  {"server/lsp/", 15},
      {"server/wasm/", 16}};
  for (const Layer& layer : layers)
    if (path.starts_with(layer.folder)) return layer;
  if (path.starts_with("rules/")) return {path.substr(0, path.rfind('/') + 1), 9};
  REQUIRE(path == "server/main.cpp");
  return {path, 16};
}

// Empty if the file may include this header.
std::string problem_with_include(const std::string& file, char bracket, const std::string& header) {
  const Layer layer = layer_of(file);
  if (bracket == '"') {
    const Layer used = layer_of(header.find('/') == std::string::npos ? file : header);
    if (used.folder == layer.folder) return "";
    if (layer.row == outer_row && used.row > 0) return "it knows nothing of SPIR-V";
    return used.row < layer.row ? "" : "that layer is not below it";
  }
  static const std::regex system_header(R"((sys/.*|\w+\.h|csignal))");
  if (std::regex_match(header, system_header) && layer.folder != "server/platform/" && header != "utf8.h" &&
      file != "server/library/spvflow.h")
    return "only the platform layer knows the system";
  static const std::regex machinery("nlohmann/.*|asio.*|spdlog/.*|thread|future|filesystem|fstream|iostream");
  // The build and the host link these, and no layer of the analysis does.
  const bool reads_grammar_files = file.starts_with("analysis/grammar/generator/") ||
                                   file.starts_with("analysis/grammar/json/") ||
                                   file.starts_with("analysis/vulkan/generator/");
  if (layer.row < outer_row && std::regex_match(header, machinery) && !reads_grammar_files)
    return "analysis and rules do no I/O, JSON, threads or logging";
  return "";
}

}  // namespace

TEST_CASE("every include keeps to the layers") {
  const std::regex include(R"(^#include ([<"])(.*)[>"].*)");
  size_t seen = 0;
  for (const char* top : {"analysis", "rules", "protocol", "server"})
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(std::filesystem::path(SPVFLOW_SOURCE) / top)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
      const std::string file = entry.path().lexically_relative(SPVFLOW_SOURCE).generic_string();
      for (const std::string& line : split(read_file(entry.path()), '\n')) {
        std::smatch found;
        if (!line.starts_with("#include") || !std::regex_match(line, found, include)) continue;
        ++seen;
        CHECK_MESSAGE(problem_with_include(file, found.str(1)[0], found.str(2)) == "", file, ": ", line);
      }
    }
  CHECK(seen > 500);
}

TEST_CASE("the borders refuse what they should") {
  CHECK(problem_with_include("rules/ids/uses.cpp", '"', "rules/phis/mismatch.h") != "");
  CHECK(problem_with_include("analysis/flow/flow.cpp", '"', "analysis/blame/blame.h") != "");
  CHECK(problem_with_include("server/cli/check.cpp", '"', "server/lsp/view.h") != "");
  CHECK(problem_with_include("protocol/framing.cpp", '"', "analysis/grammar/grammar.h") != "");
  CHECK(problem_with_include("server/cli/check.cpp", '<', "unistd.h") != "");
  CHECK(problem_with_include("rules/engine/linter.cpp", '<', "thread") != "");
}

}  // namespace spvflow::testing
