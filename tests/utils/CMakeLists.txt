dogm_add_tests(utils_tests
  SOURCES
    config_file_test.cpp
    hindsight_test.cpp
    object_output_test.cpp
    read_ahead_test.cpp
    sensor_bag_test.cpp
    settings_test.cpp
    text_test.cpp
    timing_test.cpp
  LIBRARIES dogm_hindsight dogm_results)
target_include_directories(utils_tests PRIVATE ${PROJECT_SOURCE_DIR}/dogm_utils/results ${PROJECT_SOURCE_DIR}/dogm_utils/hindsight)
