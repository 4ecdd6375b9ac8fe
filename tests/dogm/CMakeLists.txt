find_package(rapidcheck REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

dogm_add_tests(dogm_tests
  SOURCES cells_test.cpp clouds_test.cpp config_test.cpp forecast_test.cpp geometry_test.cpp inputs_test.cpp
          motion_test.cpp objects_test.cpp properties_test.cpp radar_test.cpp scans_test.cpp time_test.cpp world.cpp
  LIBRARIES dogm::dogm rapidcheck)
if(DOGM_WITH_CUDA)
  target_sources(dogm_tests PRIVATE cuda_test.cpp)
  target_link_libraries(dogm_tests PRIVATE CUDA::cudart_static)
endif()

# These reach inside the library, which a shared one does not export.
if(NOT BUILD_SHARED_LIBS)
  target_sources(dogm_tests PRIVATE formulas_test.cpp random_test.cpp stages_test.cpp)
  target_include_directories(dogm_tests PRIVATE ${PROJECT_SOURCE_DIR}/dogm/src ${RANDOM123_INCLUDE_DIR})
endif()
