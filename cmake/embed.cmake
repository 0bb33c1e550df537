# rpgdb_embed(TARGET FUNCTION BASE FILE...)
#
# Builds files into TARGET and defines `std::map<std::string_view, std::string_view> FUNCTION()`, which gives
# each file's content by its path below BASE. The files may be products of the build.
function(rpgdb_embed target function base)
  string(MAKE_C_IDENTIFIER ${function} prefix)
  string(REGEX MATCH "^(.*)::([^:]*)$" _ ${function})
  set(namespace ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  set(index 0)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH path ${base} ${file})
    set(symbol ${prefix}_${index})
    string(APPEND data "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n.popsection)\");\n"
                       "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "        {\"${path}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${prefix}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <map>
#include <string_view>
@data@
namespace @namespace@ {
std::map<std::string_view, std::string_view> @name@() {
    return {
@rows@    };
}
}
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
