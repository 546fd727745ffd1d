find_package(Boost 1.71 REQUIRED CONFIG COMPONENTS program_options)

add_executable(warpsim_cli)
warpsim_sources(warpsim_cli warpsim)
warpsim_folder_property(warpsim_cli COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> tools_warpsim)
target_link_libraries(warpsim_cli PRIVATE warpsim Boost::program_options nlohmann_json::nlohmann_json)
set_target_properties(warpsim_cli PROPERTIES OUTPUT_NAME warpsim RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The program finds its files from its own place, so an installation can be moved.
file(RELATIVE_PATH data_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/warpsim")
file(RELATIVE_PATH recorder_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_PREFIX}/libexec/warpsim")
target_compile_definitions(warpsim_cli PRIVATE WARPSIM_VERSION="${PROJECT_VERSION}"
  WARPSIM_DATA_FOLDER="${data_from_program}" WARPSIM_RECORDER_FOLDER="${recorder_from_program}")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME recorder)
if(WARPSIM_INSTALL)
  add_subdirectory(cupti_trace)
else()
  add_subdirectory(cupti_trace EXCLUDE_FROM_ALL) # which also leaves out its rules for installing
endif()
