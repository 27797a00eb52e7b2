"""Each format has one reader, which turns bytes into plain data in the game's own axes and units."""
