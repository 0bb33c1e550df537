include(runtime/assemble.cmake)

rpgdb_layer(export_zx . USES rpgdb_machine rpgdb_grammar PRIVATE ${ZSTD_LIBRARY})
rpgdb_embed(rpgdb_export_zx rpgdb::zx::runtime_files ${CMAKE_CURRENT_BINARY_DIR}
            ${CMAKE_CURRENT_BINARY_DIR}/runtime.bin ${CMAKE_CURRENT_BINARY_DIR}/runtime.sym)

# libz80ex is GPL, so nothing but rpgdb-zx and the tests may use this layer.
find_library(Z80EX_LIBRARY z80ex REQUIRED)
rpgdb_layer(emulator emulator USES rpgdb_export_zx rpgdb_machine PRIVATE ${Z80EX_LIBRARY} PNG::PNG)

add_executable(rpgdb-zx emulator/main.cpp)
target_link_libraries(rpgdb-zx PRIVATE rpgdb_emulator rpgdb_exchange CLI11::CLI11)
rpgdb_warnings(rpgdb-zx)
