if(NOT TARGET dogm_recordings)
  return()
endif()

add_executable(dump_updates dump_updates.cpp)
dogm_target_defaults(dump_updates)
target_link_libraries(dump_updates PRIVATE dogm_recordings)
