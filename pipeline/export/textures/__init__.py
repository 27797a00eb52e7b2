"""Image files made from a game's images."""
