rpgdb_layer(grammar . PRIVATE Boost::headers ${UTF8PROC_LIBRARY})
