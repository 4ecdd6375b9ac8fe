/// @file
/// Files that hold one cloud.
#pragma once

#include "common.hpp"
#include "dogm_utils/messages.hpp"

namespace dogm::utils {

struct CloudFile {
  CloudMessage layout;  ///< Without header and data.
  Buffer data;
  bool cut = false;  ///< The file ends before its last point, and the rest of this is not to be used.
};

/// Whether a file that begins with `start` is of the Point Cloud Library.
bool is_pcd(Bytes start);

/// PCD up to version 0.7, as `ascii`, `binary` or `binary_compressed`. @throws InputError
CloudFile parse_pcd(Bytes file);

}  // namespace dogm::utils
