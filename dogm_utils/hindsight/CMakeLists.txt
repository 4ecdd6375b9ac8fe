dogm_add_job(dogm_hindsight
  boxes.cpp
  hindsight.cpp
  identities.cpp
  lives.cpp
  point_labels.cpp
  scenery.cpp
  smoother.cpp
  sweeps.cpp
  tape.cpp)
set_target_properties(dogm_hindsight PROPERTIES UNITY_BUILD ON)
target_link_libraries(dogm_hindsight PUBLIC dogm_base)
