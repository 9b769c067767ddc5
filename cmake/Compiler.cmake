# What each compiler is told.
if(MSVC)
  # 5030 is for GCC's attributes, which are only hints; 4244 and 4267 are for narrowing, which -Wall allows too.
  add_compile_options(/W3 /wd5030 /wd4244 /wd4267 /permissive- /Zc:preprocessor /Zc:__cplusplus /utf-8 /bigobj)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_compile_options(-fno-gnu-unique) # such a name cannot be made local to libspvflow
endif()
if(SPVFLOW_WERROR)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC 12 sees overlaps in std::string's own code
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    add_compile_options(-Wno-array-bounds) # and, when it optimises for ARM, an index of -1 in fmt's
  endif()
endif()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__cpp_lib_jthread version has_jthread)
if(NOT has_jthread AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_compile_options(-fexperimental-library) # libc++ 18 and 19 have std::jthread and std::stop_token only so
endif()

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOMINMAX=1)
  add_compile_options($<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
elseif(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
endif()

if(SPVFLOW_STATIC AND MSVC)
  set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")
endif()

if(SPVFLOW_SANITIZE)
  add_compile_options(-fsanitize=${SPVFLOW_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS SPVFLOW_SANITIZED)
  add_link_options(-fsanitize=${SPVFLOW_SANITIZE})
endif()
if(SPVFLOW_FUZZ)
  # Tracing comparisons costs more runs than it finds words, which the dictionary has anyway.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()
