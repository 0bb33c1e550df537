rpgdb_layer(shell . USES rpgdb_session rpgdb_export_zx)

add_executable(rpgdb main.cpp)
target_link_libraries(rpgdb PRIVATE rpgdb_shell CLI11::CLI11)
target_compile_definitions(rpgdb PRIVATE RPGDB_VERSION="${PROJECT_VERSION}")
# Loading the C++ library takes longer than most queries.
target_link_options(rpgdb PRIVATE -static-libstdc++ -static-libgcc)
rpgdb_warnings(rpgdb)
