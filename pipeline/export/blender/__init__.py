"""The Blender extension. Its modules run inside Blender, and the pipeline only packs them."""
