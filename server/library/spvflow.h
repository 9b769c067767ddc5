/* libspvflow: checks, assembles, disassembles and structurizes SPIR-V in your own process.
 *
 * The library reads no configuration, starts no thread and prints nothing. Strings are UTF-8. */

#ifndef SPVFLOW_H
#define SPVFLOW_H

/* NOLINTBEGIN: this is C */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define SPVFLOW_API
#else
#define SPVFLOW_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Options. It never changes, so any number of threads may share one. */
typedef struct spvflow_context spvflow_context;
/* What one call found and made. It is for one thread at a time, and may outlive its context. */
typedef struct spvflow_result spvflow_result;

typedef enum spvflow_severity { SPVFLOW_HINT = 1, SPVFLOW_WARNING = 2, SPVFLOW_ERROR = 3 } spvflow_severity;

/* Lines and columns start at 1, columns count code points, and the end is exclusive. In a binary they are those of its
 * disassembly. */
typedef struct spvflow_place {
  uint32_t line;
  uint32_t column;
  uint32_t end_line;
  uint32_t end_column;
  uint32_t word;           /* where the instruction starts in a binary, and else 0 */
  uint32_t source_line;    /* under OpLine or DebugLine, and else 0 */
  const char* source_file; /* likewise, and else NULL */
} spvflow_place;

typedef struct spvflow_note {
  const char* message;
  spvflow_place place;
} spvflow_note;

/* Later versions may add members at the end. */
typedef struct spvflow_diagnostic {
  spvflow_severity severity;
  const char* rule;
  const char* code; /* which of the rule's messages it is; NULL if the rule has only one */
  const char* vuid; /* NULL unless a rule of Vulkan covers it */
  const char* message;
  spvflow_place place;
  const spvflow_note* notes;
  size_t note_count;
} spvflow_diagnostic;

/* Such as "0.1.0". */
SPVFLOW_API const char* spvflow_version(void);

/* Takes the options of `spvflow check`, `as` and `dis` that are not about files, a word in each string. NULL if they
 * are wrong; `why`, unless NULL, then gets the reason, which lasts until this thread's next call of this function. */
SPVFLOW_API spvflow_context* spvflow_context_create(const char* const* options, size_t count, const char** why);
/* Takes NULL too. */
SPVFLOW_API void spvflow_context_destroy(spvflow_context* context);

/* The input of these four must outlive the result. Each gives NULL only if memory runs out or `context` is NULL. What
 * keeps the job from being done is an error of the result. */

/* Checks a binary or assembly. With `--fix`, the output is the fixed module, and the diagnostics are what remains. */
SPVFLOW_API spvflow_result* spvflow_check(const spvflow_context* context, const void* bytes, size_t size);
/* The output is the binary, unless there are errors. Like spirv-as, it does not validate. */
SPVFLOW_API spvflow_result* spvflow_assemble(const spvflow_context* context, const char* text, size_t size);
/* The output is assembly; of a damaged binary, what can be read, with an error. */
SPVFLOW_API spvflow_result* spvflow_disassemble(const spvflow_context* context, const void* bytes, size_t size);
/* The output is the binary or assembly with structured control flow. The diagnostics are those of checking it. */
SPVFLOW_API spvflow_result* spvflow_structurize(const spvflow_context* context, const void* bytes, size_t size);

/* The result owns all that these return. Each takes NULL for a result with one error and nothing else. */

SPVFLOW_API int spvflow_result_errors(const spvflow_result* result);
/* The exit status that `spvflow check` would give: 0, 1 for findings at the level of `--fail-on`, or 2 if the job could
 * not be done. */
SPVFLOW_API int spvflow_result_status(const spvflow_result* result);
/* Why the job could not be done, or NULL. It counts as one error, and has no diagnostic. */
SPVFLOW_API const char* spvflow_result_failure(const spvflow_result* result);
/* NULL if there is none. It is aligned for words, and a NUL follows it. `size`, unless NULL, gets its bytes. */
SPVFLOW_API const void* spvflow_result_output(const spvflow_result* result, size_t* size);
/* In a format of `check`: "text", "concise", "json", "sarif" or "github", or with NULL that of `--format`. NULL for any
 * other, or if memory runs out. */
SPVFLOW_API const char* spvflow_result_text(spvflow_result* result, const char* format);
SPVFLOW_API size_t spvflow_result_diagnostic_count(const spvflow_result* result);
/* In the order of the module. NULL past the last, or if memory runs out. */
SPVFLOW_API const spvflow_diagnostic* spvflow_result_diagnostic(spvflow_result* result, size_t index);
SPVFLOW_API void spvflow_result_destroy(spvflow_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
