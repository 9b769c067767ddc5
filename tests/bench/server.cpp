#include <fmt/format.h>

#include <thread>

#include "tests/bench/measuring.h"
#include "tests/support/client.h"

namespace spvflow::testing {
namespace {

// Typing at the end of such a line names a label, or a value, that nothing defines.
constexpr std::string_view branch_mark = "OpBranch %";
constexpr std::string_view value_mark = "OpStore %";
// And here it spoils the label's own line, which gives the function another graph.
constexpr std::string_view label_mark = "OpLabel";

constexpr std::array<std::pair<Layout, std::string_view>, 2> edited_shapes = {
    {{Layout::Functions, "small functions"}, {Layout::Flat, "one function"}}};

const Json without_spirv_val = Json::parse(R"({"initializationOptions": {"spirvVal": {"enable": false}}})");

struct Opened {
  explicit Opened(const std::string& text, const std::string& uri = Client::default_uri) : lines(split(text, '\n')) {
    client.uri = uri;
    client.initialize(without_spirv_val);
    client.open(text, uri.ends_with(".cpp") ? "cpp" : "spirv");
    client.diagnostics();
  }

  Client client;
  std::vector<std::string> lines;
};

// Spread over the text.
std::vector<size_t> lines_with(std::string_view mark, const std::vector<std::string>& lines, size_t count) {
  std::vector<size_t> all;
  for (size_t line = 0; line < lines.size(); ++line)
    if (lines[line].find(mark) != std::string::npos) all.push_back(line);
  std::vector<size_t> some(count);
  for (size_t i = 0; i < count; ++i) some[i] = all.at((2 * i + 1) * all.size() / (2 * count));
  return some;
}

void break_line(Client& client, size_t line, size_t end) {
  client.edit(range(line, end, end), fmt::format("x{}\n", line));
}
void mend_line(Client& client, size_t line, size_t end) {
  client.edit({{"start", position(line, end)}, {"end", position(line + 1, 0)}}, "");
}

// Each edit breaks a line or mends it again, and shifts the lines below.
double keystroke_time(Client& client, const std::vector<std::string>& lines, std::string_view mark, size_t edits = 60) {
  std::vector<double> times;
  for (const size_t line : lines_with(mark, lines, edits / 2))
    for (const auto edit : {break_line, mend_line})
      times.push_back(milliseconds([&] {
        edit(client, line, lines[line].size());
        if (client.diagnostics().empty() != (edit == mend_line)) throw Failure("wrong diagnostics after an edit");
      }));
  return median(times);
}

// Whether all come to it rests on values, which are traced through the whole function.
std::string with_barrier(std::string text) {
  const size_t function = text.rfind('\n', text.find("= OpFunction ")) + 1;
  text.insert(text.rfind("OpLoopMerge"), "OpControlBarrier %group %group %zero\n");
  return text.insert(function, "%group = OpConstant %int 2\n");
}

void ask_and_wait(Client& client, std::string_view method, Json params) {
  params["textDocument"]["uri"] = client.uri;
  client.await(client.send_request(method, params));
}

// The first request after an edit, since that is when an editor asks.
double request_time(Opened& opened, std::string_view method) {
  constexpr size_t lines_on_screen = 60;
  constexpr size_t blocks_in_view = 600;
  std::vector<double> times;
  for (const size_t line : lines_with(value_mark, opened.lines, 5)) {
    const size_t end = opened.lines[line].size();
    break_line(opened.client, line, end);
    opened.client.diagnostics();
    Json params{{"position", position(line, end)},
                {"range", range(line, end, end)},
                {"context", {{"diagnostics", Json::array()}}},
                {"mostBlocks", blocks_in_view}};
    if (method.ends_with("range") || method.ends_with("Hint"))
      params["range"]["end"] = position(line + lines_on_screen, 0);
    if (method.ends_with("hover")) params["position"] = position(line - 1, opened.lines[line - 1].find('%') + 1);
    times.push_back(milliseconds([&] { ask_and_wait(opened.client, method, params); }));
    mend_line(opened.client, line, end);
  }
  return median(times);
}

void measure_host() {
  const std::string module = large_module(Layout::Functions, 100);
  const size_t count = usual / 4 / split(module, '\n').size();
  std::string text;
  for (size_t i = 0; i < count; ++i)
    text += fmt::format("TEST(Flow, Case{}) {{\n  check(R\"(\n{})\");\n}}\n", i, module);
  Opened opened(text, "file:///nowhere/test.cpp");
  fmt::print("\nA keystroke in a C++ file of {} lines with {} modules: {:.1f} ms.\n", opened.lines.size(), count,
             keystroke_time(opened.client, opened.lines, value_mark, 20));
}

// From the message that stops the work until the document answers again; the longest of stops at several moments.
double stopping_time(Client& client, const std::function<void()>& start, const std::function<void()>& stop) {
  double longest = 0;
  for (const int wait : {20, 50, 100, 200, 400}) {
    start();
    std::this_thread::sleep_for(std::chrono::milliseconds(wait));
    longest = std::max(longest, milliseconds([&] {
                         stop();
                         ask_and_wait(client, "textDocument/signatureHelp", {{"position", position(0, 0)}});
                       }));
  }
  return longest;
}

void measure_cancelling() {
  fmt::print(
      "\n| Every OpSelectionMerge removed from | An edit stops the analysis in | Cancelling stops a search for fixes in |\n|---|---|---|\n");
  for (const auto& [layout, name] : edited_shapes) {
    const std::string text = replaced(large_module(layout, usual), "OpSelectionMerge", "; OpSelectionMerge");
    Opened opened(text);
    Client& client = opened.client;
    const size_t line = lines_with("OpCapability", opened.lines, 1)[0];
    const auto edit = [&] { client.edit(range(line, 0, 0), " "); };
    const double analysis = stopping_time(
        client,
        [&] {
          client.open(text);
          client.ask("textDocument/signatureHelp", {{"position", position(0, 0)}});
        },
        edit);
    client.diagnostics();
    int id = 0;
    const double search = stopping_time(
        client,
        [&] {
          id = client.send_request("textDocument/codeAction", {{"textDocument", {{"uri", client.uri}}},
                                                               {"range", range(line + 100, 0, 0)},
                                                               {"context", {{"only", {"source.fixAll", "refactor"}}}}});
        },
        [&] { client.notify("$/cancelRequest", {{"id", id}}); });
    fmt::print("| {} | {:.0f} ms | {:.0f} ms |\n", name, analysis, search);
  }
}

void measure_server_memory() {
  const std::string text = large_module(Layout::Functions, usual);
  Client client;
  client.initialize(without_spirv_val);
  const auto megabytes = [&] { return static_cast<double>(client.resident_bytes()) / 1e6; };
  const double idle = megabytes();
  client.open(text);
  client.diagnostics();
  const double opened = megabytes();
  keystroke_time(client, split(text, '\n'), branch_mark, 10'000);
  const double edited = megabytes();
  keystroke_time(client, split(text, '\n'), branch_mark, 10'000);
  const double edited_again = megabytes();
  client.notify("textDocument/didClose", {{"textDocument", {{"uri", client.uri}}}});
  std::this_thread::sleep_for(std::chrono::seconds(1));  // the server does not say when it has let go
  fmt::print(
      "\nServer memory: {:.0f} MB idle, {:.0f} MB with 100k lines open, {:.0f} MB after 10,000 edits, {:.0f} MB after 20,000, {:.0f} MB once closed.\n",
      idle, opened, edited, edited_again, megabytes());
}

}  // namespace

void measure_keystrokes(const Folder& /*folder*/) {
  fmt::print("\n| Shape | Edit of | Keystroke | × SPIRV-Tools | At 1M lines |\n|---|---|---|---|---|\n");
  const auto measure = [](std::string_view name, std::string_view edited, Opened& small, Opened& large,
                          std::string_view mark, const Peer& peer) {
    const double key = keystroke_time(small.client, small.lines, mark);
    fmt::print("| {} | {} | {:.2f} ms | {}{:.0f} | {:.1f}× the time |\n", name, edited, key, peer.bound(),
               peer.both() / key, keystroke_time(large.client, large.lines, mark, 20) / key);
  };
  for (const auto& [layout, name] : edited_shapes) {
    const std::string text = large_module(layout, usual);
    const Peer peer = peer_on(text);
    Opened small(text);
    Opened large(large_module(layout, huge));
    measure(name, "a value", small, large, value_mark, peer);
    measure(name, "a branch's target", small, large, branch_mark, peer);
    if (layout != Layout::Flat) continue;
    measure(name, "a label", small, large, label_mark, peer);
    Opened small_barrier(with_barrier(text));
    Opened large_barrier(with_barrier(large_module(layout, huge)));
    measure("with a barrier in a loop", "a value", small_barrier, large_barrier, value_mark, peer);
  }
}

void measure_requests(const Folder& /*folder*/) {
  const std::array<std::pair<std::string_view, std::string_view>, 6> requests = {
      {{"textDocument/hover", "Hover"},
       {"textDocument/completion", "Completion"},
       {"textDocument/codeAction", "Quick fixes"},
       {"textDocument/semanticTokens/range", "A screen of tokens"},
       {"textDocument/inlayHint", "A screen of inlay hints"},
       {"spvflow/graph", "The graph"}}};
  std::array<std::string, requests.size()> rows;
  for (const auto& [layout, name] : edited_shapes)
    for (const size_t lines : {usual, huge}) {
      Opened opened(large_module(layout, lines));
      for (size_t i = 0; i < rows.size(); ++i)
        rows[i] += fmt::format(" {:.1f} ms |", request_time(opened, requests[i].first));
    }
  fmt::print(
      "\n| Request | Small functions, 100k lines | 1M | One function, 100k lines | 1M |\n|---|---|---|---|---|\n");
  for (size_t i = 0; i < rows.size(); ++i) fmt::print("| {} |{}\n", requests[i].second, rows[i]);
}

void measure_server(const Folder& /*folder*/) {
  measure_host();
  measure_cancelling();
  measure_server_memory();
}

}  // namespace spvflow::testing
