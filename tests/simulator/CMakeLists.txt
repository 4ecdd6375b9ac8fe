dogm_add_tests(simulator_tests
  SOURCES
    bad_scenario_test.cpp
    beam_test.cpp
    bodies_test.cpp
    catalog_test.cpp
    drift_test.cpp
    motion_test.cpp
    radar_fault_test.cpp
    sensor_test.cpp
    steering_test.cpp
    vehicle_body_test.cpp
  LIBRARIES dogm_simulator)
target_include_directories(simulator_tests PRIVATE ${PROJECT_SOURCE_DIR}/simulator/src)
