# spvflow_list_generators(REGISTRY OUTPUT)
#
# Writes `{number, "vendor tool"},` for each producer of SPIR-V in SPIRV-Headers' spir-v.xml.
function(spvflow_list_generators registry output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${registry}")
  file(READ "${registry}" xml)
  string(REGEX MATCHALL "<id value=\"[0-9]+\" +vendor=\"[^\";]*\"( +tool=\"[^\";]*\")?" entries "${xml}")
  list(TRANSFORM entries REPLACE "\" +tool=\"" " ")
  list(TRANSFORM entries REPLACE "<id value=\"([0-9]+)\" +vendor=(.*)" "{\\1, \\2},")
  list(JOIN entries "\n" rows)
  file(CONFIGURE OUTPUT "${output}" CONTENT "@rows@\n" @ONLY)
endfunction()
