#include "analysis/source/string_joins.h"

#include <deque>
#include <optional>
#include <span>
#include <unordered_map>

#include "analysis/source/lines.h"
#include "analysis/source/string_uses.h"

namespace spvflow {
namespace {

struct StringValue {
  std::vector<LiteralRun> runs;
  size_t size = 0;  // in the file
};

// A variable, or a function without parameters that starts by returning.
struct Declared {
  Place depth = 0;
  bool is_function = false;
  bool is_const = false;
  bool may_change = false;
  bool is_joined = false;
  size_t uses = 0;
  size_t searches = 0;  // of its uses
  std::optional<StringValue> value;
};

// Which declaration each name stands for, by the blocks of braces.
class Declarations {
 public:
  explicit Declarations(const ProgramTokens& tokens) : tokens_(tokens), of_token_(tokens.tokens.size()) {
    for (Place place = 0; place < tokens.size(); ++place) {
      if (tokens[place].is("{")) ++depth_;
      if (tokens[place].is("}")) close_block();
      if (tokens[place].is_word()) declares(place) ? declare(place) : use(place);
    }
  }

  Declared* at(Place place) const { return tokens_[place].is_word() ? of_token_[static_cast<size_t>(place)] : nullptr; }

  // The one whose first value starts here.
  Declared* given_value_at(Place start) const {
    if (tokens_[start - 1].is("return") && returns_at_once(start - 5)) return at(start - 5);
    const Place name = variable_before(tokens_, start);
    return declares(name) ? at(name) : nullptr;
  }

 private:
  bool returns_at_once(Place name) const {
    return tokens_[name + 1].is("(") && tokens_[name + 2].is(")") && tokens_[name + 3].is("{") &&
           tokens_[name + 4].is("return");
  }

  bool declares(Place name) const {
    const ProgramToken& before = tokens_[name - 1];
    if (tokens_.language == Language::Python)
      return (name == 0 || before.is(";")) && (tokens_[name + 1].is("=") || tokens_[name + 1].is(":"));
    if (tokens_.language == Language::Rust) return before.is("let") || before.is("const") || before.is("static");
    if (before.is("&") || before.is("*") || before.is(">")) return true;
    return before.is_word() && !before.is("return") && !before.is("else");
  }

  void declare(Place name) {
    // A parameter belongs to the block that follows.
    const Place depth = depth_ + (tokens_[tokens_.bracket_around(name)].is("(") ? 1 : 0);
    Declared& declared = all_.emplace_back(Declared{.depth = depth, .is_function = returns_at_once(name)});
    // `const std::string name`, `const char* name`
    constexpr Place longest_type = 4;
    for (Place place = name - 1; place >= name - longest_type && !contains(";{}", tokens_[place].text); --place)
      declared.is_const |= tokens_[place].is("const") || tokens_[place].is("constexpr");
    std::vector<Declared*>& visible = visible_[tokens_[name].text];
    // Two in one block are overloads, the branches of an `#if`, or Python's assignments.
    if (!visible.empty() && visible.back()->depth == depth) visible.back()->may_change = declared.may_change = true;
    visible.push_back(of_token_[static_cast<size_t>(name)] = &declared);
    open_.push_back(&visible);
  }

  void use(Place name) {
    const auto visible = visible_.find(tokens_[name].text);
    if (visible == visible_.end() || visible->second.empty()) return;
    Declared& declared = *(of_token_[static_cast<size_t>(name)] = visible->second.back());
    const StringUse use = use_of_string(tokens_, name, name + (declared.is_function ? 3 : 1));
    const ProgramToken& next = tokens_[name + 1];
    // What is not const may be changed by any function that it is handed to.
    const bool is_only_read = declared.is_const || declared.is_function || next.is("+") || tokens_[name - 1].is("+") ||
                              past_conversions(tokens_, name + 1) > name + 1 || use == StringUse::Sought;
    declared.may_change |= !is_only_read || next.is("=") || next.is("+=");
    declared.is_joined |= use == StringUse::Altered;
    declared.searches += use == StringUse::Sought ? 1 : 0;
    ++declared.uses;
  }

  void close_block() {
    for (; !open_.empty() && open_.back()->back()->depth >= depth_; open_.pop_back()) open_.back()->pop_back();
    --depth_;
  }

  const ProgramTokens& tokens_;
  std::deque<Declared> all_;
  std::vector<Declared*> of_token_;
  std::unordered_map<std::string_view, std::vector<Declared*>> visible_;  // the innermost last
  std::vector<std::vector<Declared*>*> open_;                             // in the order of their declarations
  Place depth_ = 0;
};

class JoinFinder {
 public:
  JoinFinder(const ProgramTokens& tokens, size_t file_size)
      : tokens_(tokens), declarations_(tokens), room_(std::min(most_growth * file_size + least_room, most_room)) {}

