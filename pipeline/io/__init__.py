"""A game's folders and paks, and their bytes as numbers, text and images."""
