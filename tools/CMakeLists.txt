find_package(Boost 1.71 REQUIRED CONFIG COMPONENTS program_options)

add_executable(warpsim_cli)
warpsim_sources(warpsim_cli warpsim)
warpsim_folder_property(warpsim_cli COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> tools_warpsim)
target_link_libraries(warpsim_cli PRIVATE warpsim Boost::program_options nlohmann_json::nlohmann_json)
set_target_properties(warpsim_cli PROPERTIES OUTPUT_NAME warpsim RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(parse_gpus EXCLUDE_FROM_ALL)
warpsim_sources(parse_gpus parse_gpus)
target_link_libraries(parse_gpus PRIVATE warpsim)
# In a build inside the sources, it would have the path of its own folder.
set_target_properties(parse_gpus PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
if(WARPSIM_PARSE_GPUS AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT parsed_gpus.cpp COMMAND parse_gpus parsed_gpus.cpp DEPENDS parse_gpus
    COMMENT "Parsing the built-in GPU files" VERBATIM)
  target_sources(warpsim_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/parsed_gpus.cpp")
endif()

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
