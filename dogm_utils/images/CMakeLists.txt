find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

add_library(dogm_images STATIC canvas.cpp colors.cpp picture.cpp png.cpp)
dogm_target_defaults(dogm_images)
set_target_properties(dogm_images PROPERTIES UNITY_BUILD ON)
target_include_directories(dogm_images PUBLIC ../include)
target_link_libraries(dogm_images PUBLIC dogm::dogm PRIVATE fmt::fmt PkgConfig::stb)
