#include "tests/support/harness.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "server/host/files.h"
#include "tests/support/generator.h"

namespace spvflow::testing {

Folder::Folder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "spvflow-test-XXXXXX").string();
  if (!::mkdtemp(pattern.data())) throw Failure("cannot make a temporary folder");
  path = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::string Folder::write(const std::string& name, std::string_view contents) const {
  std::filesystem::create_directories((path / name).parent_path());
  std::ofstream(path / name, std::ios::binary) << contents;
  return (path / name).string();
}

Finished run_tool(const std::vector<std::string>& command, std::string_view input) {
  return platform::run_program(command, input, {std::chrono::minutes(10), max_document_size});
}

Finished spvflow(std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), SPVFLOW_PROGRAM);
  return run_tool(arguments, input);
}

void skip_for_want_of(std::string_view needed) {
  fmt::print("This test needs {}.\n", needed);
  const char* ci = std::getenv("CI");
  std::exit(ci && std::string_view(ci) == "true" ? 1 : 77);
}

void require_current_tools() {
  const bool found =
      !find_program("spirv-as").empty() && !find_program("spirv-val").empty() && !find_program("spirv-dis").empty();
  const std::string version = found ? run_tool({"spirv-val", "--version"}).output : "";
  if (const size_t year = version.find("20"); year != std::string::npos && version.substr(year, 4) >= "2026") return;
  skip_for_want_of("SPIRV-Tools of 2026 or later on PATH");
}

std::filesystem::path peer_library_path() {
  const std::filesystem::path program = find_program("spirv-val");
  if (program.empty()) return {};
  const std::filesystem::path library = canonical(program).parent_path() / "../lib/libSPIRV-Tools-shared.so";
  return exists(library) ? library : std::filesystem::path();
}

Settings settings_for(const std::string& module) {
  constexpr std::string_view option = "; With --target-env ";
  const size_t at = module.find(option);
  if (at == std::string::npos) return {};
  const std::string_view rest = std::string_view(module).substr(at + option.size());
  const std::vector<std::string> words = split(std::string(rest.substr(0, rest.find_first_of("\r\n"))), ' ');
  if (words.empty()) throw Failure("--target-env names no environment");
  Settings settings{.target = {find_environment(words[0])}};
  if (const std::string fault = settings.target.options.read(std::span(words).subspan(1)); !fault.empty())
    throw Failure(fault);
  return settings;
}

std::string complaint_of_tools(const std::string& module) {
  constexpr std::string_view field = "; Version: ";
  const size_t at = module.find(field);
  std::string environment = "spv" + (at == std::string::npos ? "1.5" : module.substr(at + field.size(), 3));
  if (const Environment* named = settings_for(module).target.environment) environment = named->name;
  const Finished assembled = run_tool({"spirv-as", "--target-env", environment, "-o", "-", "-"}, module);
  if (assembled.status != 0) return "spirv-as: " + assembled.errors;
  std::vector<std::string> command{"spirv-val", "--target-env", environment, "-"};
  std::ranges::copy(settings_for(module).target.options.arguments(), std::back_inserter(command));
  const Finished checked = run_tool(command, assembled.output);
  return checked.status == 0 ? "" : "spirv-val: " + checked.errors + checked.output;
}

std::string rendered(Linter& linter) {
  const ChunkedText& text = linter.document().file();
  Locator locator(text, Encoding::CodePoints);
  const auto place = [&](Range in_assembly) {
    const Range range = linter.document().in_file(in_assembly);
    const Position start = locator.position(range.begin);
    const Position end = locator.position(range.end);
    return fmt::format("{}:{}-{}:{}", start.line + 1, start.column + 1, end.line + 1, end.column + 1);
  };
  std::string lines;
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    lines += fmt::format("{} {}[{}] {}\n", place(diagnostic.range), name_of(diagnostic.severity),
                         diagnostic.rule().name, diagnostic.message());
    for (const Related& note : diagnostic.related(linter.document()))
      lines += fmt::format("  {} {}\n", place(note.range), note.message);
  }
  return lines;
}

std::string findings_in(const std::string& text, uint32_t chunk_bytes) {
  const Document document(text, chunk_bytes);
  Linter linter(document, settings_for(text));
  return rendered(linter);
}

std::string rules_in(const std::string& text, Severity least) {
  const Document document(text);
  Linter linter(document, settings_for(text));
  std::vector<std::string_view> names;
  for (const Diagnostic& diagnostic : linter.diagnostics())
    if (diagnostic.severity >= least) names.push_back(diagnostic.rule().name);
  return fmt::format("{}", fmt::join(names, " "));
}

size_t knob(const char* name, size_t usual) {
  const char* value = std::getenv(name);
  return value ? std::stoul(value) : usual;
}

}  // namespace spvflow::testing
