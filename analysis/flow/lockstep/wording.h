#pragma once

#include "analysis/flow/lockstep/run.h"

// What a run showed, in words, so that findings, hovers and the graph all say the same.
namespace spvflow::lockstep {

// "0 to 15 of 64", "0, 2, 4 … 62 of 64" or "all 64".
std::string describe_lanes(const Values& values, LaneSet lanes);
// "0, 2, 4 … 126". Empty unless it is known in each of its lanes.
std::string describe_sample(const Values& values, const Sample& sample);
// "%tile[13]", or just "%tile" where the place in it is not known.
std::string describe_place(const Model& model, const Place& place);
// ", assuming subgroups of 32"; empty if nothing is assumed of sizes.
std::string describe_assumptions(const Run& run, Assumptions assumptions);

}  // namespace spvflow::lockstep
