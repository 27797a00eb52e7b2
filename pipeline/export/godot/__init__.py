"""This package writes Godot's own resources.

Nodes and materials are text. Meshes, shapes and clips are binary, for speed.
"""
