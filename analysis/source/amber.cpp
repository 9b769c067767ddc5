#include "analysis/source/amber_pipelines.h"
#include "analysis/source/amber_tokens.h"
#include "analysis/source/excerpt.h"
#include "analysis/source/lines.h"
#include "analysis/source/readers.h"
#include "analysis/source/written_words.h"

namespace spvflow {
namespace {

constexpr std::string_view amber_end = "END";

enum class ShaderFormat : uint8_t { Other, Assembly, Hex };

// By its name in AmberScript or in VkScript.
ShaderFormat shader_format(std::string_view name) {
  if (name == "SPIRV-ASM" || name == "spirv") return ShaderFormat::Assembly;
  return name == "SPIRV-HEX" || name == "spirv hex" || name == "binary" ? ShaderFormat::Hex : ShaderFormat::Other;
}

struct ShaderHeading {
  std::string type;  // as AmberScript spells it
  ShaderFormat format;
};

bool is_vkscript_heading(std::string_view line) { return without_indent(line).starts_with('[') && contains(line, "]"); }

// `[tessellation control shader spirv]`. None for a section of another kind.
std::optional<ShaderHeading> shader_heading(std::string_view line) {
  if (!is_vkscript_heading(line)) return std::nullopt;
  std::string_view rest = trimmed(without_indent(line.substr(0, line.find(']'))).substr(1));
  for (std::string type; !rest.empty();) {
    const std::string_view word = take_word(rest);
    if (word == "shader") return ShaderHeading{type, shader_format(rest)};
    type.append(type.empty() ? "" : "_").append(word);
  }
  return std::nullopt;
}

// Whether the line starts with one of the commands that may follow a shader.
bool starts_amber_command(std::string_view line) {
  constexpr std::string_view commands =
      " SHADER VIRTUAL_FILE BUFFER IMAGE SAMPLER STRUCT PIPELINE DERIVE_PIPELINE ACCELERATION_STRUCTURE RUN EXPECT COPY "
      "CLEAR CLEAR_COLOR CLEAR_DEPTH CLEAR_STENCIL REPEAT SET DEBUG DEVICE_FEATURE DEVICE_PROPERTY DEVICE_EXTENSION "
      "INSTANCE_EXTENSION ";
  line = trimmed(line);
  return contains(commands, " " + std::string(take_word(line)) + " ");
}

bool is_blank_or_amber_comment(std::string_view line) { return trimmed(line).empty() || trimmed(line)[0] == '#'; }

// Whether the script makes sense if a shader ends at the END that starts this text.
bool script_goes_on(std::string_view rest) {
  if (!is_blank_or_amber_comment(take_line(rest).substr(amber_end.size()))) return false;
  while (!rest.empty())
    if (const std::string_view line = take_line(rest); !is_blank_or_amber_comment(line))
      return starts_amber_command(line);
  return true;
}

class AmberReader {
 public:
  explicit AmberReader(const Reading& reading)
      : reading_(reading), rest_(without_byte_order_mark(reading.file)), source_(reading.file) {}

  Source read() {
    while (!rest_.empty()) {
      if (is_vkscript_heading(first_line(rest_))) {
        read_section();
      } else {
        read_command(take_amber_command(rest_));
      }
    }
    std::vector<std::vector<Attachment>> attachments = pipelines_.attachments(names_);
    for (size_t i = 0; i < shaders_.size(); ++i)
      if (Body* body = body_of(shaders_[i]); body && shaders_[i].format != ShaderFormat::Other)
        add_use(*body, i, attachments[i]);
    for (Body& body : bodies_) add_modules(body);
    return source_.finish();
  }

 private:
  struct Body {
    Excerpt text;
    std::vector<Origin> uses;  // one for each environment that it is assembled for
    bool is_hex = false;
  };

  struct Shader {
    std::optional<spv::ExecutionModel> stage;
    ShaderFormat format = ShaderFormat::Other;
    std::string environment;
    std::optional<size_t> body;
    std::string virtual_file;
  };

