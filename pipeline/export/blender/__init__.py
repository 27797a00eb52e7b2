"""This package has the Blender extension, whose modules run inside Blender. The pipeline only packs them."""
