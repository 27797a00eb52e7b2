"""One reader per format: bytes or text in, plain data out, in the game's own axes and units."""
