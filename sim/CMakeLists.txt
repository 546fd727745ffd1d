add_library(warpsim STATIC)
add_library(warpsim::warpsim ALIAS warpsim)

# A folder includes only the folders listed before it.
warpsim_sources(warpsim core arch memory engine trace kernel pattern ptx metrics analysis validate report api)
warpsim_precompile(warpsim)
# Little of a run is spent in these, and they take the longest to optimise.
warpsim_folder_property(warpsim COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> sim_report sim_validate sim_validate_calibration)
warpsim_embed(warpsim "arch_configs/*.yaml" "sim/report/page/*"
  traces/corpus/calibration.jsonl traces/corpus/kernels/calibration.cu)

target_include_directories(warpsim PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_include_directories(warpsim INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(warpsim PUBLIC cxx_std_20)
set_target_properties(warpsim PROPERTIES POSITION_INDEPENDENT_CODE ON)
# GCC would gather neighbouring counters into vectors to add to them, which slows the engine by a twentieth or more.
target_compile_options(warpsim PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition;-fno-tree-slp-vectorize>")

# yaml-cpp's target gained its namespace in version 0.8.
set(yaml_target "$<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>")
# Users of the installed library need none of the libraries that are only headers.
target_link_libraries(warpsim
  PUBLIC fmt::fmt
  PRIVATE ${yaml_target} "$<BUILD_INTERFACE:Eigen3::Eigen>" LibLZMA::LibLZMA
          "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>" Threads::Threads Zstd::Zstd)
