dogm_add_tests(utils_tests
  SOURCES config_file_test.cpp read_ahead_test.cpp sensor_bag_test.cpp settings_test.cpp text_test.cpp timing_test.cpp
  LIBRARIES dogm_utils)
