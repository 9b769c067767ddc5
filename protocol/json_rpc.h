#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

namespace spvflow::protocol {

using Json = nlohmann::json;

inline constexpr size_t max_json_nesting = 128;

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestFailed = -32803,
  ContentModified = -32801,
  RequestCancelled = -32800,
};

// Thrown by whatever reads or handles a request, and sent as its answer.
struct RpcError : std::runtime_error {
  RpcError(ErrorCode error, const std::string& message) : std::runtime_error(message), code(error) {}
  ErrorCode code;
};

struct Message {
  enum class Kind : uint8_t { Request, Notification, Response, Invalid };
  Kind kind;
  Json id;
  std::string method;
  Json params;
  std::optional<RpcError> error;  // of an invalid one
};

Message read_message(const std::string& body);

// Bytes that are not UTF-8 become U+FFFD, so the result is always valid JSON.
std::string serialized(const Json& value, int indent = -1);
std::string result_message(const Json& id, Json result);
std::string error_message(const Json& id, const RpcError& error);
std::string notification_message(std::string_view method, Json params);
std::string request_message(const Json& id, std::string_view method, Json params);

// The protocol's answer to the exception being handled.
RpcError current_error();

}  // namespace spvflow::protocol
