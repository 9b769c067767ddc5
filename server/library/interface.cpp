// The functions of spvflow.h. No exception passes them.

#include <climits>

#include "server/library/job.h"
#include "server/library/spvflow.h"

// NOLINTBEGIN(readability-identifier-naming): C's names
struct spvflow_context : spvflow::LibraryContext {
  using LibraryContext::LibraryContext;
};

struct spvflow_result : spvflow::Job {
  using Job::Job;
};
// NOLINTEND(readability-identifier-naming)

namespace {

// There is no context yet that could own the reason. This needs no destructor, so the library can be unloaded.
const char* kept_for_this_thread(std::string_view reason) {
  thread_local std::array<char, 1024> kept;
  kept.at(reason.copy(kept.data(), kept.size() - 1)) = '\0';
  return kept.data();
}

spvflow_result* run_job(spvflow::Job::Work work, const spvflow_context* context, const void* bytes, size_t size) try {
  if (!context) return nullptr;
  return new spvflow_result(work, *context, {static_cast<const char*>(bytes), bytes ? size : 0});
} catch (...) {
  return nullptr;
}

}  // namespace

const char* spvflow_version() { return SPVFLOW_VERSION; }

spvflow_context* spvflow_context_create(const char* const* options, size_t count, const char** why) {
  if (why) *why = nullptr;
  try {
    if (!options && count > 0) throw spvflow::Failure("the list of options is NULL");
    return new spvflow_context(std::span(options, count));
  } catch (const std::exception& failure) {
    if (why) *why = kept_for_this_thread(failure.what());
  } catch (...) {
    if (why) *why = "the options could not be read";
  }
  return nullptr;
}

void spvflow_context_destroy(spvflow_context* context) { delete context; }

spvflow_result* spvflow_check(const spvflow_context* context, const void* bytes, size_t size) {
  return run_job(&spvflow::Job::check, context, bytes, size);
}

spvflow_result* spvflow_assemble(const spvflow_context* context, const char* text, size_t size) {
  return run_job(&spvflow::Job::assemble, context, text, size);
}

spvflow_result* spvflow_disassemble(const spvflow_context* context, const void* bytes, size_t size) {
  return run_job(&spvflow::Job::disassemble, context, bytes, size);
}

spvflow_result* spvflow_structurize(const spvflow_context* context, const void* bytes, size_t size) {
  return run_job(&spvflow::Job::structurize, context, bytes, size);
}

int spvflow_result_errors(const spvflow_result* result) {
  return result ? static_cast<int>(std::min<size_t>(result->errors(), INT_MAX)) : 1;
}

int spvflow_result_status(const spvflow_result* result) {
  if (!result || result->failure()) return 2;
  return result->has_failing_findings() ? 1 : 0;
}

const char* spvflow_result_failure(const spvflow_result* result) {
  if (!result) return "out of memory, or no context";
  const std::optional<std::string>& failure = result->failure();
  return failure ? failure->c_str() : nullptr;
}

const void* spvflow_result_output(const spvflow_result* result, size_t* size) {
  if (size) *size = 0;
  if (!result) return nullptr;
  const std::optional<std::string>& output = result->output();
  if (output && size) *size = output->size();
  return output ? output->c_str() : nullptr;
}

const char* spvflow_result_text(spvflow_result* result, const char* format) try {
  if (!result) return nullptr;
  if (!format) return result->text(std::nullopt).c_str();
  for (const auto& [name, known] : spvflow::report_formats)
    if (name == format) return result->text(known).c_str();
  return nullptr;
} catch (...) {
  return nullptr;
}

size_t spvflow_result_diagnostic_count(const spvflow_result* result) { return result ? result->diagnostic_count() : 0; }

const spvflow_diagnostic* spvflow_result_diagnostic(spvflow_result* result, size_t index) try {
  return index < spvflow_result_diagnostic_count(result) ? &result->diagnostic(index) : nullptr;
} catch (...) {
  return nullptr;
}

void spvflow_result_destroy(spvflow_result* result) { delete result; }
