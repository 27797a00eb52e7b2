"""One CPU rasteriser over the neutral scene, for cubemaps and previews. It draws as the game does."""
