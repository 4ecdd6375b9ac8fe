/// @file
/// Files and folders of results, which are either whole or absent.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace dogm::utils {

/// A buffered file whose every failure, such as a full disk, is a dogm::Error with the path and the cause.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  /// The bytes written so far.
  std::uint64_t size() const { return size_; }
  /// The file is whole only once this has returned.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::FILE* file_;
  std::uint64_t size_ = 0;
};

void write_file(const std::string& path, std::string_view bytes);

/// A folder that takes one set of results. They are written as NAME.partial, and get their names in commit(). Without
/// a commit they are removed, and earlier results stay as they were.
class OutputFolder {
 public:
  /// Makes the folder if need be, and locks it against other runs.
  /// @param names     What an earlier job of this kind may have left. Nothing else is ever removed.
  /// @param overwrite Whether commit() may remove earlier results.
  /// @throws InputError if the folder holds earlier results that must stay, is in use or cannot be made.
  OutputFolder(std::string path, std::vector<std::string> names, bool overwrite);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// Where to write the file that commit() will call `name`.
  /// @throws InputError if something has that name and is no earlier result.
  std::string stage_file(const std::string& name);
  /// Like stage_file(), for a new folder of numbered files such as 000012.png.
  std::string stage_folder(const std::string& name);
  /// Removes what a killed job left of `name`. The constructor has done so for its `names`.
  void remove_partial(const std::string& name) const;
  /// Replaces the earlier results. What was staged last appears last, so its presence tells that all are there.
  void commit();

 private:
  std::string path_;
  std::vector<std::string> names_;
  std::vector<std::string> staged_;
  int lock_ = -1;
};

}  // namespace dogm::utils
