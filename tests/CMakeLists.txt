find_package(Catch2 REQUIRED)

# rpgdb_suite(FOLDER LIBRARY...) makes a Catch2 program of the sources in tests/FOLDER, and a test that runs it.
function(rpgdb_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test-${folder} ${sources})
  target_include_directories(test-${folder} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(test-${folder} PRIVATE RPGDB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                    RPGDB_BINARY_DIR="${PROJECT_BINARY_DIR}")
  # Tests are mostly assertion macros, which cost far more to optimise than to run.
  target_compile_options(test-${folder} PRIVATE -O0)
  target_link_libraries(test-${folder} PRIVATE Catch2::Catch2WithMain ${ARGN})
  add_test(NAME ${folder} COMMAND test-${folder})
endfunction()

rpgdb_suite(unit rpgdb_image rpgdb_machine)

rpgdb_layer(twins z80/harness USES rpgdb_emulator)
rpgdb_suite(z80 rpgdb_twins)
