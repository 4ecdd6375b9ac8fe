find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_library(dogm_playback STATIC
  src/command_line.cpp
  src/options.cpp
  src/pilot.cpp
  src/playback.cpp
  src/record_scenario.cpp
  src/scenario_input.cpp
  src/simulated_source.cpp
  src/terminal.cpp)
dogm_target_defaults(dogm_playback)
target_include_directories(dogm_playback PUBLIC include)
target_link_libraries(dogm_playback PUBLIC dogm_evaluation dogm_navigation dogm_results dogm_simulator
  PRIVATE CLI11::CLI11 fmt::fmt)
# It runs once, and optimising it takes longer than compiling the rest.
set_source_files_properties(src/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
