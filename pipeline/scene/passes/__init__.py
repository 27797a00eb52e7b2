"""Each pass takes a scene and returns a new scene. A pass never changes the scene that it is given."""
