dogm_add_tests(benchmarks_tests SOURCES check_test.cpp LIBRARIES dogm_benchmarks)
target_include_directories(benchmarks_tests PRIVATE ${PROJECT_SOURCE_DIR}/benchmarks/src)
