#include <map>

#include "analysis/source/excerpt.h"
#include "analysis/source/lines.h"
#include "analysis/source/readers.h"

namespace spvflow {
namespace {

bool is_vkscript_heading(std::string_view line) { return line.starts_with('[') && contains(line, "]"); }

bool opens_vkscript_shader(std::string_view line) { return line.starts_with('[') && contains(line, " shader spirv]"); }

bool is_amber_command(std::string_view word) {
  constexpr auto commands = std::to_array<std::string_view>({"SHADER",
                                                             "VIRTUAL_FILE",
                                                             "BUFFER",
                                                             "IMAGE",
                                                             "SAMPLER",
                                                             "STRUCT",
                                                             "PIPELINE",
                                                             "DERIVE_PIPELINE",
                                                             "ACCELERATION_STRUCTURE",
                                                             "RUN",
                                                             "EXPECT",
                                                             "COPY",
                                                             "CLEAR",
                                                             "CLEAR_COLOR",
                                                             "CLEAR_DEPTH",
                                                             "CLEAR_STENCIL",
                                                             "REPEAT",
                                                             "SET",
                                                             "DEVICE_FEATURE",
                                                             "DEVICE_PROPERTY",
                                                             "DEVICE_EXTENSION",
                                                             "INSTANCE_EXTENSION"});
  return std::ranges::count(commands, word) > 0;
}

struct ShaderCommand {
  bool is_assembly = false;
  bool has_body = true;
  std::string_view environment;
  std::string_view virtual_file;
};

// `SHADER type name FORMAT [TARGET_ENV env] [FILE path | VIRTUAL_FILE path]`
ShaderCommand read_shader_command(std::string_view rest) {
  ShaderCommand command;
  while (!rest.empty() && !rest.starts_with('#')) {
    const std::string_view word = take_word(rest);
    command.is_assembly |= word == "SPIRV-ASM";
    command.has_body &= word != "PASSTHROUGH" && word != "FILE" && word != "VIRTUAL_FILE";
    if (word == "TARGET_ENV") command.environment = take_word(rest);
    if (word == "VIRTUAL_FILE") command.virtual_file = take_word(rest);
  }
  return command;
}

class AmberReader {
 public:
  explicit AmberReader(std::string_view file) : rest_(without_byte_order_mark(file)), source_(file) {}

  Source read() {
    while (!rest_.empty()) read_command(trimmed(take_line(rest_)));
    for (Body& body : bodies_) {
      if (!body.virtual_file.empty()) {
        const auto shader = virtual_shaders_.find(body.virtual_file);
        if (shader == virtual_shaders_.end()) continue;
        body.excerpt.origin.environment = shader->second;
      }
      const TextScan found = scan_text(body.excerpt.text());
      body.excerpt.origin.environment_is_binding = true;
      body.excerpt.origin.ignores_stated_version = true;
      if (found.has_named_holes) body.excerpt.origin.fidelity = Fidelity::Partial;
      source_.add(std::move(body.excerpt), found);
    }
    return source_.finish();
  }

 private:
  struct Body {
    Excerpt excerpt;
    std::string_view virtual_file;  // then it is assembly only if a shader says so
  };

  void read_command(std::string_view line) {
    if (opens_vkscript_shader(line)) return read_section();
    if (const size_t comment = line.find('#'); comment != std::string_view::npos)
      source_.add_comment(line.substr(comment));
    const std::string_view command = take_word(line);
    if (command == "VIRTUAL_FILE") bodies_.push_back({take_body(), take_word(line)});
    if (command != "SHADER") return;
    const ShaderCommand shader = read_shader_command(line);
    Excerpt body = shader.has_body ? take_body() : Excerpt();
    if (!shader.is_assembly) return;
    if (!shader.virtual_file.empty()) virtual_shaders_.emplace(shader.virtual_file, shader.environment);
    body.origin.environment = shader.environment;
    bodies_.push_back({std::move(body), {}});
  }

  // Where END is missing, the next command ends the body, and the comments above it are the script's.
  Excerpt take_body() {
    Excerpt body;
    body.start_editable({});
    const char* const begin = rest_.data();
    bool in_string = false;
    for (std::string_view ahead = rest_; !ahead.empty();) {
      const std::string_view line = take_line(ahead);
      std::string_view words = trimmed(line);
      const std::string_view first = take_word(words);
      if (first == "END") {
        body.copy({begin, line.data()});
        rest_ = ahead;
        return body;
      }
      if (!in_string && is_amber_command(first)) break;
      if (first.empty() || first.starts_with('#')) continue;
      in_string = leaves_string_open(line, in_string);
      rest_ = ahead;
    }
    body.copy({begin, rest_.data()});
    body.origin.missing_part = MissingPart::NoEndCommand;
    return body;
  }

  void read_section() {
    Excerpt& body = bodies_.emplace_back().excerpt;
    body.start_editable({});
    for (std::string_view ahead = rest_; !ahead.empty(); rest_ = ahead) {
      const std::string_view line = take_line(ahead);
      if (is_vkscript_heading(without_indent(line))) break;
      if (without_indent(line).starts_with('#')) {
        source_.add_comment(line);
        body.start_editable({.follows_comment = true});
      } else {
        body.copy(line);
      }
    }
  }

  std::string_view rest_;
  HostSource source_;
  std::vector<Body> bodies_;
  std::map<std::string_view, std::string_view> virtual_shaders_;  // the environment of each file that is assembly
};

}  // namespace

bool opens_amber_shader(std::string_view line) {
  return opens_vkscript_shader(line) || (line.starts_with("SHADER ") && contains(line, " SPIRV-ASM"));
}

Source read_amber(std::string_view file) { return AmberReader(file).read(); }

}  // namespace spvflow
