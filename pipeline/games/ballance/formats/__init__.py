"""One reader per format: bytes in, plain data out, in the game's own axes and units."""
