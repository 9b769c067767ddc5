#include "tests/bench/libraries.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "server/platform/failure.h"
#include "tests/support/harness.h"

namespace spvflow::testing {
namespace {

// How SPIRV-Tools' C interface passes a binary or a text.
template <class Unit>
struct Buffer {
  const Unit* start;
  size_t length;
};

void* peer_function(const char* name) {
  static void* const library = dlopen(peer_library_path().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const function = library ? dlsym(library, name) : nullptr;
  if (!function) throw Failure("this needs current SPIRV-Tools on PATH, with their shared library beside them");
  return function;
}

// Each use looks its function up once, so that the lookup is not timed.
template <class Result = void, class Name, class... Arguments>
Result call_peer(Name name, Arguments... arguments) {
  static const auto function = reinterpret_cast<Result (*)(Arguments...)>(peer_function(name()));
  return function(arguments...);
}

Buffer<uint32_t> words_in(const std::string& binary) {
  return {reinterpret_cast<const uint32_t*>(binary.data()), binary.size() / sizeof(uint32_t)};
}

void* peer_context(const char* environment) {
  int number = 0;
  if (!call_peer<bool>([] { return "spvParseTargetEnv"; }, environment, &number))
    throw Failure(fmt::format("SPIRV-Tools do not know {}", environment));
  return call_peer<void*>([] { return "spvContextCreate"; }, number);
}

}  // namespace

PeerLibrary::PeerLibrary(const char* environment)
    : context_(peer_context(environment)), options_(call_peer<void*>([] { return "spvValidatorOptionsCreate"; })) {
  call_peer([] { return "spvValidatorOptionsSetFriendlyNames"; }, options_, false);
}

PeerLibrary::~PeerLibrary() {
  call_peer([] { return "spvValidatorOptionsDestroy"; }, options_);
  call_peer([] { return "spvContextDestroy"; }, context_);
}

std::string PeerLibrary::assemble(std::string_view text) const {
  Buffer<uint32_t>* made = nullptr;
  if (call_peer<int>([] { return "spvTextToBinary"; }, context_, text.data(), text.size(), &made, nullptr) != 0)
    return "";
  std::string binary(reinterpret_cast<const char*>(made->start), made->length * sizeof(uint32_t));
  call_peer([] { return "spvBinaryDestroy"; }, made);
  return binary;
}

std::string PeerLibrary::disassemble(const std::string& binary) const {
  constexpr uint32_t indented_with_names = 1U << 3U | 1U << 6U;  // spirv-dis's defaults
  const Buffer<uint32_t> words = words_in(binary);
  Buffer<char>* made = nullptr;
  if (call_peer<int>([] { return "spvBinaryToText"; }, context_, words.start, words.length, indented_with_names, &made,
                     nullptr) != 0)
    return "";
  std::string text(made->start, made->length);
  call_peer([] { return "spvTextDestroy"; }, made);
  return text;
}

bool PeerLibrary::accepts(const std::string& binary) const {
  const Buffer<uint32_t> words = words_in(binary);
  return call_peer<int>([] { return "spvValidateWithOptions"; }, context_, options_, &words, nullptr) == 0;
}

OwnLibrary::OwnLibrary(const std::vector<const char*>& options)
    : context_(spvflow_context_create(options.data(), options.size(), nullptr), spvflow_context_destroy) {}

void OwnLibrary::check(const std::string& module) const {
  const std::unique_ptr<spvflow_result, decltype(&spvflow_result_destroy)> result(
      spvflow_check(context_.get(), module.data(), module.size()), spvflow_result_destroy);
  if (spvflow_result_errors(result.get()) > 0)
    throw Failure(fmt::format("spvflow refuses a valid module: {}", spvflow_result_text(result.get(), "concise")));
}

}  // namespace spvflow::testing
