// libFuzzer's entry. SPVFLOW_FUZZ_TARGET chooses the target; `./dev fuzz` sets it.

#include <cstdint>
#include <cstdlib>
#include <map>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace spvflow::testing;
  static const std::map<std::string, void (*)(const std::string&)> targets = {{"assembly", exercise_assembly},
                                                                              {"listing", exercise_listing},
                                                                              {"amber", exercise_amber},
                                                                              {"cpp", exercise_cpp},
                                                                              {"markdown", exercise_markdown},
                                                                              {"log", exercise_log},
                                                                              {"template", exercise_template},
                                                                              {"binary", exercise_binary},
                                                                              {"edits", exercise_edits},
                                                                              {"framing", exercise_framing},
                                                                              {"structurizer", exercise_structurizer}};
  static const char* const name = std::getenv("SPVFLOW_FUZZ_TARGET");
  targets.at(name ? name : "assembly")(std::string(data, data + size));
  return 0;
}
