/* Prints what is wrong with one SPIR-V module, binary or assembly, for Vulkan 1.3. */
#include <spvflow.h>
#include <stdio.h>

int main(int argc, char** argv) {
  static char module[1 << 24];
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  size_t size = file ? fread(module, 1, sizeof module, file) : 0;
  if (!file || !feof(file)) {
    fprintf(stderr, "give one readable file of under 16 MiB\n");
    return 2;
  }
  fclose(file);

  const char* options[] = {"--target-env", "vulkan1.3"};
  const char* why;
  spvflow_context* context = spvflow_context_create(options, 2, &why);
  if (!context) {
    fprintf(stderr, "%s\n", why);
    return 2;
  }

  spvflow_result* result = spvflow_check(context, module, size);
  const spvflow_diagnostic* found;
  for (size_t i = 0; (found = spvflow_result_diagnostic(result, i)); ++i)
    printf("%s:%u: %s: %s\n", argv[1], (unsigned)found->place.line, found->rule, found->message);
  int status = spvflow_result_status(result);
  if (status == 2) fprintf(stderr, "%s\n", spvflow_result_failure(result));

  spvflow_result_destroy(result);
  spvflow_context_destroy(context);
  return status;
}
