#include "descriptions.h"

#include <fstream>
#include <regex>

#include "analysis/grammar/description.h"

namespace spvflow {
namespace {

using Form = TypePattern::Form;

// A TypePattern that owns its parts.
struct Pattern {
  Form form = Form::Any;
  uint8_t variable = 0;
  Scalars scalars = 0;
  uint32_t number = 0;
  std::vector<Pattern> parts;
};

// The words and marks of one line.
class Words {
 public:
  explicit Words(const std::string& line) {
    static const std::regex word(R"(->|\.\.\.|\w+(\.\w+)*|\S)");
    words_.assign(std::sregex_token_iterator(line.begin(), line.end(), word), {});
  }

  bool done() const { return next_ == words_.size(); }
  std::string peek() const { return done() ? "" : words_[next_]; }
  std::string take() {
    if (done()) throw std::runtime_error("the line ends too early");
    return words_[next_++];
  }
  bool take_if(std::string_view word) { return peek() == word && !take().empty(); }
  void expect(std::string_view word) {
    if (!take_if(word)) throw std::runtime_error(fmt::format("expected `{}`, not `{}`", word, peek()));
  }

 private:
  std::vector<std::string> words_;
  size_t next_ = 0;
};

template <class Found>
Found known(Found found, const std::string& name) {
  if (!found) throw std::runtime_error(fmt::format("`{}` is not in the grammar", name));
  return found;
}

// Reads the patterns of one signature or one alias.
class PatternParser {
 public:
  PatternParser(const Grammar& grammar, const std::map<std::string, Pattern>& aliases, Words& words)
      : grammar_(grammar), aliases_(aliases), words_(words) {}

  // `kind` is that of the operand that it stands for, within a type's declaration.
  Pattern parse(WordKind kind = WordKind::Id) {  // NOLINT(misc-no-recursion): as deep as a .def file nests
    if (const std::string name = words_.peek(); name.size() == 1 && std::isupper(name[0]) != 0) {
      words_.take();
      if (variables_.contains(name)) return variables_[name];
      Pattern bound = words_.take_if(":") ? parse(kind) : Pattern();
      if (variables_.size() == TypePattern::most_variables) throw std::runtime_error("too many variables");
      bound.variable = static_cast<uint8_t>(variables_.size() + 1);
      return variables_[name] = bound;
    }
    Pattern either{.form = Form::Either, .parts = {parse_one(kind)}};
    while (words_.take_if("|")) either.parts.push_back(parse_one(kind));
    return either.parts.size() == 1 ? either.parts[0] : either;
  }

 private:
  Pattern parse_one(WordKind kind) {  // NOLINT(misc-no-recursion)
    static const std::map<std::string, Scalars> scalars = {
        {"bool", scalar::bools},   {"int", scalar::integers},   {"uint", scalar::unsigned_integers},
        {"float", scalar::floats}, {"number", scalar::numbers}, {"scalar", scalar::all}};
    const std::string name = words_.take();
    if (name == "_") return {};
    if (is_enumerant(kind))
      return {.form = Form::Number, .number = known(grammar_.kind(kind).enumerants.find(name), name)->number};
    if (std::isdigit(name[0]) != 0) return {.form = Form::Number, .number = static_cast<uint32_t>(std::stoul(name))};
    if (aliases_.contains(name)) return aliases_.at(name);
    if (scalars.contains(name))
      return {.form = Form::Scalar, .scalars = scalars.at(name), .parts = arguments({WordKind::Integer})};
    if (name == "gentype") return {.form = Form::ScalarOrVector, .parts = arguments({WordKind::Id, WordKind::Integer})};
    const Entry* declaration = known(grammar_.opcodes.find("OpType" + name), "OpType" + name);
    std::vector<WordKind> kinds;
    for (const OperandSpec& spec : declaration->operands) kinds.push_back(spec.kind);
    const bool is_list = !kinds.empty() && declaration->operands.back().quantifier == Quantifier::Many;
    return {.form = Form::Declared, .number = declaration->number, .parts = arguments(kinds, is_list)};
  }

  // Those that are left out match anything. A list, such as a struct's members, is just as long as it is written.
  std::vector<Pattern> arguments(const std::vector<WordKind>& kinds,
                                 bool is_list = false) {  // NOLINT(misc-no-recursion)
    std::vector<Pattern> parts;
    if (words_.take_if("<")) {
      for (bool more = true; more; more = words_.take_if(",")) {
        if (parts.size() == kinds.size() && !is_list) throw std::runtime_error("too many arguments between < and >");
        parts.push_back(parse(kinds[std::min(parts.size(), kinds.size() - 1)]));
      }
      words_.expect(">");
    }
    if (!is_list) parts.resize(kinds.size());
    return parts;
  }

  const Grammar& grammar_;
  const std::map<std::string, Pattern>& aliases_;
  Words& words_;
  std::map<std::string, Pattern> variables_;
};

class DescriptionCompiler {
 public:
  DescriptionCompiler(const Grammar& grammar, Constants& constants) : grammar_(grammar), constants_(constants) {}

