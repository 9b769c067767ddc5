#include "tests/support/generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "rules/engine/reference.h"

namespace spvflow::testing {
namespace {

class Writer {
 public:
  using Body = std::function<void()>;

  std::string fresh() { return fmt::format("%{}", ++ids_); }
  size_t size() const { return lines_.size(); }
  void emit(const std::string& instruction) { lines_.push_back(fmt::format("{:15}{}", "", instruction)); }
  std::string define(const std::string& instruction, std::string id = "") {
    if (id.empty()) id = fresh();
    lines_.push_back(fmt::format("{:>12} = {}", id, instruction));
    return id;
  }

  void begin_function(const std::string& id) {
    define("OpFunction %void None %fn", id);
    label(fresh());
  }
  void end_function() {
    emit("OpReturn");
    emit("OpFunctionEnd");
  }

  // Ends the block. Only forward edges are recorded, for the phis of joins.
  void jump(const std::string& instruction, const std::vector<std::string>& targets) {
    emit(instruction);
    for (const std::string& target : targets) arrivals_[target][block_] = value_;
    block_.clear();
  }
  void branch(const std::string& target) {
    if (!block_.empty()) jump("OpBranch " + target, {target});
  }
  bool in_block() const { return !block_.empty(); }

  void label(const std::string& id) {
    block_ = define("OpLabel", id);
    value_ = "%n";
    const auto arrivals = std::move(arrivals_[id]);
    arrivals_.erase(id);
    if (arrivals.size() == 1) value_ = arrivals.begin()->second;
    if (arrivals.size() < 2 || arrivals.size() > 8) return;
    std::string phi = "OpPhi %int";
    for (const auto& [parent, value] : arrivals) phi += fmt::format(" {} {}", value, parent);
    value_ = define(phi);
  }

  void compute() {
    const std::string loaded = define("OpLoad %int %out");
    value_ = define(fmt::format("OpIAdd %int {} {}", loaded, value_));
    value_ = define(fmt::format("OpIMul %int {} %n", value_));
    emit("OpStore %out " + value_);
  }
  std::string test() { return define(fmt::format("OpSLessThan %bool {} %n", value_)); }

  void selection(const Body& then, const Body& otherwise = {}) {
    const std::string arm = fresh();
    const std::string merge = fresh();
    const std::string other = otherwise ? fresh() : merge;
    const std::string condition = test();
    emit(fmt::format("OpSelectionMerge {} None", merge));
    jump(fmt::format("OpBranchConditional {} {} {}", condition, arm, other), {arm, other});
    for (const auto& [start, body] : {std::pair(arm, then), std::pair(other, otherwise)}) {
      if (!body) continue;
      label(start);
      body();
      branch(merge);
    }
    label(merge);
  }

  void loop(const std::function<void(const std::string& merge, const std::string& latch)>& body) {
    const std::string header = fresh();
    const std::string start = fresh();
    const std::string latch = fresh();
    const std::string merge = fresh();
    const std::string next = fresh();
    const std::string before = block_;
    branch(header);
    label(header);
    const std::string counter = value_ = define(fmt::format("OpPhi %int %zero {} {} {}", before, next, latch));
    const std::string condition = test();
    emit(fmt::format("OpLoopMerge {} {} None", merge, latch));
    jump(fmt::format("OpBranchConditional {} {} {}", condition, start, merge), {start, merge});
    label(start);
    body(merge, latch);
    branch(latch);
    label(latch);
    define(fmt::format("OpIAdd %int {} %one", counter), next);
    jump("OpBranch " + header, {});
    label(merge);
  }

  // `body` is told the merge block, and the next case, which it may fall into.
  void choice(size_t count, const std::function<void(const std::string& merge, const std::string& next)>& body) {
    const std::string merge = fresh();
    std::vector<std::string> targets;
    std::string instruction = fmt::format("OpSwitch {} {}", value_, merge);
    for (size_t i = 0; i < count; ++i) instruction += fmt::format(" {} {}", i, targets.emplace_back(fresh()));
    targets.push_back(merge);
    emit(fmt::format("OpSelectionMerge {} None", merge));
    jump(instruction, targets);
    for (size_t i = 0; i < count; ++i) {
      label(targets[i]);
      body(merge, targets[i + 1]);
      branch(merge);
    }
    label(merge);
  }

  std::string text(std::string_view version) const {
    // An entry point lists its private variables only from 1.4.
    const std::string preamble = replaced(std::string(example_preamble()), version < "1.4" ? "\" %out" : "\"", "\"");
    return fmt::format("; SPIR-V\n; Version: {}\n{}{}\n", version, preamble, fmt::join(lines_, "\n"));
  }

