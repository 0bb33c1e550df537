file(GLOB_RECURSE files CONFIGURE_DEPENDS *.rql *.png *.csv worlds/*.txt worlds/*.script)
rpgdb_layer(schemas .)
rpgdb_embed(rpgdb_schemas rpgdb::schemas::embedded_files ${CMAKE_CURRENT_SOURCE_DIR} ${files})
