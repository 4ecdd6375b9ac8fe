/// @file
/// Tells what an earlier job wrote in a folder from the user's own files. A name alone proves nothing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dogm::utils {

/// The job that writes a folder: `dogm run` or `dogm simulate`.
enum class Job { kRun, kSimulate };

/// Bytes by name. A job's index has them under the key `files`.
using FileSizes = std::map<std::string, std::uint64_t>;

/// CRC-32 by name, under the key `checksums`, of the results that keep their size when they are edited or replaced.
using Checksums = std::map<std::string, std::uint32_t>;

/// The folder of SemanticKITTI's labels, by the name under which its evaluation looks for them.
inline constexpr const char* kPredictionsName = "predictions";

/// The JSON file that describes a job's output and lists the rest of it: summary.json or truth.json.
const char* index_name(Job job);

/// The size of a plain file, or of a folder that holds only numbered files such as 000012.png. Nothing for all else.
std::optional<std::uint64_t> output_bytes(const std::string& path);

/// Of a file, or of a folder's files one after another by name. It must have output_bytes().
std::uint32_t output_checksum(const std::string& path);

/// The job's index, then the names that it lists and that still have the listed size and checksum. Empty without such
/// an index.
std::vector<std::string> earlier_output(const std::string& folder, Job job);

}  // namespace dogm::utils
