#include "tests/support/client.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "server/platform/failure.h"
#include "server/platform/posix/descriptor.h"

namespace spvflow::testing {
namespace {

using platform::fail_with_errno;

std::string read_some(int descriptor) {
  pollfd input{descriptor, POLLIN, 0};
  if (::poll(&input, 1, 60'000) != 1) throw Failure("the server is silent");
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
  if (count <= 0) throw Failure("the server has gone");
  return {buffer.data(), static_cast<size_t>(count)};
}

std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("pipe");
  return ends;
}

int connect_to_logged_port(int log, std::vector<int>& bystanders) {
  constexpr std::string_view announcement = "127.0.0.1:";
  std::string text;
  while (text.find(announcement) == std::string::npos) text += read_some(log);
  sockaddr_in address{.sin_family = AF_INET,
                      .sin_port = htons(std::stoi(text.substr(text.find(announcement) + announcement.size()))),
                      .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const auto connected = [&] {
    const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (::connect(socket, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) fail_with_errno("connect");
    return socket;
  };
  ::close(connected());  // as a launcher does, to see whether the port is open
  // One is silent, one stops within a message, and one is a web page. None of them may keep the client out.
  for (const std::string_view said : {"", "Content-Length: 9\r\n\r\n{", "GET / HTTP/1.1\r\n\r\n"})
    if (!platform::write_all(bystanders.emplace_back(connected()), said)) fail_with_errno("write");
  return connected();
}

}  // namespace

Client::Client(Link link, std::vector<std::string> environment) {
  std::signal(SIGPIPE, SIG_IGN);
  const auto input = make_pipe();
  const auto output = make_pipe();
  std::vector<std::string> words{SPVFLOW_PROGRAM, "lsp", link == Link::Tcp ? "--listen=0" : "--stdio"};
  std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output[1], link == Link::Tcp ? STDERR_FILENO : STDOUT_FILENO);
  std::vector<char*> variables(environment.size() + 1);
  std::ranges::transform(environment, variables.begin(), [](std::string& variable) { return variable.data(); });
  errno = ::posix_spawn(&process_, arguments[0], &actions, nullptr, arguments.data(),
                        environment.empty() ? environ : variables.data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (errno != 0) fail_with_errno("cannot start the server");
  ::close(input[0]);
  ::close(output[1]);
  to_server_ = input[1];
  from_server_ = output[0];
  if (link == Link::Tcp) {
    log_ = from_server_;
    ::close(to_server_);
    from_server_ = connect_to_logged_port(log_, bystanders_);
    to_server_ = ::fcntl(from_server_, F_DUPFD_CLOEXEC, 0);
  }
}

Client::~Client() {
  if (process_ != 0) {
    ::kill(process_, SIGKILL);
    ::waitpid(process_, nullptr, 0);
  }
  for (const int descriptor : {to_server_, from_server_, log_})
    if (descriptor >= 0) ::close(descriptor);
  for (const int descriptor : bystanders_) ::close(descriptor);
}

Json Client::initialize(Json params) {
  params.emplace("capabilities", Json::parse(R"({"textDocument": {
    "publishDiagnostics": {"relatedInformation": true, "tagSupport": {"valueSet": [1]}},
    "hover": {"contentFormat": ["markdown", "plaintext"]},
    "completion": {"completionItem": {"snippetSupport": true}},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}, "isPreferredSupport": true}}})"));
  Json result = request("initialize", params).at("result");
  notify("initialized", Json::object());
  return result;
}

void Client::write(std::string_view bytes) const {
  if (!platform::write_all(to_server_, bytes)) fail_with_errno("cannot write to the server");
}

void Client::notify(std::string_view method, const Json& params) const {
  write(protocol::framed(protocol::notification_message(method, params)));
}

int Client::send_request(std::string_view method, const Json& params) {
  write(protocol::framed(protocol::request_message(++last_id_, method, params)));
  return last_id_;
}

std::string Client::next_frame() {
  for (;; frames_.feed(read_some(from_server_)))
    if (auto frame = frames_.next()) return std::string(std::move(frame->text));
}

void Client::await(int id) {
  const std::string start = fmt::format(R"({{"id":{},)", id);
  for (std::string frame = next_frame(); !frame.starts_with(start); frame = next_frame())
    unparsed_.push_back(std::move(frame));
}

Json Client::wait_for(const std::function<bool(const Json&)>& wanted) {
  for (; !unparsed_.empty(); unparsed_.pop_front()) held_.push_back(Json::parse(unparsed_.front()));
  for (size_t i = 0;; ++i) {
    if (i == held_.size()) held_.push_back(Json::parse(next_frame()));
    if (!wanted(held_[i])) continue;
    Json message = std::move(held_[i]);
    held_.erase(held_.begin() + static_cast<ptrdiff_t>(i));
    return message;
  }
}

Json Client::response(const Json& id) {
  return wait_for([&](const Json& message) { return !message.contains("method") && message.at("id") == id; });
}

Json Client::ask(std::string_view method, Json params) {
  params["textDocument"]["uri"] = uri;
  const Json answer = request(method, params);
  if (answer.contains("error")) throw Failure(fmt::format("{}: {}", method, answer["error"].dump()));
  return answer.at("result");
}

void Client::open(const std::string& text, std::string_view language) {
  notify("textDocument/didOpen",
         {{"textDocument", {{"uri", uri}, {"languageId", language}, {"version", ++version_}, {"text", text}}}});
}

void Client::edit(const Json& range, const std::string& text) {
  notify("textDocument/didChange", {{"textDocument", {{"uri", uri}, {"version", ++version_}}},
                                    {"contentChanges", Json::array({{{"range", range}, {"text", text}}})}});
}

Json Client::next(std::string_view method) {
  return wait_for([&](const Json& message) { return message.value("method", "") == method; })["params"];
}

Json Client::diagnostics() {
  for (;;)
    if (const Json params = next("textDocument/publishDiagnostics"); params.value("version", 0) == version_)
      return params["diagnostics"];
}

void Client::close_input() {
  ::shutdown(to_server_, SHUT_WR);
  ::close(std::exchange(to_server_, -1));
}

int Client::exit_status() {
  int status = 0;
  ::waitpid(std::exchange(process_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

size_t Client::resident_bytes() const {
  size_t total = 0;
  size_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process_)) >> total >> resident;
  return resident * static_cast<size_t>(::getpagesize());
}

Json position(size_t line, size_t character) { return {{"line", line}, {"character", character}}; }
Json range(size_t line, size_t from, size_t to) {
  return {{"start", position(line, from)}, {"end", position(line, to)}};
}

}  // namespace spvflow::testing
