# The GPU side of `warpsim record`: two libraries that the driver injects into the user's program, and a probe.
# It needs nothing but the CUDA toolkit, so it also builds alone: cmake -S tools/cupti_trace -B DIR
cmake_minimum_required(VERSION 3.22)
project(warpsim_recorder LANGUAGES CXX)

option(WARPSIM_RECORDER "Build the recorder if the CUDA toolkit is found" ON)
if(NOT WARPSIM_RECORDER OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

find_program(NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
find_program(COMPUTE_SANITIZER compute-sanitizer)
set(roots $ENV{CUDA_HOME} $ENV{CUDA_PATH})
foreach(program IN ITEMS "${NVCC}" "${COMPUTE_SANITIZER}")
  if(program)
    file(REAL_PATH "${program}" real_program)
    get_filename_component(root "${real_program}/../.." ABSOLUTE)
    list(APPEND roots "${root}")
  endif()
endforeach()
set(target "targets/${CMAKE_SYSTEM_PROCESSOR}-linux")
set(headers HINTS ${roots} PATH_SUFFIXES include ${target}/include extras/CUPTI/include compute-sanitizer/include)
set(libraries HINTS ${roots} PATH_SUFFIXES lib64 lib ${target}/lib extras/CUPTI/lib64 compute-sanitizer)
find_path(CUDA_HEADERS cuda.h ${headers})
find_path(CUPTI_HEADERS cupti_range_profiler.h ${headers})
find_path(SANITIZER_HEADERS sanitizer_patching.h ${headers})
find_library(CUDA_DRIVER cuda HINTS ${roots} PATH_SUFFIXES lib64/stubs lib/stubs ${target}/lib/stubs)
find_library(CUPTI_LIBRARY cupti ${libraries})
find_library(CHECKPOINT_LIBRARY checkpoint ${libraries})
find_library(SANITIZER_LIBRARY sanitizer-public ${libraries})

foreach(part IN ITEMS NVCC CUDA_HEADERS CUDA_DRIVER CUPTI_HEADERS CUPTI_LIBRARY CHECKPOINT_LIBRARY SANITIZER_HEADERS
                      SANITIZER_LIBRARY)
  if(NOT ${part})
    message(STATUS "Skipping the recorder: ${part} not found. Only 'warpsim record' needs the CUDA toolkit, "
                   "12.6 or later, with CUPTI and Compute Sanitizer; CUDA_HOME names it.")
    return()
  endif()
endforeach()

find_package(Threads REQUIRED)
get_filename_component(project_root "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
set(output "${CMAKE_BINARY_DIR}/recorder")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${output}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${output}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF)

# The driver's stub is only for linking: its folder must stay out of the run-time search path.
get_filename_component(cupti_folder "${CUPTI_LIBRARY}" DIRECTORY)
get_filename_component(sanitizer_folder "${SANITIZER_LIBRARY}" DIRECTORY)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "${cupti_folder};${sanitizer_folder}")

# Patches are machine code, so there is a version for each generation from Volta on that this nvcc knows.
execute_process(COMMAND "${NVCC}" --list-gpu-code OUTPUT_VARIABLE codes)
string(REGEX MATCHALL "sm_([7-9][0-9]|1[0-9][0-9])" codes "${codes}")
list(TRANSFORM codes REPLACE "sm_(.*)" "-gencode=arch=compute_\\1,code=sm_\\1")
add_custom_command(
  OUTPUT "${output}/patches.fatbin"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${output}"
  COMMAND "${NVCC}" -std=c++17 --fatbin --compile-as-tools-patch -Wno-deprecated-gpu-targets ${codes}
          "-I${project_root}" "-I${SANITIZER_HEADERS}" "${CMAKE_CURRENT_SOURCE_DIR}/patches.cu" -o "${output}/patches.fatbin"
  DEPENDS patches.cu ring.hpp "${project_root}/sim/trace/record/protocol.hpp"
  VERBATIM)

add_library(recorder_common STATIC capture_folder.cpp driver_launch.cpp graph_copy.cpp submission.cpp)
target_include_directories(recorder_common PUBLIC "${project_root}")
target_include_directories(recorder_common SYSTEM PUBLIC "${CUDA_HEADERS}" "${CUPTI_HEADERS}" "${SANITIZER_HEADERS}")
target_compile_options(recorder_common PUBLIC -O2 -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                       "$<$<BOOL:${WARPSIM_WERROR}>:-Werror>")
# The program may bring an older C++ library of its own, as Python distributions do.
target_link_options(recorder_common PUBLIC -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
target_link_libraries(recorder_common PUBLIC "${CUDA_DRIVER}" Threads::Threads ${CMAKE_DL_LIBS})

add_library(recorder_profiler STATIC range_profiler.cpp)
target_link_libraries(recorder_profiler PUBLIC recorder_common "${CUPTI_LIBRARY}")

add_library(warpsim_addresses MODULE addresses.cpp drain.cpp patcher.cpp record_file.cpp resources.cpp traced_call.cpp
                                     "${output}/patches.fatbin")
target_link_libraries(warpsim_addresses PRIVATE recorder_common "${SANITIZER_LIBRARY}")

add_library(warpsim_counters MODULE counters.cpp cache_flush.cpp cold_replay.cpp context_switch.cpp)
target_link_libraries(warpsim_counters PRIVATE recorder_profiler "${CHECKPOINT_LIBRARY}")

add_executable(warpsim-probe probe.cpp)
target_link_libraries(warpsim-probe PRIVATE recorder_profiler)

install(TARGETS warpsim_addresses warpsim_counters warpsim-probe DESTINATION libexec/warpsim)
install(FILES "${output}/patches.fatbin" DESTINATION libexec/warpsim)
