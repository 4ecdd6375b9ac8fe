#include "results/npz_writer.hpp"

#include <zlib.h>

#include <dogm/errors.hpp>

namespace dogm::utils {
namespace {

std::string npy_header(const std::string& type, std::initializer_list<std::size_t> shape) {
  constexpr std::string_view kMagicAndVersion{"\x93NUMPY\1\0", 8};
  constexpr std::size_t kAlignment = 64;
  std::string fields = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (";
  for (const std::size_t side : shape) fields += std::to_string(side) + ", ";
  fields += ")}";
  const std::size_t unpadded = kMagicAndVersion.size() + sizeof(std::uint16_t) + fields.size() + 1;
  fields.append(kAlignment - unpadded % kAlignment, ' ') += '\n';
  std::string header{kMagicAndVersion};
  append_numbers(header, static_cast<std::uint16_t>(fields.size()));
  return header + fields;
}

/// The bare deflate stream that zip wants: zlib's, less its header and checksum.
std::string deflated(std::string_view bytes) {
  constexpr std::size_t kZlibHeader = 2;
  constexpr std::size_t kZlibChecksum = 4;
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  const int status = compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED);
  if (status != Z_OK) throw Error{std::string{"zlib cannot compress: "} + zError(status)};
  return packed.substr(kZlibHeader, size - kZlibHeader - kZlibChecksum);
}

std::uint32_t zip_size(std::uint64_t size) {
  if (size >= UINT32_MAX) throw Error{"an .npz file would pass 4 GiB; choose a smaller grid"};
  return static_cast<std::uint32_t>(size);
}

}  // namespace

void NpzWriter::add_array(const std::string& name, const std::string& type, std::initializer_list<std::size_t> shape,
                          std::string_view data) {
  const std::string entry = name + ".npy";
  const std::string content = npy_header(type, shape).append(data);
  const std::string packed = deflated(content);
  const auto checksum =
      static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()));

  constexpr std::uint16_t kNone = 0;
  constexpr std::uint16_t kZipVersion = 20;
  constexpr std::uint16_t kDeflate = 8;
  constexpr std::uint16_t kFirstDate = 0x21;  // 1 January 1980, so that the same results are the same bytes.
  // What the local header and the central directory both say (PKWARE APPNOTE 4.3.7 and 4.3.12).
  std::string description;
  append_numbers(description, kZipVersion, /*flags=*/kNone, kDeflate, /*time=*/kNone, kFirstDate, checksum,
                 zip_size(packed.size()), zip_size(content.size()), static_cast<std::uint16_t>(entry.size()),
                 /*extra=*/kNone);

  directory_ += "PK\1\2";
  append_numbers(directory_, kZipVersion);
  directory_ += description;
  append_numbers(directory_, /*comment=*/kNone, /*disk=*/kNone, /*internal=*/kNone, /*external=*/std::uint32_t{0},
                 zip_size(file_.size()));
  directory_ += entry;
  ++entries_;

  file_.write("PK\3\4" + description + entry);
  file_.write(packed);
}

void NpzWriter::close() {
  std::string end = "PK\5\6";
  append_numbers(end, /*disks=*/std::uint32_t{0}, entries_, entries_, zip_size(directory_.size()),
                 zip_size(file_.size()), /*comment=*/std::uint16_t{0});
  file_.write(directory_ + end);
  file_.close();
}

}  // namespace dogm::utils
