rpgdb_layer(shell . USES rpgdb_session rpgdb_export_zx)

add_executable(rpgdb main.cpp)
target_link_libraries(rpgdb PRIVATE rpgdb_shell CLI11::CLI11)
target_compile_definitions(rpgdb PRIVATE RPGDB_VERSION="${PROJECT_VERSION}")
rpgdb_warnings(rpgdb)
