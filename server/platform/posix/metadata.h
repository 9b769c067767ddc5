#pragma once

namespace spvflow::platform {

// Gives one open file the owner, group, mode, access list and extended attributes of another. False if it may not have
// them all.
bool copy_metadata(int from, int to);

}  // namespace spvflow::platform
