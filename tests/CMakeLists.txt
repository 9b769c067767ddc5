# The suites are for POSIX, and run natively. platforms/ holds what the other builds are tested with.
if(WIN32)
  add_executable(spvflow_windows_tests platforms/windows.cpp)
  target_link_libraries(spvflow_windows_tests PRIVATE platform doctest::doctest)
  target_link_options(spvflow_windows_tests PRIVATE "$<$<BOOL:${MINGW}>:-static;-municode>")
  target_compile_options(spvflow_windows_tests PRIVATE "$<$<BOOL:${MINGW}>:-Og>")
  add_test(NAME windows COMMAND spvflow_windows_tests)
endif()
if(WIN32 OR EMSCRIPTEN)
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources} fuzz/binaries.cpp fuzz/mutator.cpp fuzz/structurizer.cpp fuzz/targets.cpp)
target_link_libraries(test_support PUBLIC lsp)
target_include_directories(test_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_support PUBLIC
  SPVFLOW_PROGRAM="$<TARGET_FILE:spvflow>" SPVFLOW_SOURCE="${PROJECT_SOURCE_DIR}"
  SPVFLOW_VULKAN_REGISTRY="${vulkan_registry}")
# Tests spend their time in the code under test, so optimising their own would only lengthen the build.
if(NOT SPVFLOW_FUZZ)
  target_compile_options(test_support PUBLIC -O0)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(spvflow_tests ${unit_sources})
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(spvflow_tests PRIVATE test_support spvflow_shared doctest::doctest)
add_dependencies(spvflow_tests spvflow)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(spvflow_bench ${bench_sources})
target_link_libraries(spvflow_bench PRIVATE test_support spvflow_shared ${CMAKE_DL_LIBS})

if(SPVFLOW_FUZZ)
  add_executable(spvflow_fuzz fuzz/main.cpp)
  target_link_options(spvflow_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(spvflow_fuzz OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp) # so that the linter sees it
endif()
target_link_libraries(spvflow_fuzz PRIVATE test_support library)

# A test that lacks an optional tool exits with 77, or under CI=true fails.
foreach(source IN LISTS unit_sources)
  cmake_path(GET source STEM suite)
  if(NOT suite STREQUAL "main")
    add_test(NAME ${suite} COMMAND spvflow_tests "--source-file=*/${suite}.cpp")
    set_tests_properties(${suite} PROPERTIES LABELS doctest SKIP_RETURN_CODE 77 TIMEOUT 900)
  endif()
endforeach()
foreach(script pre-commit vscode neovim helix tree-sitter packages installed-library sarif headers)
  add_test(NAME ${script} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/${script}.sh" "${PROJECT_BINARY_DIR}")
  set_tests_properties(${script} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()
set_tests_properties(vscode PROPERTIES RUN_SERIAL ON)
