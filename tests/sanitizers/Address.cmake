# A second build, by Clang, with the library and the program under AddressSanitizer and UndefinedBehaviorSanitizer.
# It compiles no test: it links the objects of the ordinary build in WARPSIM_PLAIN_BUILD.
option(WARPSIM_FUZZING "Optimise the readers, and let the fuzzer see its way through them" OFF)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(warpsim PRIVATE ${sanitizers} -D_GLIBCXX_ASSERTIONS -gline-tables-only)
target_compile_options(warpsim_cli PRIVATE ${sanitizers} -gline-tables-only)
target_link_options(warpsim INTERFACE ${sanitizers})

# Optimising doubles the time to compile, so it pays only where the time goes. libFuzzer wants to see some code even if
# it only replays inputs.
set(readers sim_core)
if(WARPSIM_FUZZING)
  list(APPEND readers sim_arch sim_kernel sim_kernel_compile sim_pattern sim_pattern_lower sim_pattern_syntax sim_ptx
    sim_ptx_assembler sim_ptx_lower sim_ptx_syntax sim_trace sim_validate)
endif()
set(optimised ${readers} sim_memory sim_engine sim_engine_sampling_census sim_engine_sampling_numbers
  sim_engine_sampling_plan sim_engine_sampling_sample sim_engine_sampling_survey sim_kernel_execute)
warpsim_folder_property(warpsim COMPILE_OPTIONS -fsanitize=fuzzer-no-link ${readers})
warpsim_folder_property(warpsim COMPILE_OPTIONS -O1 ${optimised})
warpsim_folder_property(warpsim SKIP_PRECOMPILE_HEADERS ON ${optimised})

add_executable(fuzzer $<TARGET_OBJECTS:fuzz_targets>)
target_link_libraries(fuzzer PRIVATE warpsim)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer "LINKER:--wrap=open,--wrap=fopen,--wrap=posix_spawnp")

include("${WARPSIM_PLAIN_BUILD}/tests/objects.cmake" OPTIONAL)
# `limits` caps the address space, of which AddressSanitizer reserves terabytes. `package` builds its own library.
# The others mostly run the engine again, and at a fifth of the speed would take minutes.
list(REMOVE_ITEM folders limits package docs published)
set(sampling_tests Caches.*:DeepSample.*:FewSms.*:Starts.*:Steadying.*:Drift.*:Rounds.*:WarpSpeeds.*:Nests.*)
string(APPEND sampling_tests :Batches.*:Survey*:Continuation.*:FetchBounds.*)
set(estimate_options --gtest_filter=${sampling_tests}-*StayAsClose*:*RoundsApart*:*HangsOnLeads*:*AStreamThat*)
foreach(folder IN LISTS folders)
  if(${folder}_objects)
    # Of each inline function the linker keeps the first copy, so the instrumented objects come first.
    add_executable(${folder}_test $<TARGET_OBJECTS:warpsim>)
    target_link_libraries(${folder}_test PRIVATE ${${folder}_objects} test_support GTest::gmock_main)
    add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1 ${${folder}_options})
  endif()
endforeach()
