"""This package has a folder for each game. Nothing outside the package knows which game is being built."""
