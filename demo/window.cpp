#include "window.hpp"

#include <unistd.h>

#include <cmath>
#include <utility>

#include <GL/glew.h>
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include "theme.hpp"

namespace dogm::demo {
namespace {

std::string glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

void load_fonts(float scale) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  for (const float size : {kFontSize, kLargeFontSize}) {
    ImFontConfig config;
    config.SizePixels = std::round(size * scale);
    // ImGui aborts on a font that it cannot read, and the program may have been copied to a machine without it.
    if (access(DOGM_DEMO_FONT, R_OK) == 0) {
      fonts.AddFontFromFileTTF(DOGM_DEMO_FONT, config.SizePixels);
    } else {
      fonts.AddFontDefault(&config);
    }
  }
}

void apply_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {14, 12};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 6};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);
  const auto paint = [&style](utils::Color color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(packed(color));
  };
  paint(utils::kInkColor, {ImGuiCol_Text});
  paint(kDimColor, {ImGuiCol_TextDisabled});
  paint(kPanelColor, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
  paint(kControlColor, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator, ImGuiCol_Border});
  paint(kHoverColor, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  paint(kChosenColor, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(kAccentColor, {ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_PlotHistogram});
}

}  // namespace

Window::Glfw::Glfw() {
  if (glfwInit() != GLFW_TRUE) throw DisplayError{"there is no display to open a window on (" + glfw_error() + ")"};
}

Window::Glfw::~Glfw() {
  glfwTerminate();
}

Window::Window(glm::ivec2 size, const std::string& title, bool resizable) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_RESIZABLE, resizable ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(size.x, size.y, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) throw DisplayError{"this display has no OpenGL 3.3 (" + glfw_error() + ")"};
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  // Under EGL, as on Wayland, GLEW reports that it found no GLX after it has loaded all of OpenGL.
  glewInit();
  if (GLEW_VERSION_3_3 != GL_TRUE) throw DisplayError{"the driver lacks functions of OpenGL 3.3"};

  listen_to_keys();  // First, since ImGui passes events on to the callbacks that it finds.
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  int width = 0;
  glfwGetWindowSize(window_, &width, nullptr);
  float monitor_scale = 1;
  glfwGetWindowContentScale(window_, &monitor_scale, nullptr);
  // Where the window's own coordinates are scaled already, it has not grown.
  const float scale = width > size.x ? monitor_scale : 1;
  load_fonts(scale);
  apply_theme(scale);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Window::listen_to_keys() {
  static constexpr auto kKeysOf = [](GLFWwindow* window) -> std::vector<unsigned>& {
    return static_cast<Window*>(glfwGetWindowUserPointer(window))->keys_;
  };
  glfwSetWindowUserPointer(window_, this);
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned letter) {
    kKeysOf(window).push_back(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
    if (action == GLFW_RELEASE) return;
    if (key == GLFW_KEY_ESCAPE) kKeysOf(window).push_back(kKeyEscape);
    if (key == GLFW_KEY_LEFT) kKeysOf(window).push_back(kKeyLeft);
    if (key == GLFW_KEY_RIGHT) kKeysOf(window).push_back(kKeyRight);
    if (key == GLFW_KEY_F1) kKeysOf(window).push_back(kKeyF1);
  });
}

bool Window::closing() const {
  return glfwWindowShouldClose(window_) == GLFW_TRUE;
}

void Window::close() {
  glfwSetWindowShouldClose(window_, GLFW_TRUE);
}

std::vector<unsigned> Window::begin_frame() {
  glfwPollEvents();
#if IMGUI_VERSION_NUM >= 18700
  // ImGui takes one change of a key a frame, so after quick shortcuts the pointer would lag by seconds.
  ImGui::GetIO().ConfigInputTrickleEventQueue = keys_.empty() || ImGui::GetIO().WantTextInput;
#endif
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  glViewport(0, 0, width, height);
  if (ImGui::GetIO().WantTextInput) keys_.clear();
  return std::exchange(keys_, {});
}

void Window::finish_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

utils::Image Window::read_pixels() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  utils::Image upside_down{width, height};
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, upside_down.pixels.data());
  utils::Image image{width, height};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const utils::Color color = upside_down.at(x, height - 1 - y);
      image.at(x, y) = {color.r, color.g, color.b};
    }
  }
  return image;
}

void Window::show_frame() {
  glfwSwapBuffers(window_);
}

}  // namespace dogm::demo
