find_package(fmt REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(GLEW REQUIRED)
find_package(glm REQUIRED)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
find_file(DOGM_DEMO_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF REQUIRED
  DOC "The viewer's TrueType font")

# What needs no window.
add_library(dogm_player STATIC bookmarks.cpp lives.cpp player.cpp tape.cpp)
dogm_target_defaults(dogm_player)
set_target_properties(dogm_player PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(dogm_player INTERFACE .)
target_link_libraries(dogm_player PUBLIC dogm_playback PRIVATE fmt::fmt)

add_executable(dogm_demo
  camera.cpp
  cloud.cpp
  controls.cpp
  hud.cpp
  inspector.cpp
  labels.cpp
  main.cpp
  map_renderer.cpp
  marks.cpp
  panel.cpp
  parameter_editor.cpp
  pen.cpp
  recorder.cpp
  scene.cpp
  selection.cpp
  settings_saver.cpp
  timeline.cpp
  verdict_text.cpp
  viewer.cpp
  window.cpp)
dogm_target_defaults(dogm_demo)
set_target_properties(dogm_demo PROPERTIES OUTPUT_NAME dogm-demo UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(dogm_demo PRIVATE DOGM_DEMO_FONT="${DOGM_DEMO_FONT}" GLFW_INCLUDE_NONE)
target_link_libraries(dogm_demo PRIVATE
  dogm_images dogm_player fmt::fmt PkgConfig::imgui glfw GLEW::GLEW glm::glm OpenGL::GL ${CMAKE_DL_LIBS})
