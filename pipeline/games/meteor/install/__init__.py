"""A stage as the files that the game itself loads. The game was never run on them."""
