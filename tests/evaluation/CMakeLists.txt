dogm_add_tests(evaluation_tests
  SOURCES assignment_test.cpp evaluator_test.cpp
  LIBRARIES dogm_evaluation)
target_include_directories(evaluation_tests PRIVATE ${PROJECT_SOURCE_DIR}/dogm_utils/evaluation)
