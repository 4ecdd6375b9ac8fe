find_package(rapidcheck REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

dogm_add_tests(dogm_tests
  SOURCES cells_test.cpp checkpoint_test.cpp clouds_test.cpp config_test.cpp explanation_test.cpp
          forecast_test.cpp geometry_test.cpp inputs_test.cpp
          motion_test.cpp movers_test.cpp objects_test.cpp odometry_test.cpp paths_test.cpp properties_test.cpp
          radar_test.cpp scans_test.cpp space_test.cpp time_test.cpp world.cpp
  LIBRARIES dogm::dogm rapidcheck
  # These count or use up the whole GPU's memory.
  ALONE On/Gpu.*)
# Casting rays would otherwise take longer than tracking.
set_source_files_properties(world.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
if(DOGM_WITH_CUDA)
  target_sources(dogm_tests PRIVATE cuda_test.cpp)
  target_link_libraries(dogm_tests PRIVATE CUDA::cudart_static)
endif()

# These reach inside the library, which a shared one does not export.
if(NOT BUILD_SHARED_LIBS)
  target_sources(dogm_tests PRIVATE formulas_test.cpp random_test.cpp stages_test.cpp)
  target_include_directories(dogm_tests PRIVATE ${PROJECT_SOURCE_DIR}/dogm/src ${RANDOM123_INCLUDE_DIR})

  dogm_add_tests(dogm_stage_tests
    SOURCES stages/filter_test.cpp stages/forecast_test.cpp
            stages/motion_test.cpp stages/observe_test.cpp stages/prepare_test.cpp
            stages/register_test.cpp stages/segment_test.cpp stages/sweep_store_test.cpp stages/track_test.cpp world.cpp
    LIBRARIES dogm::dogm)
  target_include_directories(dogm_stage_tests PRIVATE ${PROJECT_SOURCE_DIR}/dogm/src)
endif()
