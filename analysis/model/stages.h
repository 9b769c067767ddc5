#pragma once

#include "analysis/grammar/description.h"
#include "analysis/ir/views.h"

namespace spvflow {

// 0 for an execution model that has no bit.
inline Stages stage_of(EntryPoint entry) {
  return stage_of(entry.execution_model().as<spv::ExecutionModel>().value_or(spv::ExecutionModel::Max));
}

inline std::vector<std::string_view> stage_names(Stages stages) {
  std::vector<std::string_view> names;
  for (const spv::ExecutionModel model : execution_models)
    if ((stages & stage_of(model)) != 0) names.push_back(enumerant_name(model));
  return names;
}

}  // namespace spvflow