  void read_command(const AmberCommand& command) {
    source_.add_comment(command.comment);
    const std::string_view name = command.word(0);
    if (name == "SHADER") read_shader(command);
    if (name == "VIRTUAL_FILE") virtual_files_.emplace(command.word(1), take_body());
    if (name == "PIPELINE") pipelines_.open(command.word(2));
    if (name == "DERIVE_PIPELINE") pipelines_.open(command.word(1), command.word(3));
    if (name == "ATTACH") read_attach(command);
  }

  // `SHADER type name FORMAT [TARGET_ENV env] [FILE path | VIRTUAL_FILE path]`
  void read_shader(const AmberCommand& command) {
    constexpr size_t format = 3;
    Shader shader{.stage = amber_stage(command.word(1)),
                  .format = shader_format(command.word(format)),
                  .environment = std::string(command.value_of("TARGET_ENV", format)),
                  .virtual_file = std::string(command.value_of("VIRTUAL_FILE", format))};
    if (command.word(format) != "PASSTHROUGH" && shader.virtual_file.empty() &&
        command.value_of("FILE", format).empty())
      shader.body = take_body();
    add_shader(command.word(2), std::move(shader));
  }

  // `ATTACH shader [TYPE type] [ENTRY_POINT name] …`
  void read_attach(const AmberCommand& command) {
    const auto shader = shader_numbers_.find(command.word(1));
    if (shader == shader_numbers_.end()) return;
    const std::string_view type = command.value_of("TYPE", 2);
    if (const auto stage = type.empty() ? shaders_[shader->second].stage : amber_stage(type)) {
      pipelines_.attach(*stage, shader->second);
      pipelines_.set_entry_point(*stage, command.value_of("ENTRY_POINT", 2));
    }
  }

  void add_shader(std::string_view name, Shader shader) {
    shader_numbers_.emplace(name, shaders_.size());
    names_.emplace_back(name);
    shaders_.push_back(std::move(shader));
  }

  // Amber takes all up to the first END, wherever that stands. Where that is plainly not what was meant, the body is
  // read as its author sees it: on to a later END, or only as far as the next command.
  size_t take_body() {
    Excerpt& body = bodies_.emplace_back().text;
    const char* const begin = rest_.data();
    std::optional<std::string_view> end;
    bool in_string = false;
    for (std::string_view ahead = rest_; !ahead.empty() && !end;) {
      const std::string_view line = take_line(ahead);
      if (!in_string && starts_amber_command(line)) break;
      // The comments above the next command are the script's.
      if (is_blank_or_amber_comment(line)) continue;
      if (const size_t at = line.find(amber_end); at != std::string_view::npos) {
        const std::string_view from_end(line.data() + at, ahead.data() + ahead.size());
        std::string_view words = trimmed(line);
        const bool stands_first = !in_string && take_word(words) == amber_end;
        if (stands_first || script_goes_on(from_end)) end = stands_first ? line : from_end;
      }
      in_string = leaves_string_open(line, in_string);
      rest_ = ahead;
    }
    body.start_editable({.terminator = std::string(amber_end)});
    body.copy({begin, end ? end->data() : rest_.data()});
    body.origin.ends_early = contains(body.text(), amber_end);
    if (!end) body.origin.missing_part = MissingPart::NoEndCommand;
    return bodies_.size() - 1;
  }

  // In VkScript, the compute shader is one pipeline and all the others form another.
  void read_section() {
    const std::string_view heading = take_line(rest_);
    Excerpt text = take_section();
    if (trimmed(heading).starts_with("[test]")) read_entry_points(text.text());
    const std::optional<ShaderHeading> shader = shader_heading(heading);
    if (!shader) return;
    const std::optional<spv::ExecutionModel> stage = amber_stage(shader->type);
    if (stage) {
      open_vkscript_pipeline(*stage);
      pipelines_.attach(*stage, shaders_.size());
    }
    add_shader(shader->type, {.stage = stage, .format = shader->format, .body = bodies_.size()});
    bodies_.push_back({std::move(text)});
  }

