#pragma once

#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include <dogm/errors.hpp>
#include <dogm_utils/image.hpp>

struct GLFWwindow;

namespace dogm::demo {

/// There is no display, or no OpenGL 3.3 on it.
class DisplayError : public Error {
 public:
  using Error::Error;
};

/// Keys that type no character. Those that do are their lower-case character, on any keyboard layout.
enum Key : unsigned { kKeyEscape = 0x200000, kKeyLeft, kKeyRight, kKeyF1 };

/// The one window, with its OpenGL context and Dear ImGui.
class Window {
 public:
  /// @throws DisplayError
  Window(glm::ivec2 size, const std::string& title, bool resizable);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  bool closing() const;
  void close();

  /// Takes in what the user did, and begins a frame. @return The keys pressed, unless a text field has them.
  std::vector<unsigned> begin_frame();
  /// Draws the interface over what OpenGL has drawn.
  void finish_frame();
  /// The finished frame.
  utils::Image read_pixels() const;
  void show_frame();

 private:
  struct Glfw {
    Glfw();
    ~Glfw();
  };

  void listen_to_keys();

  Glfw glfw_;  // Ending GLFW destroys the window too.
  GLFWwindow* window_ = nullptr;
  std::vector<unsigned> keys_;
};

}  // namespace dogm::demo
