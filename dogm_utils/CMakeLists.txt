find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# dogm_add_job(NAME SOURCE...): the library of one folder. Other folders see only the headers in its include/.
function(dogm_add_job name)
  add_library(${name} STATIC ${ARGN})
  dogm_target_defaults(${name})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
  target_link_libraries(${name} PRIVATE fmt::fmt)
endfunction()

# Each builds only on those before it.
set(jobs base sync recordings)
if(DOGM_BUILD_TOOLS OR NOT DOGM_BUILD_RECORDINGS)
  find_package(nlohmann_json REQUIRED)
  list(APPEND jobs settings images hindsight results evaluation)
endif()
foreach(job ${jobs})
  add_subdirectory(${job})
endforeach()
