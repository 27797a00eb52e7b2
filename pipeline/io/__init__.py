"""This package reads a game's folders and paks, and turns their bytes into numbers, text and images."""
