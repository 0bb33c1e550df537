# Linked statically, ncurses adds nothing to the start of the commands that do not use it.
find_library(NCURSES_LIBRARY libncursesw.a REQUIRED)
find_library(TINFO_LIBRARY libtinfo.a REQUIRED)
rpgdb_layer(screens screens USES rpgdb_session rpgdb_export_zx PRIVATE ${NCURSES_LIBRARY} ${TINFO_LIBRARY})
target_compile_definitions(rpgdb_screens PRIVATE NCURSES_WIDECHAR=1 NCURSES_NOMACROS)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
list(FILTER pages EXCLUDE REGEX "/(architecture|performance)\\.md$")
rpgdb_embed(rpgdb_screens rpgdb::screens::manual_pages ${PROJECT_SOURCE_DIR}/docs ${pages})

rpgdb_layer(shell . USES rpgdb_screens)

add_executable(rpgdb main.cpp)
target_link_libraries(rpgdb PRIVATE rpgdb_shell CLI11::CLI11)
target_compile_definitions(rpgdb PRIVATE RPGDB_VERSION="${PROJECT_VERSION}")
rpgdb_warnings(rpgdb)
