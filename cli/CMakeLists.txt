find_package(fmt REQUIRED)

add_executable(dogm_cli
  bench_command.cpp
  config_command.cpp
  devices_command.cpp
  evaluate_command.cpp
  info_command.cpp
  main.cpp
  run_command.cpp
  simulate_command.cpp)
dogm_target_defaults(dogm_cli)
set_target_properties(dogm_cli PROPERTIES OUTPUT_NAME dogm)
target_link_libraries(dogm_cli PRIVATE dogm_benchmarks dogm_playback fmt::fmt)
