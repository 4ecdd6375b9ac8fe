if(TARGET dogm_player)
  dogm_add_tests(dogm_player_tests SOURCES player_test.cpp LIBRARIES dogm_player)
endif()
