# Finds SPIRV-Headers, or fetches them, and sets `spirv_headers_folder` and the target `spirv_headers`.
#
# Older releases lack names that the rules use, and state some operands wrongly, which would give false errors. Their
# CMake package has the same version in every release, so a release is known by an opcode that came with it.
set(spirv_headers_release 1.4.350)
set(spirv_headers_opcode OpAbortKHR)
set(SPVFLOW_HEADERS_REPOSITORY "https://github.com/KhronosGroup/SPIRV-Headers.git"
    CACHE STRING "Where SPIRV-Headers are fetched from, if no installed ones are new enough")

function(spvflow_is_new_enough folder result)
  set(${result} FALSE PARENT_SCOPE)
  if(EXISTS "${folder}/spirv/unified1/spirv.hpp11")
    file(STRINGS "${folder}/spirv/unified1/spirv.hpp11" found REGEX " ${spirv_headers_opcode} = " LIMIT_COUNT 1)
    if(found AND EXISTS "${folder}/spirv/unified1/extinst.nonsemantic.shader.debuginfo.grammar.json")
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# They are plain C and JSON, so a cross build takes those of this machine.
find_package(SPIRV-Headers QUIET NO_CMAKE_FIND_ROOT_PATH)
set(spirv_headers_folder "")
if(SPIRV-Headers_FOUND)
  get_target_property(spirv_headers_folder SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
endif()
spvflow_is_new_enough("${spirv_headers_folder}" is_new_enough)

if(NOT is_new_enough)
  if(SPIRV-Headers_FOUND)
    message(STATUS "The SPIRV-Headers in ${spirv_headers_folder} are older than ${spirv_headers_release}, and are not used")
  endif()
  message(STATUS "Fetching SPIRV-Headers ${spirv_headers_release}. To use your own, set CMAKE_PREFIX_PATH")
  # Look again next time.
  unset(SPIRV-Headers_DIR CACHE)
  include(FetchContent)
  # The folder has no CMakeLists.txt, so nothing of theirs is built or installed.
  FetchContent_Declare(spirv_headers GIT_REPOSITORY "${SPVFLOW_HEADERS_REPOSITORY}"
                       GIT_TAG "vulkan-sdk-${spirv_headers_release}.0" GIT_SHALLOW TRUE SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(spirv_headers)
  set(spirv_headers_folder "${spirv_headers_SOURCE_DIR}/include")
  spvflow_is_new_enough("${spirv_headers_folder}" is_new_enough)
  if(NOT is_new_enough)
    message(FATAL_ERROR "spvflow needs SPIRV-Headers ${spirv_headers_release} or later, and those in "
                        "${spirv_headers_folder} are older")
  endif()
endif()

set(spirv_headers_folder "${spirv_headers_folder}" CACHE INTERNAL "The SPIRV-Headers in use")
add_library(spirv_headers INTERFACE)
if(CMAKE_CROSSCOMPILING)
  spvflow_borrow_folder("${spirv_headers_folder}" spirv spirv_headers)
else()
  target_include_directories(spirv_headers SYSTEM INTERFACE "${spirv_headers_folder}")
endif()
