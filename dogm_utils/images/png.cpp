#include <string>

#include <stb_image_write.h>

#include <dogm/errors.hpp>

#include "dogm_utils/image.hpp"

namespace dogm::utils {

std::string encode_png(const Image& image) {
  constexpr int kChannels = sizeof(Color);
  std::string bytes;
  const auto append = [](void* context, void* data, int size) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data), size);
  };
  if (image.pixels.empty() || stbi_write_png_to_func(append, &bytes, image.width, image.height, kChannels,
                                                     image.pixels.data(), image.width * kChannels) == 0) {
    throw Error{"cannot encode a PNG of " + std::to_string(image.width) + " by " + std::to_string(image.height) +
                " pixels"};
  }
  return bytes;
}

}  // namespace dogm::utils
