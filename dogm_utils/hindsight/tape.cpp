#include "tape.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <dogm/errors.hpp>

namespace dogm::utils {

Tape::Tape(std::string folder) : folder_{std::move(folder)}, file_{nullptr, std::fclose} {
  std::string path = folder_ + "/.dogm-XXXXXX";
  const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail();
  ::unlink(path.c_str());
  file_.reset(::fdopen(descriptor, "w+b"));
  if (!file_) fail();
}

void Tape::write(const void* bytes, std::size_t count) {
  if (count > 0 && std::fwrite(bytes, 1, count, file_.get()) != count) fail();
  size_ = position_ += count;
}

void Tape::read(void* bytes, std::size_t count) {
  if (count > 0 && std::fread(bytes, 1, count, file_.get()) != count) fail();
  position_ += count;
}

void Tape::seek(std::uint64_t position) {
  if (::fseeko(file_.get(), static_cast<off_t>(position), SEEK_SET) != 0) fail();
  position_ = position;
}

void Tape::fail() const {
  throw Error{"cannot keep the recording for hindsight in '" + folder_ +
              "': " + std::generic_category().message(errno)};
}

}  // namespace dogm::utils
