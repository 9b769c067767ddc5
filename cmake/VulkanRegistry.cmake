# Finds Vulkan's registry, vk.xml, or fetches it, and gives the layer `vulkan` the tables that are made from it.
#
# Older releases lack features and limits that the code names.
set(vulkan_registry_revision 341)
set(SPVFLOW_VULKAN_REPOSITORY "https://github.com/KhronosGroup/Vulkan-Headers.git"
    CACHE STRING "Where vk.xml is fetched from, if no installed one is new enough")

function(spvflow_is_recent_registry file result)
  set(${result} FALSE PARENT_SCOPE)
  if(EXISTS "${file}")
    # Vulkan's own line comes before that of Vulkan SC.
    file(STRINGS "${file}" line REGEX "<name>VK_HEADER_VERSION</name> [0-9]+" LIMIT_COUNT 1)
    if(line MATCHES "</name> ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL vulkan_registry_revision)
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# It is only data, so a cross build takes that of this machine.
find_file(SPVFLOW_VULKAN_REGISTRY vk.xml HINTS "${PROJECT_SOURCE_DIR}/.tools/vulkan" ENV VULKAN_SDK
          PATH_SUFFIXES share/vulkan/registry NO_CMAKE_FIND_ROOT_PATH DOC "The vk.xml of Vulkan-Headers")
set(vulkan_registry "${SPVFLOW_VULKAN_REGISTRY}")
spvflow_is_recent_registry("${vulkan_registry}" is_recent)

if(NOT is_recent)
  message(STATUS "Fetching Vulkan-Headers 1.4.${vulkan_registry_revision} for vk.xml. To use your own, of that release "
                 "or later, set SPVFLOW_VULKAN_REGISTRY")
  # Look again next time.
  unset(SPVFLOW_VULKAN_REGISTRY CACHE)
  include(FetchContent)
  # The folder has no CMakeLists.txt, so nothing of theirs is built or installed.
  FetchContent_Declare(vulkan_headers GIT_REPOSITORY "${SPVFLOW_VULKAN_REPOSITORY}"
                       GIT_TAG "vulkan-sdk-1.4.${vulkan_registry_revision}.0" GIT_SHALLOW TRUE SOURCE_SUBDIR registry)
  FetchContent_MakeAvailable(vulkan_headers)
  set(vulkan_registry "${vulkan_headers_SOURCE_DIR}/registry/vk.xml")
  spvflow_is_recent_registry("${vulkan_registry}" is_recent)
  if(NOT is_recent)
    message(FATAL_ERROR "spvflow needs the vk.xml of Vulkan-Headers 1.4.${vulkan_registry_revision} or later, and "
                        "${vulkan_registry} is older")
  endif()
endif()
set(vulkan_registry "${vulkan_registry}" CACHE INTERNAL "The vk.xml in use")

if(SPVFLOW_TABLE_GENERATOR)
  # A native build puts its two generators side by side.
  string(REGEX REPLACE "generate_tables([^/]*)$" "generate_registry\\1" native_generator "${SPVFLOW_TABLE_GENERATOR}")
  add_executable(generate_registry IMPORTED)
  set_target_properties(generate_registry PROPERTIES IMPORTED_LOCATION "${native_generator}")
else()
  add_executable(generate_registry "${PROJECT_SOURCE_DIR}/analysis/vulkan/generator/generate_registry.cpp")
  target_link_libraries(generate_registry PRIVATE pugixml::pugixml fmt_headers)
  # It runs for a moment, once: optimising it would only lengthen the build.
  target_compile_options(generate_registry PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-O0;-fno-sanitize=all>")
endif()

set(registry_folder "${PROJECT_BINARY_DIR}/include/vulkan/analysis/vulkan")
add_custom_command(
  OUTPUT "${registry_folder}/members.inc" "${registry_folder}/registry.inc"
  COMMAND generate_registry "${vulkan_registry}" "${registry_folder}"
  DEPENDS generate_registry "${vulkan_registry}"
  COMMENT "Generating tables from Vulkan's registry")
target_sources(vulkan PRIVATE "${registry_folder}/members.inc" "${registry_folder}/registry.inc")
