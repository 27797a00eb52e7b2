"""Each pass takes a scene and returns another. It never changes the scene that it is given."""