  std::vector<std::vector<LiteralRun>> find() {
    while (at_ < tokens_.size()) {
      const Place start = at_;
      const ProgramToken& before = tokens_[start - 1];
      if (before.is("return") || (before.kind == ProgramToken::Kind::Punctuation && contains("=({,?:", before.text)))
        read_sum();
      at_ = std::max(at_, start + 1);
    }
    return std::move(joins_);
  }

 private:
  // A preamble is copied for each test that uses it, and a sum may double another.
  static constexpr size_t most_growth = 16;
  static constexpr size_t least_room = size_t{1} << 20;
  static constexpr size_t most_room = size_t{64} << 20;

  struct Summand {
    LiteralRun literals;
    const Declared* constant;  // then there are no literals
  };

  void read_sum() {
    const Place start = at_;
    std::vector<Summand> summands;
    Place open = 0;
    for (;; ++at_) {
      for (const Place length : {2, 4})
        if (constructor_before(tokens_, at_ + length) == length) {
          at_ += length;
          ++open;
        }
      const std::optional<Summand> summand = take_summand();
      if (!summand) return;
      summands.push_back(*summand);
      for (at_ = past_conversions(tokens_, at_); open > 0 && tokens_[at_].is(")"); --open)
        at_ = past_conversions(tokens_, at_ + 1);
      if (!tokens_[at_].is("+")) break;
    }
    if (open == 0 && contains(";,)}:", tokens_[at_].text)) keep(summands, start);
  }

  std::optional<Summand> take_summand() {
    at_ += tokens_.language == Language::Rust && tokens_[at_].is("&") ? 1 : 0;
    const Place start = at_;
    while (tokens_[at_].is_string() && !tokens_[at_].is_format) ++at_;
    if (const Place stop = at_; stop > start) {
      at_ += tokens_[at_].is("s") || tokens_[at_].is("sv") ? 1 : 0;
      return Summand{{start, stop, false}, nullptr};
    }
    const Declared* declared = declarations_.at(at_);
    if (!declared || !declared->value || declared->may_change) return std::nullopt;
    if (declared->is_function && !(tokens_[at_ + 1].is("(") && tokens_[at_ + 2].is(")"))) return std::nullopt;
    at_ += declared->is_function ? 3 : 1;
    return Summand{{}, declared};
  }

  void keep(const std::vector<Summand>& summands, Place start) {
    const bool ends_statement = tokens_[at_].is(";") || (!tokens_[at_].is(",") && tokens_[at_ + 1].is(";"));
    const bool is_default = tokens_[start - 1].is("=") && tokens_[tokens_.bracket_around(start)].is("(");
    Declared* declared = ends_statement && !is_default ? declarations_.given_value_at(start) : nullptr;
    const bool is_join = summands.size() > 1 &&
                         std::ranges::any_of(summands, [](const Summand& some) { return some.constant != nullptr; });
    if (!declared && !is_join) return;
    std::optional<StringValue> value = sum_of(summands);
    if (!value) return;
    // What is assigned to a variable that was declared earlier may be added to later.
    const bool is_whole = declared
                              ? !declared->is_joined && (declared->uses == 0 || declared->searches < declared->uses)
                              : !is_joined_later(start);
    if (is_join && is_whole && use_of_string(tokens_, start, at_) == StringUse::Whole) joins_.push_back(value->runs);
    if (declared) declared->value = std::move(value);
  }

  bool is_joined_later(Place start) const {
    const Place name = variable_before(tokens_, start);
    const Declared* variable = declarations_.at(name);
    return name >= 0 && (!variable || variable->is_joined);
  }

  std::optional<StringValue> sum_of(const std::vector<Summand>& summands) {
    StringValue sum;
    for (const auto& [literals, constant] : summands) {
      const std::string_view last = tokens_[literals.stop - 1].text;
      sum.size += constant ? constant->value->size
                           : std::string_view(tokens_[literals.start].text.data(), last.data()).size() + last.size();
    }
    if (sum.size > room_) return std::nullopt;
    room_ -= sum.size;
    for (const auto& [literals, constant] : summands)
      for (const LiteralRun& run : constant ? std::span(constant->value->runs) : std::span(&literals, 1))
        sum.runs.push_back({run.start, run.stop, run.is_shared || (constant && constant->uses > 1)});
    return sum;
  }

  const ProgramTokens& tokens_;
  Declarations declarations_;
  size_t room_;
  Place at_ = 0;
  std::vector<std::vector<LiteralRun>> joins_;
};

}  // namespace

std::vector<std::vector<LiteralRun>> find_constant_joins(const ProgramTokens& tokens, size_t file_size) {
  return JoinFinder(tokens, file_size).find();
}

}  // namespace spvflow