  void open_vkscript_pipeline(spv::ExecutionModel stage) {
    pipelines_.open(stage == spv::ExecutionModel::GLCompute ? "compute" : "graphics");
  }

  Excerpt take_section() {
    Excerpt text;
    text.start_editable({});
    bool in_string = false;
    for (std::string_view ahead = rest_; !ahead.empty(); rest_ = ahead) {
      const std::string_view line = take_line(ahead);
      if (is_vkscript_heading(line) && (!in_string || line[0] == '[')) break;
      if (!in_string && without_indent(line).starts_with('#')) {
        source_.add_comment(line);
        text.start_editable({.follows_comment = true});
      } else {
        text.copy(line);
        in_string = leaves_string_open(line, in_string);
      }
    }
    return text;
  }

  // `tessellation control entrypoint name`
  void read_entry_points(std::string_view test) {
    while (!test.empty()) {
      const AmberCommand command = take_amber_command(test);
      const std::string_view name = command.value_of("entrypoint", 1);
      if (name.empty()) continue;
      const std::string type = command.words[0] + (command.words[1] == "entrypoint" ? "" : "_" + command.words[1]);
      if (const auto stage = amber_stage(type)) {
        open_vkscript_pipeline(*stage);
        pipelines_.set_entry_point(*stage, name);
      }
    }
  }

  Body* body_of(const Shader& shader) {
    if (shader.body) return &bodies_[*shader.body];
    const auto file = virtual_files_.find(shader.virtual_file);
    return file == virtual_files_.end() ? nullptr : &bodies_[file->second];
  }

  void add_use(Body& body, size_t shader, const std::vector<Attachment>& attachments) {
    constexpr size_t most_environments = 32;  // more than there are, so some name is reported as unknown
    body.is_hex = shaders_[shader].format == ShaderFormat::Hex;
    auto use = std::ranges::find(body.uses, shaders_[shader].environment, &Origin::environment);
    if (use == body.uses.end()) {
      if (body.uses.size() == most_environments) return;
      use = body.uses.insert(use, body.text.origin);
      use->shader = names_[shader];
      use->environment = shaders_[shader].environment;
      use->environment_is_binding = true;
      use->ignores_stated_version = true;
    }
    use->attachments.insert(use->attachments.end(), attachments.begin(), attachments.end());
  }

  void add_modules(Body& body) {
    if (body.uses.empty()) return;
    if (body.is_hex) return add_binary(body);
    // A fix for one environment could break another.
    if (body.uses.size() > 1) body.text.forbid_edits();
    const TextScan found = scan_text(body.text.text());
    for (Origin& use : body.uses) {
      Excerpt module = body.text;
      module.origin = std::move(use);
      if (found.has_named_holes) module.origin.fidelity = Fidelity::Partial;
      source_.add(std::move(module), found);
    }
  }

  void add_binary(const Body& body) {
    for (const WrittenWords& words : find_hex_dumps(body.text.sources()))
      for (const Origin& use : body.uses) add_written_words(words, use, reading_, source_);
  }

  const Reading& reading_;
  std::string_view rest_;
  HostSource source_;
  std::vector<Body> bodies_;
  std::vector<Shader> shaders_;
  std::vector<std::string> names_;  // of the shaders
  std::map<std::string, size_t, std::less<>> shader_numbers_;
  std::map<std::string, size_t, std::less<>> virtual_files_;  // the body of each
  AmberPipelines pipelines_;
};

}  // namespace

bool opens_amber_shader(std::string_view line) {
  if (const std::optional<ShaderHeading> heading = shader_heading(line)) return heading->format != ShaderFormat::Other;
  return line.starts_with("SHADER") && shader_format(take_amber_command(line).word(3)) != ShaderFormat::Other;
}

Source read_amber(const Reading& reading) { return AmberReader(reading).read(); }

}  // namespace spvflow
