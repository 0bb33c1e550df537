rpgdb_layer(image image)
rpgdb_layer(machine machine USES rpgdb_image)
