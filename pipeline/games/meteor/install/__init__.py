"""This package writes a stage as the files that the game loads. The files have not been tested in the game."""
