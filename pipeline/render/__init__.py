"""This CPU rasteriser draws the neutral scene as the game does, for cubemaps and previews."""
