find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)

# The built-in scenarios are the files of scenarios/, as string literals.
file(GLOB scenario_files CONFIGURE_DEPENDS scenarios/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenario_files})
set(embedded "")
foreach(path ${scenario_files})
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} text)
  string(APPEND embedded "Embedded{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded_scenarios.inc CONTENT "@embedded@" @ONLY)

add_library(dogm_simulator STATIC
  src/beam.cpp
  src/catalog.cpp
  src/clearance.cpp
  src/contacts.cpp
  src/crossing_scenario.cpp
  src/layout.cpp
  src/odometry.cpp
  src/radar.cpp
  src/random_scenario.cpp
  src/read_bodies.cpp
  src/read_scenario.cpp
  src/read_sensors.cpp
  src/read_vehicle.cpp
  src/roadside.cpp
  src/rough_scenario.cpp
  src/sensors.cpp
  src/shapes.cpp
  src/simulator.cpp
  src/solid.cpp
  src/sweep.cpp
  src/terrain.cpp
  src/trajectory.cpp
  src/world.cpp
  src/yaml_entry.cpp)
dogm_target_defaults(dogm_simulator)
dogm_optimise_when_sanitized(dogm_simulator)
set_target_properties(dogm_simulator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(src/catalog.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(dogm_simulator PUBLIC include PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(dogm_simulator PUBLIC dogm::dogm
  PRIVATE dogm_base fmt::fmt $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
