#pragma once

#include <deque>

#include "protocol/framing.h"
#include "protocol/json_rpc.h"

namespace spvflow::testing {

using protocol::Json;

// Drives the real `spvflow lsp`. Throws if the server falls silent for a minute.
class Client {
 public:
  enum class Link : uint8_t { Pipes, Tcp };
  static constexpr const char* default_uri = "file:///nowhere/test.spvasm";

  // With no `environment`, the server has the test's own.
  explicit Client(Link link = Link::Pipes, std::vector<std::string> environment = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // Unless `params` has capabilities, they are those of a usual editor.
  Json initialize(Json params = Json::object());
  void write(std::string_view bytes) const;
  void notify(std::string_view method, const Json& params) const;
  int send_request(std::string_view method, const Json& params);
  // The first message, held or new, that is `wanted`.
  Json wait_for(const std::function<bool(const Json&)>& wanted);
  Json response(const Json& id);
  Json request(std::string_view method, const Json& params) { return response(send_request(method, params)); }
  // Waits for the response and drops it. It parses nothing, so a benchmark times the server alone.
  void await(int id);
  // The result of a request about the open document.
  Json ask(std::string_view method, Json params);

  void open(const std::string& text, std::string_view language = "spirv");
  void edit(const Json& range, const std::string& text);
  // Of the newest version.
  Json diagnostics();
  // The parameters of the server's next request or notification of this method.
  Json next(std::string_view method);

  void close_input();
  int exit_status();
  size_t resident_bytes() const;

  std::string uri = default_uri;

 private:
  std::string next_frame();

  int process_ = 0;
  int to_server_ = -1;
  int from_server_ = -1;
  int log_ = -1;
  std::vector<int> bystanders_;  // other connections to the port
  protocol::FrameReader frames_;
  std::deque<std::string> unparsed_;  // these came after all that are held
  std::deque<Json> held_;
  int last_id_ = 0;
  int version_ = 0;
};

Json position(size_t line, size_t character);
Json range(size_t line, size_t from, size_t to);

}  // namespace spvflow::testing
