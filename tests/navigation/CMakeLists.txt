dogm_add_tests(navigation_tests
  SOURCES hazards_test.cpp painting_test.cpp planner_test.cpp
  LIBRARIES dogm_playback)
