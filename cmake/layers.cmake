# Gives a target the project's warnings. GCC 12 raises the last two falsely, in std::optional and std::string.
function(rpgdb_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion
                         -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-restrict>
                         $<$<BOOL:${RPGDB_WERROR}>:-Werror>)
endfunction()

# rpgdb_layer(NAME FOLDER [USES target...] [PRIVATE library...])
#
# Makes the library rpgdb_NAME of the sources in FOLDER. Headers are included by their path in the repository,
# but a layer sees only its own folder and those of the layers that it USES: an include against the direction
# of the dependencies does not compile.
function(rpgdb_layer name folder)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
  get_filename_component(folder ${folder} ABSOLUTE)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(rpgdb_${name} STATIC ${sources})
  target_link_libraries(rpgdb_${name} PUBLIC ${ARG_USES} fmt::fmt PRIVATE ${ARG_PRIVATE})
  rpgdb_warnings(rpgdb_${name})

  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  get_filename_component(parent ${root}/${path} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${folder} ${root}/${path} SYMBOLIC)
  target_include_directories(rpgdb_${name} PUBLIC ${root})
endfunction()
