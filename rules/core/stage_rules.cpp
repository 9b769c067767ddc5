#include "rules/core/stage_rules.h"

namespace spvflow {

const Rule rule::wrong_stage{"wrong-stage", Severity::Error,
                             "An instruction or a storage class in a stage that does not have it.",
                             "It counts for each entry point whose calls lead to it. The notes show those calls.", R"(
  %main = OpFunction %void None %fn
 %entry = OpLabel
  %done = OpFunctionCall %void %helper
          OpReturn
          OpFunctionEnd
%helper = OpFunction %void None %fn
 %start = OpLabel
          OpKill
          OpFunctionEnd)"};

}  // namespace spvflow
