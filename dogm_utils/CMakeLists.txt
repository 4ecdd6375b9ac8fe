find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

# The public headers of all the parts, for targets that need no more than Source and Update.
add_library(dogm_source INTERFACE)
target_include_directories(dogm_source INTERFACE include)
target_link_libraries(dogm_source INTERFACE dogm::dogm)

add_library(dogm_output STATIC src/output.cpp src/text.cpp src/timing.cpp)
dogm_target_defaults(dogm_output)
target_link_libraries(dogm_output PUBLIC dogm_source PRIVATE fmt::fmt)

foreach(part recordings evaluation images)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
