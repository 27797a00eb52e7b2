"""A level as a Godot scene, with the script and the shader that bring it to life."""
