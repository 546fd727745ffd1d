# warpsim_sources(TARGET FOLDER...) adds every .cpp file under the folders to TARGET, with the project's warnings.
# With CMAKE_UNITY_BUILD, the files of one folder are compiled together, so their private names must differ.
function(warpsim_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    target_sources(${target} PRIVATE ${files})
    foreach(file IN LISTS files)
      cmake_path(GET file PARENT_PATH parent)
      cmake_path(RELATIVE_PATH parent BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
      string(MAKE_C_IDENTIFIER "${parent}" group)
      set_source_files_properties("${file}" PROPERTIES UNITY_GROUP "${group}")
    endforeach()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  # GCC 12 reports overlapping copies and overflows inside std::string and std::vector that do not exist (bug 105329).
  # AVX changes how 32-byte vectors are passed, but ours pass only between inline functions of one instruction set.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Wno-psabi
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-subobject-linkage>"
    "$<$<BOOL:${WARPSIM_WERROR}>:-Werror>")
endfunction()

# warpsim_precompile(TARGET [HEADER...]) parses the usual standard headers, and these, once for the whole target. Only a
# unity build does so: an ordinary one still notices a missing #include.
function(warpsim_precompile target)
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory>
      <optional> <set> <span> <string> <vector> <fmt/core.h> ${ARGN})
  endif()
endfunction()

# warpsim_folder_property(TARGET PROPERTY VALUE FOLDER...) adds to a property of folders in a unity build, named like
# sim_ptx_lower. Set on a folder's own files, it would take them out of that build.
function(warpsim_folder_property target property value)
  get_target_property(binary_dir ${target} BINARY_DIR)
  list(TRANSFORM ARGN REPLACE ".+" "${binary_dir}/CMakeFiles/${target}.dir/Unity/unity_\\0_cxx.cxx" OUTPUT_VARIABLE units)
  set_property(SOURCE ${units} TARGET_DIRECTORY ${target} APPEND PROPERTY ${property} ${value})
endfunction()
