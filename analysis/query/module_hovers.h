#pragma once

#include "analysis/model/model.h"

// The lines of a hover that come from the module as a whole. Each is empty where there is nothing to say.
namespace spvflow {

std::vector<std::string> describe_layout(const Model& model, Id structure);
// What in the module asks for it, and what it asks of a device.
std::string describe_need_for(const Module& module, spv::Capability capability);
std::string describe_stages_reaching(const Module& module, Id function);

}  // namespace spvflow
