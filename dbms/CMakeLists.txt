rpgdb_layer(image image)
