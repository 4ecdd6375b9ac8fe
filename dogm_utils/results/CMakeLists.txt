find_library(DOGM_DEFLATE_LIBRARY deflate REQUIRED)

dogm_add_job(dogm_results
  arrays.cpp
  earlier_output.cpp
  map_files.cpp
  markers.cpp
  npz_writer.cpp
  output_folder.cpp
  pictures.cpp
  poses.cpp
  result_set.cpp
  results_bag.cpp
  run.cpp
  static_map.cpp
  summary.cpp
  tables.cpp)
target_link_libraries(dogm_results PUBLIC dogm_settings PRIVATE dogm_hindsight dogm_images nlohmann_json::nlohmann_json ${DOGM_DEFLATE_LIBRARY} Threads::Threads)
