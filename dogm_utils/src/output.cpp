#include "dogm_utils/output.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include <fmt/core.h>
#include <dogm/errors.hpp>

namespace dogm::utils {
namespace {

namespace fs = std::filesystem;

std::string last_error() {
  return std::generic_category().message(errno);
}

fs::path partial_path(const std::string& folder, const std::string& name) {
  return fs::path{folder} / (name + ".partial");
}

/// Whether this is a file, or a folder of numbered results to which the user has added nothing.
bool is_result(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (!fs::is_directory(status)) return fs::exists(status) && path.has_extension();
  const auto is_numbered = [](const fs::directory_entry& entry) {
    const std::string stem = entry.path().stem();
    const std::string kind = entry.path().extension();
    return entry.is_regular_file() && stem.find_first_not_of("0123456789") == std::string::npos &&
           (kind == ".png" || kind == ".npz" || kind == ".csv");
  };
  return !path.has_extension() &&
         std::all_of(fs::directory_iterator{path, error}, fs::directory_iterator{}, is_numbered) && !error;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_{std::move(path)}, file_{std::fopen(path_.c_str(), "wbe")} {
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  size_ += bytes.size();
}

void OutputFile::close() {
  if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void OutputFile::fail() const {
  throw Error{fmt::format("cannot write '{}': {}", path_, last_error())};
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file{path};
  file.write(bytes);
  file.close();
}

OutputFolder::OutputFolder(std::string path, std::vector<std::string> names, bool overwrite)
    : path_{std::move(path)}, names_{std::move(names)} {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw InputError{fmt::format("cannot make the output folder '{}': {}", path_, error.message())};
  lock_ = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock_ < 0) throw InputError{fmt::format("cannot open the output folder '{}': {}", path_, last_error())};
  const auto refuse = [this](const std::string& reason) {
    ::close(lock_);
    throw InputError{fmt::format("the output folder '{}' {}", path_, reason)};
  };
  // Some network file systems have no locks; only a lock that is held stops the run.
  if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) refuse("is in use by another run");
  for (const std::string& name : names_) {
    if (!overwrite && is_result(fs::path{path_} / name)) {
      refuse(fmt::format("holds earlier results ({}); choose another, or replace them with --overwrite", name));
    }
    remove_partial(name);
  }
}

OutputFolder::~OutputFolder() {
  for (const std::string& name : staged_) remove_partial(name);
  ::close(lock_);
}

void OutputFolder::remove_partial(const std::string& name) const {
  std::error_code ignored;
  fs::remove_all(partial_path(path_, name), ignored);
}

std::string OutputFolder::stage_file(const std::string& name) {
  const fs::path target = fs::path{path_} / name;
  std::error_code error;
  const bool is_ours = std::find(names_.begin(), names_.end(), name) != names_.end();
  if (fs::exists(fs::symlink_status(target, error)) && !(is_ours && is_result(target))) {
    throw InputError{fmt::format("'{}' is in the way and is no earlier result; move it or choose another output folder",
                                 target.string())};
  }
  remove_partial(name);
  staged_.push_back(name);
  return partial_path(path_, name);
}

std::string OutputFolder::stage_folder(const std::string& name) {
  std::string folder = stage_file(name);
  std::error_code error;
  fs::create_directory(folder, error);
  if (error) throw Error{fmt::format("cannot make '{}': {}", folder, error.message())};
  return folder;
}

void OutputFolder::commit() {
  const auto remove_result = [this](const std::string& name) {
    if (is_result(fs::path{path_} / name)) fs::remove_all(fs::path{path_} / name);
  };
  try {
    if (!staged_.empty()) remove_result(staged_.back());
    for (const std::string& name : names_) remove_result(name);
    for (const std::string& name : staged_) fs::rename(partial_path(path_, name), fs::path{path_} / name);
  } catch (const fs::filesystem_error& error) {
    throw Error{fmt::format("cannot put '{}' in place: {}", error.path1().string(), error.code().message())};
  }
  staged_.clear();
}

}  // namespace dogm::utils