 private:
  std::vector<std::string> lines_;
  size_t ids_ = 0;
  std::string block_;
  std::string value_;
  std::map<std::string, std::map<std::string, std::string>> arrivals_;
};

struct Exits {
  std::vector<std::string> loop;
  std::string switch_merge;
};

void random_statements(Random& random, Writer& out, const Exits& exits, size_t depth) {
  const auto nested = [&] { random_statements(random, out, exits, depth - 1); };
  for (size_t count = 1 + random.below(2); count > 0; --count) {
    switch (depth == 0 ? 0 : random.below(5)) {
      case 0: out.compute(); break;
      case 1: out.selection(nested); break;
      case 2: out.selection(nested, nested); break;
      case 3:
        out.loop([&](const std::string& merge, const std::string& latch) {
          random_statements(random, out, {{merge, latch}, ""}, depth - 1);
        });
        break;
      default:
        out.choice(1 + random.below(3), [&](const std::string& merge, const std::string& next) {
          random_statements(random, out, {exits.loop, merge}, depth - 1);
          if (random.one_in(3)) out.branch(next);
        });
    }
  }
  if (!random.one_in(4)) return;
  std::vector<std::string> ways = exits.loop;
  if (!exits.switch_merge.empty()) ways.push_back(exits.switch_merge);
  if (ways.empty() || random.one_in(3)) return out.jump("OpReturn", {});
  out.branch(random.pick(ways));
}

void nested_loops(Writer& out, size_t depth) {
  out.loop([&](const std::string& merge, const std::string& /*latch*/) {
    out.compute();
    out.selection([&] { out.branch(merge); });
    if (depth > 1) nested_loops(out, depth - 1);
    out.compute();
  });
}

void plain_switch(Writer& out, size_t cases) {
  out.choice(cases, [&](const std::string& /*merge*/, const std::string& /*next*/) { out.compute(); });
}

}  // namespace

std::string random_module(Random& random) {
  Writer out;
  const bool has_helper = random.one_in(3);
  for (const std::string name : {"%helper", "%main"}) {
    if (name == "%helper" && !has_helper) continue;
    out.begin_function(name);
    if (name == "%main" && has_helper) out.define("OpFunctionCall %void %helper");
    random_statements(random, out, {}, 1 + random.below(2));
    if (out.in_block()) out.emit("OpReturn");
    out.emit("OpFunctionEnd");
  }
  return out.text(random.one_in(2) ? "1.3" : "1.6");
}

std::string tangled_module(Random& random) {
  const size_t size = 2 + random.below(7);
  std::string body;
  for (size_t block = 0; block < size; ++block) {
    std::array<size_t, 5> named{};
    for (size_t& other : named)
      other = random.one_in(2) ? std::min(block + 1 + random.below(2), size - 1) : 1 + random.below(size - 1);
    const std::string loop = fmt::format("OpLoopMerge %b{} %b{} None\n", named[0], named[1]);
    const std::string selection = fmt::format("OpSelectionMerge %b{} None\n", named[0]);
    const std::string branch = fmt::format("OpBranch %b{}", named[2]);
    const std::string fork = fmt::format("OpBranchConditional %cond %b{} %b{}", named[2], named[3]);
    const std::string choice = fmt::format("OpSwitch %n %b{} 0 %b{} 1 %b{}", named[2], named[3], named[4]);
    const std::array<std::string, 8> endings{"OpReturn", branch,      branch,           loop + branch,
                                             fork,       loop + fork, selection + fork, selection + choice};
    body += fmt::format("%b{} = OpLabel\n{}\n", block, block + 1 == size ? endings[0] : random.pick(endings));
  }
  return "; Version: 1.6\n" + example_module(body);
}

std::string loop_back_module(Random& random) {
  using Choices = std::vector<std::string>;
  const auto ending = [&](const Choices& merges, const Choices& targets) {
    const std::string first = random.pick(targets);
    const std::string second = random.pick(targets);
    const std::string merge = random.pick(merges);
    return merge + (random.one_in(3) && !merge.starts_with("OpSelection")
                        ? "OpBranch " + first
                        : fmt::format("OpBranchConditional %cond {} {}", first, second));
  };
  const std::string outer = random.pick(Choices{
      "OpBranch %loop", "OpSelectionMerge %end None\nOpBranchConditional %cond %loop %end",
      "OpSelectionMerge %end None\nOpSwitch %n %end 0 %loop",
      "OpSelectionMerge %end None\nOpSwitch %n %end 0 %loop 1 %last", "OpLoopMerge %end %last None\nOpBranch %loop"});
  const std::string merge = random.pick(Choices{"%first", "%first", "%second"});
  const std::string continue_target = random.pick(Choices{"%loop", "%loop", "%loop", "%outer", "%first", "%second"});
  const std::string loop = ending({fmt::format("OpLoopMerge {} {} None\n", merge, continue_target)},
                                  {"%first", "%first", merge, merge, "%loop", "%end"});
  const std::string first = ending({"", "", "", "OpSelectionMerge %second None\n"},
                                   {"%loop", "%loop", "%second", "%second", "%last", "%end"});
  const std::string second =
      random.one_in(5) ? "OpReturn" : ending({"", "", "", "OpSelectionMerge %last None\n"}, {"%loop", "%last", "%end"});
  return "; Version: 1.3\n" +
         example_module(fmt::format("%entry = OpLabel\nOpBranch %outer\n%outer = OpLabel\n{}\n%loop = OpLabel\n{}\n"
                                    "%first = OpLabel\n{}\n%second = OpLabel\n{}\n%last = OpLabel\nOpBranch {}\n"
                                    "%end = OpLabel\nOpReturn",
                                    outer, loop, first, second, outer.starts_with("OpLoop") ? "%outer" : "%end"));
}

std::string with_slip(Random& random, const std::string& module) {
  std::vector<std::string> lines = split(module, '\n');
  const auto first = static_cast<size_t>(
      std::ranges::find_if(lines,
                           [](const std::string& line) { return line.find("OpFunction ") != std::string::npos; }) -
      lines.begin());
  if (first + 2 >= lines.size()) return module;
  const auto any_line = [&] { return first + 1 + random.below(lines.size() - first - 1); };
  const auto words_of = [](const std::string& line) {
    std::vector<std::string> words = split(line, ' ');
    std::erase(words, "");
    return words;
  };
  std::vector<std::string> labels{"%n"};
  std::vector<std::string> values{"%n"};
  for (const std::string& line : lines) {
    if (line.ends_with("= OpLabel")) labels.push_back(words_of(line)[0]);
    if (line.find("= OpI") != std::string::npos) values.push_back(words_of(line)[0]);
  }
  size_t at = any_line();
  const size_t kind = random.below(10);
  if (kind < 2) {
    const std::string moved = lines[at];
    lines.erase(lines.begin() + static_cast<ptrdiff_t>(at));
    if (kind == 0) lines.insert(lines.begin() + static_cast<ptrdiff_t>(any_line()), moved);
    return fmt::format("{}\n", fmt::join(lines, "\n"));
  }
  const std::vector<std::string>& pool = kind == 2 ? values : labels;
  for (int attempt = 0; attempt < 200; ++attempt, at = any_line()) {
    std::vector<std::string> words = words_of(lines[at]);
    if (words.empty()) continue;
    const size_t word = random.below(words.size());
    if (kind == 3) {
      words[word] = random.pick(std::vector<std::string>{"", "%", "=", "7", "\"", "None", words[word] + "x"});
    } else if (word > 0 && std::ranges::count(pool, words[word]) > 0) {
      words[word] = random.pick(pool);
    } else {
      continue;
    }
    lines[at] = fmt::format("{}", fmt::join(words, " "));
    break;
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string large_module(Layout layout, size_t lines) {
  Writer out;
  std::vector<std::string> helpers;
  while (layout == Layout::Functions && out.size() + helpers.size() < lines) {
    out.begin_function(helpers.emplace_back(out.fresh()));
    nested_loops(out, 3);
    plain_switch(out, 5);
    out.end_function();
  }
  out.begin_function("%main");
  for (const std::string& helper : helpers) out.define("OpFunctionCall %void " + helper);
  while (out.size() < lines) {
    const size_t left = lines - out.size();
    if (layout == Layout::Switch) {
      plain_switch(out, std::min<size_t>(3000, left / 6 + 1));
    } else {
      nested_loops(out, layout == Layout::Nested ? std::min<size_t>(100, left / 26 + 1) : 2);
    }
  }
  out.end_function();
  return out.text("1.3");
}

std::string deep_module(size_t depth) {
  std::string body;
  for (size_t i = 0; i < depth; ++i)
    body +=
        fmt::format("%h{0} = OpLabel\nOpSelectionMerge %m{0} None\nOpBranchConditional %cond %h{1} %m{0}\n", i, i + 1);
  body += fmt::format("%h{} = OpLabel\n", depth);
  for (size_t i = depth; i-- > 0;) body += fmt::format("OpBranch %m{0}\n%m{0} = OpLabel\n", i);
  return example_module(body + "OpReturn");
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty())
    text.remove_prefix(std::min(text.size(), parts.emplace_back(text.substr(0, text.find(separator))).size() + 1));
  return parts;
}

std::string replaced(const std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t copied = 0;
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, copied)) {
    result.append(text, copied, at - copied).append(to);
    copied = at + from.size();
  }
  return result.append(text, copied);
}

}  // namespace spvflow::testing
