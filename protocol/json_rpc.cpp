#include "protocol/json_rpc.h"

#include "protocol/stand_ins.h"

namespace spvflow::protocol {
namespace {

// Copying or printing JSON recurses, so depth is checked before any value is built.
bool nests_too_deep(std::string_view text) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string && c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if ((c == '[' || c == '{') && ++depth > max_json_nesting) return true;
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
  return false;
}

Message invalid(Json id, ErrorCode code, const std::string& why) {
  return {.kind = Message::Kind::Invalid, .id = std::move(id), .error = RpcError(code, why)};
}

std::string envelope(Json members) {
  members["jsonrpc"] = "2.0";
  return serialized(members);
}

}  // namespace

Message read_message(const std::string& body) {
  if (nests_too_deep(body))
    return invalid(nullptr, ErrorCode::ParseError,
                   "JSON nests deeper than the limit of " + std::to_string(max_json_nesting));
  Json value = Json::parse(body, nullptr, false);
  if (value.is_discarded()) value = Json::parse(json_with_stand_ins(body), nullptr, false);
  if (value.is_discarded()) return invalid(nullptr, ErrorCode::ParseError, "the message is not valid JSON");
  if (!value.is_object()) return invalid(nullptr, ErrorCode::InvalidRequest, "a message is a JSON object");
  if (!value.contains("method") && (value.contains("result") || value.contains("error")))
    return {.kind = Message::Kind::Response};
  const bool has_id = value.contains("id");
  Json id = std::move(value["id"]);
  if (has_id && !id.is_string() && !id.is_number())
    return invalid(nullptr, ErrorCode::InvalidRequest, "an id is a number or a string");
  if (!value["method"].is_string() || value["jsonrpc"] != "2.0")
    return invalid(std::move(id), ErrorCode::InvalidRequest, R"(a request needs "jsonrpc": "2.0" and a method)");
  return {has_id ? Message::Kind::Request : Message::Kind::Notification, std::move(id),
          value["method"].get<std::string>(), std::move(value["params"]), std::nullopt};
}

std::string serialized(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string result_message(const Json& id, Json result) {
  Json members{{"id", id}};
  members["result"] = std::move(result);
  return envelope(std::move(members));
}

std::string error_message(const Json& id, const RpcError& error) {
  return envelope({{"id", id}, {"error", {{"code", static_cast<int>(error.code)}, {"message", error.what()}}}});
}

std::string notification_message(std::string_view method, Json params) {
  return envelope({{"method", method}, {"params", std::move(params)}});
}

std::string request_message(const Json& id, std::string_view method, Json params) {
  Json members{{"id", id}, {"method", method}};
  if (!params.is_null()) members["params"] = std::move(params);
  return envelope(std::move(members));
}

RpcError current_error() {
  try {
    throw;
  } catch (const RpcError& error) {
    return error;
  } catch (const Json::exception& error) {
    return {ErrorCode::InvalidParams, error.what()};
  } catch (const std::bad_alloc&) {
    return {ErrorCode::InternalError, "out of memory"};
  } catch (const std::exception& error) {
    return {ErrorCode::InternalError, error.what()};
  }
}

}  // namespace spvflow::protocol
