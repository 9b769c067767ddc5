#include "rules/core/pipeline_rules.h"

namespace spvflow {

const Rule rule::unsupported_by_device{
    "unsupported-by-device", Severity::Error, "A capability, extension, feature or limit that the device lacks.",
    "A valid module still makes no pipeline on a device without them. This runs only with `--device` or the setting "
    "`device`, which name a Vulkan profile. It is a warning where a specialization or the driver decides the amount.",
    ""};

const Rule rule::stage_mismatch{
    "stage-mismatch", Severity::Error, "Stages of one pipeline that disagree about an input, a descriptor or a patch.",
    "Vulkan joins stages by location and component, and gives all of them the same descriptors. This runs under "
    "`--pipeline`, and on the shaders that an Amber PIPELINE attaches. It is a warning where the pipeline can still be "
    "made, as with push constants that are laid out differently.",
    ""};

const Rule rule::unread_output{
    "unread-output", Severity::Hint, "An output that the next stage of the pipeline does not take.",
    "Vulkan allows it, but the work and the location may be wasted. This runs where `stage-mismatch` does.", ""};

}  // namespace spvflow
