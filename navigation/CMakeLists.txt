# What the Nav2 plugins compute. It takes only headers from the tracker, so that they need not link it.
add_library(dogm_costs STATIC src/hazards.cpp src/outlook.cpp src/painting.cpp)
dogm_target_defaults(dogm_costs)
dogm_optimise_when_sanitized(dogm_costs)
target_compile_options(dogm_costs PRIVATE $<$<CONFIG:Release>:-O3>)
target_include_directories(dogm_costs PUBLIC include ${CMAKE_CURRENT_SOURCE_DIR}/../dogm/include)

if(TARGET dogm::dogm)
  add_library(dogm_navigation STATIC src/look_ahead.cpp src/planner.cpp)
  dogm_target_defaults(dogm_navigation)
  dogm_optimise_when_sanitized(dogm_navigation)
  target_link_libraries(dogm_navigation PUBLIC dogm_costs dogm::dogm)
endif()
