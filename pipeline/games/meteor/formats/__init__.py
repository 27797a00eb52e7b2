"""Each format has one reader, which turns bytes or text into plain data in the game's own axes and units."""