  void read(const std::filesystem::path& path) {
    std::ifstream file(path);
    set_ = nullptr;
    size_t number = 1;
    try {
      for (std::string line; std::getline(file, line); ++number) read_line(line.substr(0, line.find('#')));
      finish_group();
    } catch (const std::exception& fault) {
      throw std::runtime_error(fmt::format("{}:{}: {}", path.string(), number, fault.what()));
    }
  }

  std::map<const Entry*, Described> described;

 private:
  // Some instructions, and the indented lines below them.
  struct Group {
    std::vector<std::pair<const Entry*, std::string>> instructions;  // each with its verb
    bool has_properties = false;
    std::string signature = "nullptr";
    Stages stages = stage::all;
    std::string uniformity = "Pure";
    bool componentwise = false;
    std::string convergence = "None";
  };

  void read_line(const std::string& line) {
    Words words(line);
    if (words.done()) return;
    if (line.starts_with(' ')) {
      read_property(words);
    } else {
      if (group_.has_properties) finish_group();
      read_heading(words);
    }
    if (!words.done()) throw std::runtime_error(fmt::format("`{}` is one word too many", words.peek()));
  }

  void read_heading(Words& words) {
    if (words.take_if("set")) {
      const std::string name = words.take();
      set_ = &grammar_.sets[known(grammar_.find_set(name), name)];
    } else if (words.take_if("type")) {
      const std::string name = words.take();
      words.expect("=");
      aliases_[name] = PatternParser(grammar_, aliases_, words).parse();
    }
    while (!words.done()) {
      const std::string name = words.take();
      const Entry* entry = known((set_ ? set_->instructions : grammar_.opcodes).find(name), name);
      if (!described.try_emplace(entry).second) throw std::runtime_error(name + " is described twice");
      group_.instructions.emplace_back(entry, words.take_if(":") ? words.take() : "");
    }
  }

  void read_property(Words& words) {
    if (group_.instructions.empty()) throw std::runtime_error("an indented line needs instructions above it");
    group_.has_properties = true;
    if (words.take_if("componentwise")) {
      group_.componentwise = true;
    } else if (words.take_if("uniformity")) {
      group_.uniformity = words.take();
    } else if (words.take_if("convergence")) {
      group_.convergence = words.take();
    } else if (words.take_if("stages")) {
      const auto models = std::ranges::find(grammar_.kinds, "ExecutionModel", &OperandKind::name);
      for (group_.stages = 0; !words.done();) {
        const std::string name = words.take();
        group_.stages |= stage_of(static_cast<spv::ExecutionModel>(known(models->enumerants.find(name), name)->number));
      }
    } else {
      read_signature(words);
    }
  }

  void read_signature(Words& words) {
    PatternParser parser(grammar_, aliases_, words);
    std::vector<std::string> parameters;
    words.expect("(");
    for (bool more = words.peek() != ")"; more; more = words.take_if(","))
      parameters.push_back(written(parser.parse()));
    const bool repeats = words.take_if("...");
    words.expect(")");
    const bool gives = words.take_if("->");
    const Pattern result = gives ? parser.parse() : Pattern();
    for (const auto& [entry, verb] : group_.instructions) {
      const size_t arguments = entry->operands.size() - (entry->is(trait::has_type) ? 1 : 0);
      if (gives != (set_ || entry->is(trait::has_type)) ||
          (repeats ? arguments + 1 < parameters.size() : arguments != parameters.size()))
        throw std::runtime_error(fmt::format("{} has other operands than this signature", entry->name));
    }
    group_.signature = constants_.array(
        "Signature",
        {fmt::format("{{{}, {}, {}}}", constants_.array("TypePattern", parameters), written(result), repeats)});
  }

  std::string written(const Pattern& pattern) {  // NOLINT(misc-no-recursion)
    std::vector<std::string> parts;
    parts.reserve(pattern.parts.size());
    for (const Pattern& part : pattern.parts) parts.push_back(written(part));
    return fmt::format("{{TypePattern::Form{{{}}}, {}, {}, {}, {}, {}}}", static_cast<int>(pattern.form),
                       pattern.variable, pattern.scalars, pattern.number, constants_.array("TypePattern", parts),
                       parts.size());
  }

  void finish_group() {
    for (const auto& [entry, verb] : group_.instructions)
      described[entry] = {
          constants_.array("Description", {fmt::format(R"({{{}, "{}", {}, Uniformity::{}, {}, Convergence::{}}})",
                                                       group_.signature, verb, group_.stages, group_.uniformity,
                                                       group_.componentwise, group_.convergence)}),
          group_.convergence == "None" ? 0 : trait::convergent};
    group_ = {};
  }

  const Grammar& grammar_;
  Constants& constants_;
  const ExtendedSet* set_ = nullptr;
  std::map<std::string, Pattern> aliases_;
  Group group_;
};

}  // namespace

std::map<const Entry*, Described> compile_descriptions(const Grammar& grammar,
                                                       const std::vector<std::filesystem::path>& files,
                                                       Constants& constants) {
  DescriptionCompiler compiler(grammar, constants);
  for (const std::filesystem::path& file : files) compiler.read(file);
  return std::move(compiler.described);
}

}  // namespace spvflow
