"""This package makes image files from a game's images."""
