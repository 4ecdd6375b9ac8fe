dogm_add_tests(images_tests SOURCES images_test.cpp LIBRARIES dogm_images)
