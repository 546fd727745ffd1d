# The target `thread_tests` builds FOLDER_thread_test: the tests' own objects, with the folders whose code runs on
# several threads compiled again under ThreadSanitizer. The linker takes the rest from the ordinary library.
add_library(threaded_folders OBJECT EXCLUDE_FROM_ALL)
warpsim_sources(threaded_folders ../sim/core ../sim/memory ../sim/engine ../sim/trace ../sim/kernel)
get_target_property(sources threaded_folders SOURCES)
list(FILTER sources EXCLUDE REGEX "/sim/(kernel/compile|trace/record)/")
set_target_properties(threaded_folders PROPERTIES SOURCES "${sources}")
target_link_libraries(threaded_folders PRIVATE warpsim)
target_include_directories(threaded_folders PRIVATE $<TARGET_PROPERTY:warpsim,INCLUDE_DIRECTORIES>)
target_compile_options(threaded_folders PRIVATE -fsanitize=thread -O1 -g1 -w)
set_target_properties(threaded_folders PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_custom_target(thread_tests)
set(estimate_options --gtest_filter=*Thread*)
foreach(folder IN ITEMS engine kernel trace estimate core)
  add_executable(${folder}_thread_test EXCLUDE_FROM_ALL $<TARGET_OBJECTS:threaded_folders> $<TARGET_OBJECTS:${folder}_test>)
  # libstdc++ comes first, or one of its templates could pull an ordinary copy of a folder out of the library.
  target_link_libraries(${folder}_thread_test PRIVATE stdc++ test_support GTest::gmock_main -fsanitize=thread)
  add_dependencies(thread_tests ${folder}_thread_test)
  # A plain ctest leaves out tests that belong to a configuration.
  add_test(NAME ${folder}_threads CONFIGURATIONS Threads COMMAND ${folder}_thread_test --gtest_brief=1 ${${folder}_options})
endforeach()
