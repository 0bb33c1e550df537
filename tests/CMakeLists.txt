find_package(Catch2 REQUIRED)

# rpgdb_tool(NAME FOLDER LIBRARY...) makes a program of the sources in tests/FOLDER.
function(rpgdb_tool name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE RPGDB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             RPGDB_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# rpgdb_test(NAME COMMAND...) adds a test, which is skipped if it exits with 77.
function(rpgdb_test name)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/isolated ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# rpgdb_suite(FOLDER LIBRARY...) makes a Catch2 program of them, and a test that runs it.
function(rpgdb_suite folder)
  rpgdb_tool(test-${folder} ${folder} Catch2::Catch2WithMain ${ARGN})
  # Tests are mostly assertion macros, which cost far more to optimise than to run.
  target_compile_options(test-${folder} PRIVATE -O0)
  rpgdb_test(${folder} $<TARGET_FILE:test-${folder}>)
endfunction()

rpgdb_suite(unit rpgdb_session rpgdb_export_zx)

rpgdb_layer(twins z80/harness USES rpgdb_emulator rpgdb_session)
rpgdb_suite(z80 rpgdb_twins rpgdb_session)

# Every tests/*/*.test is a text test, and so is every page of the manual that says it is.
find_library(MD_LIBRARY md REQUIRED)
rpgdb_tool(test-text runner rpgdb_session ${MD_LIBRARY})
target_compile_options(test-text PRIVATE -O0)
file(GLOB texts CONFIGURE_DEPENDS */*.test ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(text IN LISTS texts)
  file(STRINGS ${text} marks REGEX "^<!-- tested -->$")
  if(marks OR text MATCHES "\\.test$")
    string(REGEX REPLACE "^.*/([^/]+/[^/]+)\\.[a-z]+$" "\\1" name ${text})
    rpgdb_test(${name} $<TARGET_FILE:test-text> ${text})
  endif()
endforeach()

# TESTs in RQL: modules/*.rql run on the empty world, and worlds/NAME.rql and worlds/NAME-*.rql on that sample.
file(GLOB trials CONFIGURE_DEPENDS modules/*.rql worlds/*.rql)
foreach(trial IN LISTS trials)
  string(REGEX REPLACE "^.*/([^/]+/[^/]+)\\.rql$" "\\1" name ${trial})
  string(REGEX REPLACE "^modules/.*" "worlds/empty" sample ${name})
  string(REGEX REPLACE "^worlds/([^-]+).*" "\\1" sample ${sample})
  rpgdb_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/on-sample $<TARGET_FILE:rpgdb> ${sample} ${trial})
endforeach()

# The screens, in tmux.
file(GLOB scripts CONFIGURE_DEPENDS terminal/*.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  rpgdb_test(terminal/${name} bash ${script} $<TARGET_FILE:rpgdb>)
endforeach()

rpgdb_test(package ${CMAKE_CURRENT_SOURCE_DIR}/package ${PROJECT_BINARY_DIR})

# The longest start first, so that no core idles at the end.
set_tests_properties(z80 analysis/check analysis/locks files/safety PROPERTIES COST 100)

rpgdb_tool(rpgdb-bench bench rpgdb_session rpgdb_twins SQLite::SQLite3)
set_target_properties(rpgdb-bench PROPERTIES EXCLUDE_FROM_ALL ON)

# It links only with RPGDB_FUZZ, but lint reads it in any build.
rpgdb_tool(rpgdb-fuzz fuzz rpgdb_session rpgdb_export_zx)
target_link_options(rpgdb-fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(rpgdb-fuzz PROPERTIES EXCLUDE_FROM_ALL ON)

# -Os inlines nothing that ASan has grown, and the longest test is mostly spent in these.
if(RPGDB_SANITIZE)
  foreach(layer emulator machine twins)
    target_compile_options(rpgdb_${layer} PRIVATE -O2)
  endforeach()
endif()
