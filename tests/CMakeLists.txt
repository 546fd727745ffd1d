find_package(GTest REQUIRED CONFIG)

# Test code is not worth optimising: it compiles in half the time, and the library does the work.
add_compile_options(-O0)

add_library(test_support STATIC)
warpsim_sources(test_support support)
target_link_libraries(test_support PUBLIC warpsim GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC WARPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               WARPSIM_BINARY_DIR="${PROJECT_BINARY_DIR}")

# Only the sanitized build links these; elsewhere they are there for clang-tidy.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL)
warpsim_sources(fuzz_targets fuzz)
target_link_libraries(fuzz_targets PRIVATE warpsim)

# Each folder with *_test.cpp files is one test program: tests/memory builds memory_test.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/*_test.cpp")
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
if(WARPSIM_PLAIN_BUILD)
  include(sanitizers/Address.cmake)
  return()
endif()
warpsim_precompile(test_support <gmock/gmock.h> <nlohmann/json.hpp>)
get_target_property(precompiled test_support PRECOMPILE_HEADERS)
foreach(folder IN LISTS folders)
  add_executable(${folder}_test)
  warpsim_sources(${folder}_test ${folder})
  target_link_libraries(${folder}_test PRIVATE test_support GTest::gmock_main)
  if(precompiled)
    target_precompile_headers(${folder}_test REUSE_FROM test_support)
  endif()
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
  string(APPEND objects "set(${folder}_objects \"$<TARGET_OBJECTS:${folder}_test>\")\n")
endforeach()

if(NOT CMAKE_CONFIGURATION_TYPES)
  file(GENERATE OUTPUT objects.cmake CONTENT "${objects}")
endif()
include(sanitizers/Thread.cmake)
